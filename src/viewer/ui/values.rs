//! The time scrubber, sliders and colour pickers for uniforms, and the user's model.

use egui::{Align, Button, DragValue, Key, Layout, Slider, SliderClamping, TextEdit, Ui, vec2};

use super::theme;
use crate::course::{Exercise, Setting, Setup, Uniform};
use crate::viewer::view_settings::ViewSettings;
use crate::viewer::workbench::Workbench;

/// The scrubber grows by this much whenever the time passes its end.
const TIME_SPAN_SECONDS: f32 = 20.0;
/// Beside a slider: its label and its number.
const ROOM_FOR_NUMBERS: f32 = 96.0;

pub fn show(ui: &mut Ui, bench: &mut Workbench) {
    let exercise = bench.open.exercise.clone();
    let view_settings = &mut bench.open.view_settings;
    ui.label(theme::muted(
        "These change both pictures, and never the verdict.",
    ));
    theme::card().show(ui, |ui| time(ui, &exercise, view_settings));
    for (name, declared) in exercise
        .uniforms
        .iter()
        .filter(|_| !exercise.is_playground())
    {
        if let Some(numbers) = numbers_in(&exercise, name, &view_settings.setup) {
            theme::card().show(ui, |ui| {
                uniform(ui, &exercise, view_settings, (name, declared), numbers)
            });
        }
    }
    if !exercise.objects.is_empty() {
        theme::card().show(ui, |ui| model(ui, bench));
    }
    let view_settings = &mut bench.open.view_settings;
    if (ui.add_enabled(!view_settings.is_graded(), Button::new("Reset all"))).clicked() {
        view_settings.reset();
    }
}

fn time(ui: &mut Ui, exercise: &Exercise, view_settings: &mut ViewSettings) {
    if heading(
        ui,
        "Time",
        "seconds",
        view_settings.setup.time != view_settings.graded.time,
    ) {
        view_settings.go_to_time(view_settings.graded.time);
        view_settings.play(false);
    }
    ui.horizontal(|ui| {
        let label = if view_settings.is_playing() {
            "Pause"
        } else {
            "Play"
        };
        if ui
            .add(Button::new(label).min_size(vec2(56.0, 0.0)))
            .clicked()
        {
            view_settings.play(!view_settings.is_playing());
        }
        let mut time = view_settings.setup.time;
        let end = (time / TIME_SPAN_SECONDS).ceil().max(1.0) * TIME_SPAN_SECONDS;
        ui.spacing_mut().slider_width = (ui.available_width() - 72.0).max(40.0);
        let scrubber = Slider::new(&mut time, 0.0..=end).clamping(SliderClamping::Never);
        let scrubber = scrubber.custom_formatter(|time, _| format!("{time:.2}"));
        if ui.add(scrubber).changed() && time.is_finite() && exercise.check_time(time).is_ok() {
            view_settings.go_to_time(time);
            view_settings.play(false);
        }
    });
}

