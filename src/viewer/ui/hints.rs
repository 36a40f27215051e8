//! The hints, one at a time.

use egui::Ui;

use super::{markdown, theme};

use crate::viewer::keys::Command;
use crate::viewer::workbench::Workbench;

pub fn show(ui: &mut Ui, bench: &mut Workbench) {
    let (exercise, given, next) = (
        bench.open.exercise.clone(),
        bench.hints_given(),
        bench.next_hint(),
    );
    if given.is_empty() {
        ui.label(match next {
        None => "This exercise has no hints.",
        Some(_) => "The first hint is about the first step that is not right, and each further one gives away more. They cost no points.",
    });
    }
    for hint in &given {
        theme::card().show(ui, |ui| {
            ui.take_available_width();
            ui.label(theme::muted(hint.heading(&exercise)));
            ui.label(markdown::with_code(hint.text(&exercise), theme::TEXT));
        });
    }
    if next.is_some() && ui.button("Show a hint").on_hover_text("H").clicked() {
        bench.obey(Command::Hint);
    }
}
