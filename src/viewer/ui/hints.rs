//! The hints, one at a time.

use egui::Ui;

use super::{markdown, theme};
use crate::verdict::count;
use crate::viewer::keys::Command;
use crate::viewer::workbench::Workbench;

pub fn show(ui: &mut Ui, bench: &mut Workbench) {
    let (exercise, seen) = (bench.open.exercise.clone(), bench.hints_seen());
    let total = exercise.hints.len();
    if seen == 0 {
        ui.label(match total {
            0 => "This exercise has no hints.".to_owned(),
            _ => format!(
                "{}, each giving away more. They cost no points.",
                count(total, "hint")
            ),
        });
    }
    for (number, hint) in (1..).zip(&exercise.hints[..seen]) {
        theme::card().show(ui, |ui| {
            ui.take_available_width();
            ui.label(theme::muted(format!("Hint {number} of {total}")));
            ui.label(markdown::with_code(hint, theme::TEXT));
        });
    }
    if seen < total && ui.button("Show a hint").on_hover_text("H").clicked() {
        bench.obey(Command::Hint);
    }
}