fn uniform(
    ui: &mut Ui,
    exercise: &Exercise,
    view_settings: &mut ViewSettings,
    (name, declared): (&str, &Uniform),
    before: Vec<f32>,
) {
    let kind = match declared {
        Uniform::Color { .. } => "colour",
        Uniform::Point { .. } => "point, in world space",
        Uniform::Direction { .. } => "direction, in world space",
        _ => "",
    };
    let is_changed = view_settings.setup.set.get(name) != view_settings.graded.set.get(name);
    if heading(ui, name, kind, is_changed) {
        return view_settings.reset_value(name);
    }
    let mut numbers = before.clone();
    if let Uniform::Color { .. } = declared {
        ui.horizontal(|ui| color(ui, &mut numbers, exercise.srgb));
    } else {
        // The graded value sets the range, which must not move under the hand.
        let graded = numbers_in(exercise, name, &view_settings.graded).unwrap_or_default();
        let usual = graded
            .into_iter()
            .chain(declared.numbers().unwrap_or_default());
        let (least, reach) = usual.fold((0.0_f32, 0.5_f32), |(l, r), n| (l.min(n), r.max(n.abs())));
        let is_signed = least < 0.0 || !matches!(declared, Uniform::Value { .. });
        let range = if is_signed { -2.0 * reach } else { 0.0 }..=2.0 * reach;
        let axes = if numbers.len() > 1 {
            ["x", "y", "z", "w"]
        } else {
            [""; 4]
        };
        for (number, axis) in numbers.iter_mut().zip(axes) {
            ui.horizontal(|ui| {
                ui.spacing_mut().slider_width = (ui.available_width() - ROOM_FOR_NUMBERS).max(40.0);
                ui.add_sized([12.0, 18.0], egui::Label::new(theme::muted(axis)));
                ui.add(Slider::new(number, range.clone()).clamping(SliderClamping::Never));
            });
        }
    }
    let is_new = numbers != before && numbers.iter().all(|number| number.is_finite());
    let setting = Setting::List(numbers);
    if is_new && declared.with(&setting).is_ok() {
        view_settings.setup.set.insert(name.to_owned(), setting);
    }
}

/// The picker shows the colour as the screen would. The numbers beside it may go past 1.
fn color(ui: &mut Ui, numbers: &mut [f32], is_linear: bool) {
    let mut rgb = [0, 1, 2].map(|channel| numbers[channel].clamp(0.0, 1.0));
    let picked = if is_linear {
        ui.color_edit_button_rgb(&mut rgb).changed()
    } else {
        let mut bytes = rgb.map(|channel| (channel * 255.0).round() as u8);
        let picked = ui.color_edit_button_srgb(&mut bytes).changed();
        rgb = bytes.map(|byte| f32::from(byte) / 255.0);
        picked
    };
    if picked {
        numbers[..3].copy_from_slice(&rgb);
    }
    for (number, prefix) in numbers.iter_mut().zip(["R ", "G ", "B "]) {
        let field = DragValue::new(number).speed(0.005).prefix(prefix);
        ui.add(field.custom_formatter(|number, _| format!("{number:.2}")));
    }
}

fn model(ui: &mut Ui, bench: &mut Workbench) {
    let mesh = &mut bench.open.view_settings.setup.mesh;
    let file = mesh.as_ref().and_then(|path| path.file_name());
    let file = file.map_or(String::new(), |name| name.display().to_string());
    if heading(ui, "Model", &file, mesh.is_some()) {
        *mesh = None;
    }
    let path = &mut bench.panels.page.model_path;
    let field =
        TextEdit::singleline(path).hint_text("Drop a model on the window, or type its path");
    let field = ui.add(field.margin(vec2(8.0, 4.0)).desired_width(f32::INFINITY));
    if field.lost_focus() && ui.input(|i| i.key_pressed(Key::Enter)) && !path.trim().is_empty() {
        let path = std::mem::take(path);
        bench.try_model(path.trim().into());
    }
}

/// Whether its reset button was clicked.
fn heading(ui: &mut Ui, name: &str, note: &str, is_changed: bool) -> bool {
    ui.take_available_width();
    ui.spacing_mut().item_spacing.y = 3.0;
    let row = ui.horizontal(|ui| {
        ui.label(theme::strong(name));
        let right = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let reset = ui.add_visible(is_changed, Button::new("Reset")).clicked();
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(egui::Label::new(theme::muted(note)).truncate())
            });
            reset
        });
        right.inner
    });
    row.inner
}

/// As the first object has them, before a seed moves them.
fn numbers_in(exercise: &Exercise, name: &str, setup: &Setup) -> Option<Vec<f32>> {
    let object = (setup.objects.first()).and_then(|index| exercise.objects.get(*index));
    let unseeded = Setup {
        seed: 0,
        ..setup.clone()
    };
    exercise
        .uniform_in(name, &unseeded, None, object)?
        .numbers()
}
