//! The window's header, and the row that chooses what the picture shows.

use egui::{Align, Button, ComboBox, Label, Layout, RichText, Ui};

use super::theme;
use crate::viewer::keys::Command;
use crate::viewer::render_thread::{Channel, Mode};
use crate::viewer::workbench::Workbench;

pub fn header(ui: &mut Ui, bench: &mut Workbench) {
    let exercise = bench.open.exercise.clone();
    let mut asked = None;
    let mut button = |ui: &mut Ui, text: &str, tip: &str, command| {
        if ui.button(text).on_hover_text(tip).clicked() {
            asked = Some(command);
        }
    };
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        button(ui, "Course", "Show or hide (F2)", Command::ToggleCourse);
        button(ui, "←", "Previous exercise (Backspace)", Command::Previous);
        button(ui, "→", "Next exercise (Space)", Command::Next);
        ui.add_space(8.0);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            button(ui, "Panel", "Show or hide (F3)", Command::ToggleSide);
            button(ui, "Keys", "F1", Command::Help);
            button(ui, "Screenshot", "F12", Command::Screenshot);
            if !bench.open.work.paths().is_empty() {
                button(ui, "Edit", "Open in your own editor (O)", Command::Edit);
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let title = RichText::new(&exercise.title).heading();
                ui.add(Label::new(title.color(theme::BRIGHT)).truncate());
                ui.add_space(8.0);
                if ui.available_width() > 120.0 {
                    ui.add(Label::new(theme::muted(&exercise.chapter)).truncate());
                }
            });
        });
    });
    asked.into_iter().for_each(|command| bench.obey(command));
}

pub fn modes(ui: &mut Ui, bench: &mut Workbench) {
    let exercise = bench.open.exercise.clone();
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        if !bench.open.is_playground() {
            for mode in Mode::ALL {
                let chosen = bench.mode == mode && !bench.inspects();
                if ui.add(Button::selectable(chosen, mode.name())).clicked() {
                    bench.show(mode);
                }
            }
            ui.add_space(8.0);
        }
        let channel = &mut bench.open.channel;
        ComboBox::from_id_salt("channel")
            .selected_text(channel.name(&exercise))
            .width(92.0)
            .height(400.0)
            .show_ui(ui, |ui| {
                for each in Channel::all(&exercise) {
                    ui.selectable_value(channel, each, each.name(&exercise));
                }
            });
        if !bench.open.view_settings.is_graded() && !bench.open.is_playground() {
            ui.add_space(8.0);
            let tip = "Back to the camera, time, values and model that are graded";
            if ui.available_size_before_wrap().x > 96.0
                && ui.button("Reset view").on_hover_text(tip).clicked()
            {
                bench.open.view_settings.reset();
            }
        }
    });
}
