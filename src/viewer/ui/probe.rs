//! Picks a line and an expression of the student's source, and shows the values read there.

use egui::{Button, Key, ScrollArea, Sense, TextEdit, Ui, vec2};

use super::overlays::number;
use super::{highlight, markdown, theme};
use crate::explain::{Question, Reading};
use crate::shader::lexer::{text_at, tokens};
use crate::shader::{Stage, Submission};
use crate::verdict::{count, printable};
use crate::viewer::probe::Probe;
use crate::viewer::workbench::Workbench;

const ROW_HEIGHT: f32 = 17.0;
const MOST_VARIABLES: usize = 12;

pub fn show(ui: &mut Ui, bench: &mut Workbench) {
    let Some(good) = &bench.open.good else {
        ui.label("A shader must compile before it can be probed.");
        return;
    };
    let (submission, probe) = (&good.revision.submission, &mut bench.open.probe);
    let draft = &mut bench.panels.page.expression;
    choose_file(ui, submission, probe);
    let source = submission.file(&probe.file).map(|file| file.text());
    let lines: Vec<_> = source.iter().flat_map(|text| text.lines()).collect();
    if lines.is_empty() {
        ui.label("Compiled SPIR-V has no lines; probe its source.");
        return;
    }
    if let Some(clicked) = listing(ui, &lines, probe) {
        probe.line = (probe.line != Some(clicked)).then_some(clicked);
        let first = variables(lines[clicked as usize - 1]).into_iter().next();
        probe.expression = first.unwrap_or_default().to_owned();
        draft.clone_from(&probe.expression);
    }
    let Some(line) = probe.line else {
        ui.label(
            "Click a line to see a variable's value over the model, as it is just after that line.",
        );
        return;
    };
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let text = lines.get(line as usize - 1).copied().unwrap_or_default();
        choose_expression(ui, text, probe, draft);
        match probe.answer() {
            Some((question, Ok((reading, _)))) => results(ui, question, reading),
            Some((_, Err(why))) => _ = ui.label(markdown::with_code(&printable(why), theme::BAD)),
            None if probe.expression.trim().is_empty() => {}
            None => _ = ui.label(theme::muted("Reading…")),
        }
    });
}

fn choose_file(ui: &mut Ui, submission: &Submission, probe: &mut Probe) {
    if submission.file(&probe.file).is_none() {
        let last = submission.slots.values().next_back();
        (probe.file, probe.line) = (last.map(|file| file.name.clone()).unwrap_or_default(), None);
    }
    if submission.files().count() > 1 {
        ui.horizontal_wrapped(|ui| {
            for file in submission.files() {
                let button = Button::new(&file.name).selected(probe.file == file.name);
                if ui.add(button).clicked() {
                    (probe.file, probe.line) = (file.name.clone(), None);
                }
            }
        });
    }
}

/// Gives the line that was clicked.
fn listing(ui: &mut Ui, lines: &[&str], probe: &Probe) -> Option<u32> {
    let (height, mut clicked) = (0.5 * ui.available_height(), None);
    theme::card()
        .fill(theme::BACKDROP)
        .inner_margin(4)
        .show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let width = ui.available_width();
            // Declarations come first, and the code worth probing last.
            let area = ScrollArea::both()
                .id_salt(&probe.file)
                .stick_to_bottom(true);
            let area = area.max_height(height).auto_shrink([false, true]);
            area.show_rows(ui, ROW_HEIGHT, lines.len(), |ui, rows| {
                for index in rows {
                    let line = index as u32 + 1;
                    let text = ui
                        .painter()
                        .layout_job(highlight::line(line, lines[index], None));
                    let size = vec2(width.max(text.size().x + 8.0), ROW_HEIGHT);
                    let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK);
                    if probe.line == Some(line) {
                        ui.painter().rect_filled(rect, 3.0, theme::SELECTED);
                    } else if response.hovered() {
                        ui.painter().rect_filled(rect, 3.0, theme::CARD);
                    }
                    let corner = rect.left_center() - vec2(0.0, text.size().y / 2.0);
                    ui.painter().galley(corner, text, theme::TEXT);
                    clicked = clicked.or(response.clicked().then_some(line));
                }
            });
        });
    clicked
}

fn choose_expression(ui: &mut Ui, line: &str, probe: &mut Probe, draft: &mut String) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
        for name in variables(line) {
            if (ui.add(Button::new(name).selected(probe.expression == name))).clicked() {
                (probe.expression, *draft) = (name.to_owned(), name.to_owned());
            }
        }
    });
    let field = TextEdit::singleline(draft).font(egui::TextStyle::Monospace);
    let field = field
        .hint_text("An expression, then Enter")
        .margin(vec2(8.0, 6.0));
    let field = ui.add(field.desired_width(f32::INFINITY));
    if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
        probe.expression.clone_from(draft);
    }
}

fn results(ui: &mut Ui, question: &Question, reading: &Reading) {
    let row = |ui: &mut Ui, label: &str, values: &[f32]| {
        let numbers: String = values.iter().copied().map(number).collect();
        ui.monospace(format!("{label:12}{numbers}"));
    };
    let has_pixels = reading.stage == Stage::Fragment;
    let reached = count(
        reading.reached_pixels,
        if has_pixels { "pixel" } else { "invocation" },
    );
    theme::card().show(ui, |ui| {
        ui.take_available_width();
        ui.spacing_mut().item_spacing.y = 3.0;
        if reading.reached_pixels == 0 {
            ui.label("Nothing reaches this line.");
            return;
        }
        ui.label(format!(
            "{} on {reached}: {} NaN, {} negative",
            reading.ty, reading.nan_pixels, reading.negative_pixels
        ));
        if !reading.min.is_empty() {
            row(ui, "min", &reading.min);
            row(ui, "max", &reading.max);
        }
        match (question.pixel.filter(|_| has_pixels), &reading.value) {
            (Some([x, y]), Some(value)) => row(ui, &format!("at {x}, {y}"), value),
            (Some(_), None) => _ = ui.label("The pinned pixel does not reach this line."),
            (None, _) if has_pixels => {
                _ = ui.label(theme::muted("Click the picture to read one pixel."))
            }
            (None, _) => {}
        }
        if reading.visits > 1 {
            ui.label(theme::muted(format!(
                "It reaches the line {} times:",
                reading.visits
            )));
            for (time, value) in (1..).zip(&reading.iterations) {
                row(ui, &format!("time {time}"), value);
            }
        }
        let noun = if reading.stage == Stage::Vertex {
            "vertex"
        } else {
            "run"
        };
        for invocation in &reading.vertices {
            for value in invocation.values.iter().take(question.rows) {
                row(ui, &format!("{noun} {}", invocation.index), value);
            }
        }
    });
}

/// The names on a line that may be variables, the one that it assigns first.
fn variables(line: &str) -> Vec<&str> {
    let tokens = tokens(&line[..line.find("//").unwrap_or(line.len())]);
    let mut names = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let stands_alone =
            text_at(&tokens, at.wrapping_sub(1)) != "." && text_at(&tokens, at + 1) != "(";
        if token.is_word()
            && stands_alone
            && !highlight::is_keyword(token.text)
            && !names.contains(&token.text)
        {
            names.push(token.text);
        }
    }
    names.truncate(MOST_VARIABLES);
    names
}

#[cfg(test)]
mod tests {
    #[test]
    fn calls_members_types_and_comments_are_no_variables() {
        let line = "vec3 lit = max(dot(n, l), 0.0) * base.rgb * n.x; // the light";
        assert_eq!(super::variables(line), ["lit", "n", "l", "base"]);
    }
}
