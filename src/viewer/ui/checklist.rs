//! The steps of the task, each with its state, its points and its line.

use egui::{Label, RichText, Ui};

use super::theme;
use crate::verdict::{StepResult, StepState, printable};

/// They run on in rows, to leave room for the findings.
pub fn show(ui: &mut Ui, steps: &[StepResult]) {
    ui.spacing_mut().item_spacing = [16.0, 1.0].into();
    ui.spacing_mut().interact_size.y = 0.0;
    for step in steps {
        let color = match step.state {
            StepState::Right => theme::GOOD,
            StepState::Slipped => theme::WARNING,
            StepState::Wrong => theme::BAD,
            StepState::Missing => theme::MUTED,
        };
        let text = RichText::new(printable(&step.to_string())).size(theme::SMALL_SIZE);
        ui.add(Label::new(text.color(color)).extend());
    }
}
