//! What lies over the picture: the error, notices, legends, the pixel inspector and the keys.

use egui::{
    Align, Align2, Area, Grid, Id, Label, Layout, RichText, Sense, Ui, UiBuilder, Vec2, vec2,
};

use super::{markdown, results, theme};
use crate::verdict::{Failure, Outcome, printable};
use crate::viewer::keys::HELP;
use crate::viewer::open_exercise::OpenExercise;
use crate::viewer::render_thread::{Finish, Layer, Mode, Picture};
use crate::viewer::tasks::Reference;
use crate::viewer::workbench::Workbench;

const MARGIN: f32 = 10.0;
/// The panel under the picture has the rest.
const LONGEST_MESSAGE: usize = 200;

/// `inspected` runs from 0 to 1 across and down the picture.
pub fn show(ui: &mut Ui, bench: &Workbench, inspected: Option<Vec2>) {
    let (open, room) = (&bench.open, bench.panels.canvas.shrink(MARGIN));
    let mut corner = |layout| ui.new_child(UiBuilder::new().max_rect(room).layout(layout));
    let picture = open.picture.as_ref();

    let top = &mut corner(Layout::top_down(Align::Min));
    if let Some(failure) = &open.failure {
        error(top, failure, picture.is_some_and(|p| p.mine.is_some()));
    }
    let probed = bench.probed_picture().and(open.probe.answer());
    let picture = picture.filter(|_| probed.is_none());
    if let Some((question, Ok((reading, _)))) = probed {
        let legend = format!(
            "{} after line {}. Full brightness is {}.\nBlue: negative. Magenta: NaN. Green checks: not reached.",
            printable(&question.expression),
            question.line,
            number(reading.scale).trim()
        );
        chip(top, RichText::new(legend).small());
    }
    if let Some(legend) = picture.and_then(|picture| legend(open, picture)) {
        top.horizontal_top(|ui| {
            chip(ui, RichText::new(legend).small());
            if picture.is_some_and(|p| p.request.mode == Mode::Split && p.reference.is_some()) {
                let right = Layout::right_to_left(Align::Min);
                ui.with_layout(right, |ui| chip(ui, RichText::new("reference").small()));
            }
        });
    }
    if picture.is_some_and(|picture| picture.finish == Finish::Reduced) {
        chip(
            top,
            RichText::new("This shader is so slow here that it is drawn smaller.").small(),
        );
    }
    if let Some(notice) = &bench.notice {
        let color = if notice.is_trouble {
            theme::BAD
        } else {
            theme::BRIGHT
        };
        chip(top, markdown::with_code(&printable(&notice.text), color));
    }
    if top.input(|input| !input.raw.hovered_files.is_empty()) {
        chip(top, "Drop an OBJ, glTF or GLB model to try it");
    }
    if let Some((picture, at)) = picture.zip(inspected) {
        inspector(&mut corner(Layout::bottom_up(Align::Min)), picture, at);
    }
}

pub fn help(ui: &mut Ui, is_open: &mut bool) {
    let tallest = ui.ctx().content_rect().height() - 80.0;
    let area = Area::new(Id::unique("help")).anchor(Align2::CENTER_CENTER, Vec2::ZERO);
    area.order(egui::Order::Foreground)
        .default_height(tallest)
        .show(ui.ctx(), |ui| {
            let frame = theme::card().inner_margin(16).stroke((1.0, theme::LINE));
            frame.shadow(ui.visuals().window_shadow).show(ui, |ui| {
                egui::ScrollArea::vertical()
                    .max_height(tallest)
                    .show(ui, |ui| {
                        Grid::new("keys").spacing([24.0, 2.0]).show(ui, |ui| {
                            for (keys, action) in HELP {
                                ui.label(theme::strong(keys));
                                ui.label(action);
                                ui.end_row();
                            }
                        });
                        *is_open = !ui.button("Close").clicked();
                    });
            });
        });
}

fn chip(ui: &mut Ui, text: impl Into<egui::WidgetText>) {
    theme::overlay().show(ui, |ui| ui.add(Label::new(text).wrap()));
}

fn error(ui: &mut Ui, failure: &Failure, has_picture: bool) {
    let (headline, color) = results::headline(failure.outcome);
    theme::overlay().stroke((1.0, color)).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.horizontal_wrapped(|ui| {
            ui.label(theme::strong(headline).color(color));
            if has_picture {
                ui.label(theme::muted("This is the last good picture."));
            }
        });
        if let Some(finding) = failure.findings.first() {
            let place = results::place(finding).map_or(String::new(), |place| place + ": ");
            let message: String = finding.message.chars().take(LONGEST_MESSAGE).collect();
            ui.label(markdown::with_code(
                &(place + &printable(&message)),
                theme::TEXT,
            ));
        }
    });
}

fn legend<'a>(open: &OpenExercise, picture: &'a Picture) -> Option<&'a str> {
    let lacks_reference = picture.request.mode != Mode::Mine && picture.reference.is_none();
    Some(match (picture.request.mode, &open.reference) {
        (_, Reference::Frames(_)) if lacks_reference => {
            "This course has references only for its graded views. Press 1 to 9 to go to one."
        }
        _ if lacks_reference => return None,
        (Mode::Mine, _) => Some(&picture.mine.as_ref()?.legend).filter(|text| !text.is_empty())?,
        (Mode::Reference, _) => "reference",
        (Mode::Split, _) => "mine",
        (Mode::Difference, _) if open.is_current() && open.outcome() == Some(Outcome::Pass) => {
            "Orange: brighter. Blue: darker. Your work passes, so what differs is allowed."
        }
        (Mode::Difference, _) => "Orange: too bright. Blue: too dark. Magenta: NaN. Grey: alike.",
    })
}

fn inspector(ui: &mut Ui, picture: &Picture, at: Vec2) {
    let sides = [("mine", &picture.mine), ("reference", &picture.reference)];
    let layers: Vec<(&str, &Layer)> = (sides.into_iter())
        .filter_map(|(name, layer)| Some((name, &**layer.as_ref()?)))
        .collect();
    let Some((_, first)) = layers.first().filter(|_| picture.finish != Finish::Draft) else {
        return;
    };
    // A pack's frame holds only what the screen shows, so its partner is read likewise.
    let as_graded = layers.iter().any(|(_, layer)| layer.pixels.is_none());
    let [x, y] = first.pixel(at);
    // The layout runs upward.
    theme::overlay().show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.spacing_mut().interact_size.y = 16.0;
        for (name, layer) in layers.iter().rev() {
            let numbers = layer.value(at, as_graded).unwrap_or_default();
            let numbers: String = numbers.into_iter().map(number).collect();
            let name = if layer.frame.is_some() { name } else { "value" };
            ui.horizontal(|ui| {
                let (swatch, _) = ui.allocate_exact_size(vec2(12.0, 12.0), Sense::hover());
                let [x, y] = layer.pixel(at);
                ui.painter().rect_filled(swatch, 3.0, layer.image[(x, y)]);
                ui.monospace(format!("{name:9}{numbers}"));
            });
        }
        let is_lone = layers.len() == 1 && first.frame.is_some() && !picture.request.pinned;
        let advice = if is_lone && picture.request.reference.is_some() {
            "; click for both values"
        } else {
            ""
        };
        ui.label(theme::muted(format!("pixel {x}, {y}{advice}")));
    });
}

/// Nine characters wide, whatever its size.
pub fn number(value: f32) -> String {
    match value.abs() {
        0.0 | 0.001..1000.0 => format!("{value:9.3}"),
        _ => format!("{value:9.1e}"),
    }
}
