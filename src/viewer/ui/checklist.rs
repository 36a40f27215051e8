//! The steps of the task, each with its state, its points and its line.

use egui::{Grid, RichText, Ui};

use super::{markdown, theme};
use crate::verdict::{StepResult, StepState, printable};

pub fn show(ui: &mut Ui, steps: &[StepResult]) {
    let grid = Grid::new("steps").spacing([14.0, 2.0]).min_row_height(0.0);
    grid.show(ui, |ui| {
        for step in steps {
            let color = match step.state {
                StepState::Right => theme::GOOD,
                StepState::Slipped => theme::WARNING,
                StepState::Wrong => theme::BAD,
                StepState::Missing => theme::MUTED,
            };
            ui.label(markdown::with_code(&printable(&step.name), theme::TEXT));
            ui.label(format!("{}/{}", step.points, step.max_points));
            ui.label(RichText::new(printable(&step.summary())).color(color));
            ui.end_row();
        }
    });
}
