//! The interface: the course on the left, the picture over its verdict, and the tabs on the right.

mod canvas;
mod checklist;
mod code;
mod course;
mod highlight;
mod hints;
mod lesson;
mod markdown;
mod overlays;
mod panels;
mod probe;
mod results;
mod theme;
mod toolbar;
mod values;

use egui::{CentralPanel, Key, Modifiers, Panel, Rect, ScrollArea, Ui, Vec2};

use super::workbench::Workbench;
pub use panels::{Panels, Tab};
pub use theme::{BACKDROP, apply_theme};

/// The widths, in points, under which a panel makes way for the picture until it is asked for.
const ROOM_FOR_COURSE: f32 = 1100.0;
const ROOM_FOR_SIDE: f32 = 820.0;
const ROOM_FOR_BOTH: f32 = 1700.0;
const COURSE_WIDTH: f32 = 212.0;
/// In a lower window, the findings start out of sight under the verdict.
const ROOM_FOR_FINDINGS: f32 = 480.0;

pub fn show(ui: &mut Ui, bench: &mut Workbench) {
    let Vec2 {
        x: width,
        y: height,
    } = ui.available_size();
    bench.panels.scale = ui.pixels_per_point();
    Panel::top("header")
        .frame(theme::panel(12, 7))
        .show(ui, |ui| toolbar::header(ui, bench));
    // The code takes the course's room, so that the picture keeps its size.
    let has_code = bench.panels.shows(Tab::Code);
    if bench.panels.course.settle(
        width
            >= if has_code {
                ROOM_FOR_BOTH
            } else {
                ROOM_FOR_COURSE
            },
    ) {
        Panel::left("course")
            .frame(theme::panel(12, 10))
            .resizable(false)
            .exact_size(COURSE_WIDTH)
            .show(ui, |ui| course::show(ui, bench));
    }
    if bench.panels.side.settle(width >= ROOM_FOR_SIDE) {
        let widest = (0.6 * ui.available_width()).max(300.0);
        Panel::right(("side", has_code))
            .frame(theme::panel(16, 8))
            .default_size(440.0_f32.min(0.4 * width) + if has_code { COURSE_WIDTH } else { 0.0 })
            .size_range(300.0..=widest)
            .show(ui, |ui| side(ui, bench));
    }
    // Its height must not follow its content, or every finding would resize the picture.
    let compact = bench.open.is_playground() || height < ROOM_FOR_FINDINGS;
    Panel::bottom(("results", compact))
        .frame(theme::panel(12, 8))
        .resizable(true)
        .default_size(if compact { 76.0 } else { 0.27 * height })
        .size_range(72.0..=(0.6 * height).max(72.0))
        .show(ui, |ui| results::show(ui, bench));
    Panel::top("modes")
        .frame(theme::panel(12, 8))
        .show(ui, |ui| toolbar::modes(ui, bench));
    CentralPanel::no_frame().show(ui, |ui| canvas::show(ui, bench));
    if ui.input_mut(|input| input.consume_shortcut(&SAVE)) {
        bench.save();
    }
    if bench.panels.help {
        overlays::help(ui, &mut bench.panels.help);
    }
}

const SAVE: egui::KeyboardShortcut = egui::KeyboardShortcut::new(Modifiers::COMMAND, Key::S);

fn side(ui: &mut Ui, bench: &mut Workbench) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for tab in [Tab::Lesson, Tab::Code, Tab::Hints, Tab::Values, Tab::Probe] {
            ui.selectable_value(&mut bench.panels.tab, tab, format!("{tab:?}"));
        }
    });
    ui.take_available_width();
    ui.add_space(4.0);
    let tab = bench.panels.tab;
    let content: fn(&mut Ui, &mut Workbench) = match tab {
        Tab::Lesson => lesson::show,
        Tab::Hints => hints::show,
        Tab::Values => values::show,
        // These scroll by themselves.
        Tab::Code => return code::show(ui, bench),
        Tab::Probe => return probe::show(ui, bench),
    };
    let area = ScrollArea::vertical().id_salt((tab, &bench.open.exercise.name));
    area.auto_shrink(false).show(ui, |ui| content(ui, bench));
}

/// A dot that is a tick when passed, half full when begun, and else a ring.
fn mark(painter: &egui::Painter, at: egui::Pos2, passed: bool, begun: bool) {
    use egui::{Stroke, vec2};
    if passed {
        painter.circle_filled(at, 6.0, theme::GOOD);
        let tick = [vec2(-2.8, 0.2), vec2(-0.8, 2.3), vec2(2.9, -2.2)].map(|step| at + step);
        painter.line(tick.into(), Stroke::new(1.6, BACKDROP));
        return;
    }
    let color = if begun { theme::WARNING } else { theme::MUTED };
    painter.circle_stroke(at, 5.0, Stroke::new(1.2, color));
    if begun {
        let left = Rect::from_min_max(at - vec2(6.0, 6.0), at + vec2(0.0, 6.0));
        painter.with_clip_rect(left).circle_filled(at, 5.0, color);
    }
}
