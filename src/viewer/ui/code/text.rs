//! The text field of the Code tab, with room made in it for each line's notes.

use std::sync::Arc;

use egui::text::{CCursor, CCursorRange, LayoutJob};
use egui::{
    Align2, FontId, Frame, Galley, Id, Key, Margin, Rect, ScrollArea, TextBuffer, TextEdit,
    TextFormat, Ui, pos2, vec2,
};

use super::notes::LineNotes;
use crate::viewer::ui::{highlight, theme};

const GUTTER: i8 = 32;
/// Keeps clear of the scroll bar.
const RIGHT_MARGIN: i8 = 10;
const ROW_HEIGHT: f32 = 16.0;
/// From the top of a row to that of its text.
const ROW_PADDING: f32 = 1.0;
/// Between a line's code and its values.
const GAP: f32 = 16.0;
/// Of a line that did not run.
const DIMMED: f32 = 0.33;

/// A line's notes, laid out.
#[derive(Default)]
struct Placed {
    beside: Option<Arc<Galley>>,
    /// Each with whether it keeps to the right.
    under: Vec<(Arc<Galley>, bool)>,
}

impl Placed {
    fn room(&self) -> f32 {
        self.under.iter().map(|(note, _)| height(note)).sum()
    }
}

/// Whether the text has changed. `shown_line` is scrolled to.
pub fn show(
    ui: &mut Ui,
    id: Id,
    text: &mut String,
    is_editable: bool,
    notes: &[LineNotes],
    shown_line: Option<u32>,
) -> bool {
    ui.painter()
        .rect_filled(ui.available_rect_before_wrap(), 6.0, theme::BACKDROP);
    let area = ScrollArea::vertical().id_salt(id).auto_shrink(false);
    let inner = |ui: &mut Ui| {
        let width = ui.available_width() - f32::from(GUTTER + RIGHT_MARGIN);
        let placed: Vec<_> = text
            .split('\n')
            .zip(notes)
            .map(|(line, notes)| place(ui, line, notes, width))
            .collect();
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, _| {
            with_room(
                &ui.painter().layout_job(layout(text.as_str(), notes, width)),
                &placed,
            )
        };
        let marks = ui.painter().add(egui::Shape::Noop);
        let buffer: &mut dyn TextBuffer = if is_editable {
            text
        } else {
            &mut text.as_str()
        };
        let margin = Margin {
            left: GUTTER,
            right: RIGHT_MARGIN,
            top: 6,
            bottom: 6,
        };
        let field = TextEdit::multiline(buffer)
            .id(id)
            .code_editor()
            .frame(Frame::NONE.inner_margin(margin));
        let mut output = field
            .desired_width(f32::INFINITY)
            .min_size(ui.available_size())
            .layouter(&mut layouter)
            .show(ui);

        let mut tints = Vec::new();
        let lines = output
            .galley
            .rows
            .split_inclusive(|row| row.ends_with_newline);
        for (index, rows) in lines.enumerate() {
            let (top, last) = (output.galley_pos.y + rows[0].min_y(), &rows[rows.len() - 1]);
            let whole = Rect::from_x_y_ranges(
                ui.max_rect().x_range(),
                top..=output.galley_pos.y
                    + last.max_y()
                    + placed.get(index).map_or(0.0, Placed::room),
            );
            if shown_line == Some(index as u32 + 1) {
                ui.scroll_to_rect(whole.expand2(vec2(0.0, 4.0 * ROW_HEIGHT)), None);
            }
            if !ui.is_rect_visible(whole) {
                continue;
            }
            let mark = notes.get(index).and_then(|notes| notes.mark);
            tints.extend(
                mark.map(|color| egui::Shape::rect_filled(whole, 0.0, color.gamma_multiply(0.12))),
            );
            let (left, font) = (output.galley_pos.x, FontId::monospace(theme::CODE_SIZE));
            ui.painter().text(
                pos2(left - 8.0, top + ROW_PADDING),
                Align2::RIGHT_TOP,
                index + 1,
                font,
                mark.unwrap_or(theme::COMMENT),
            );
            let Some(Placed { beside, under }) = placed.get(index) else {
                continue;
            };
            let mut y = output.galley_pos.y + last.min_y() + ROW_PADDING;
            beside.iter().for_each(|values| {
                ui.painter().galley(
                    pos2(left + width - values.size().x, y),
                    values.clone(),
                    theme::TEXT,
                )
            });
            y += ROW_HEIGHT;
            for (note, keeps_right) in under {
                let x = if *keeps_right {
                    left + width - note.size().x
                } else {
                    left + GAP
                };
                ui.painter().galley(pos2(x, y), note.clone(), theme::TEXT);
                y += height(note);
            }
        }
        ui.painter().set(marks, tints);

        let has_changed = output.response.changed();
        if let Some(cursor) = output
            .cursor_range
            .filter(|_| has_changed && ui.input(|input| input.key_pressed(Key::Enter)))
        {
            let after = indent(text, cursor.primary.index.into());
            output
                .state
                .cursor
                .set_char_range(Some(CCursorRange::one(CCursor::new(after))));
            output.state.store(ui.ctx(), id);
        }
        if has_changed {
            // The notes were placed by the text as it was.
            ui.ctx().request_repaint();
        }
        has_changed
    };
    area.show(ui, inner).inner
}

fn height(note: &Galley) -> f32 {
    note.size().y.ceil() + 2.0
}

fn place(ui: &Ui, line: &str, notes: &LineNotes, width: f32) -> Placed {
    let laid_out = |job: &LayoutJob| {
        let mut job = job.clone();
        job.wrap.max_width = width - GAP;
        ui.painter().layout_job(job)
    };
    let mut placed = Placed::default();
    if !notes.values.is_empty() {
        let (values, code) = (
            laid_out(&notes.values),
            ui.painter().layout_job(LayoutJob::single_section(
                line.to_owned(),
                highlight::format(theme::TEXT),
            )),
        );
        if code.size().x + GAP + values.size().x <= width {
            placed.beside = Some(values);
        } else {
            placed.under.push((values, true));
        }
    }
    let is_value = |job: &LayoutJob| job.sections.len() > 1;
    placed
        .under
        .extend(notes.under.iter().map(|job| (laid_out(job), is_value(job))));
    placed
}

fn layout(text: &str, notes: &[LineNotes], width: f32) -> LayoutJob {
    let (mut job, mut in_comment) = (LayoutJob::default(), false);
    job.wrap.max_width = width;
    job.keep_trailing_whitespace = true;
    let format = |color| TextFormat {
        line_height: Some(ROW_HEIGHT),
        ..highlight::format(color)
    };
    for (index, line) in text.split('\n').enumerate() {
        job.append(if index == 0 { "" } else { "\n" }, 0.0, format(theme::TEXT));
        let shade = if notes.get(index).is_some_and(|notes| notes.is_dimmed) {
            DIMMED
        } else {
            1.0
        };
        for (piece, color) in highlight::pieces(line, &mut in_comment) {
            job.append(&line[piece], 0.0, format(color.gamma_multiply(shade)));
        }
    }
    job
}

/// Moves each line down by the notes under those before it.
fn with_room(galley: &Galley, placed: &[Placed]) -> Arc<Galley> {
    let (mut galley, mut shift) = (galley.clone(), 0.0);
    for (index, rows) in galley
        .rows
        .split_inclusive_mut(|row| row.ends_with_newline)
        .enumerate()
    {
        rows.iter_mut().for_each(|row| row.pos.y += shift);
        shift += placed.get(index).map_or(0.0, Placed::room);
    }
    galley.rect.max.y += shift;
    galley.mesh_bounds.max.y += shift;
    Arc::new(galley)
}

/// Starts the new line before the character of this index as the one above it starts. Gives the index after that.
fn indent(text: &mut String, cursor: usize) -> usize {
    let at = text
        .char_indices()
        .nth(cursor)
        .map_or(text.len(), |(at, _)| at);
    let above = text[..at]
        .strip_suffix('\n')
        .and_then(|before| before.rsplit('\n').next())
        .unwrap_or_default();
    let blanks = above[..above.len() - above.trim_start().len()].to_owned()
        + if above.ends_with('{') { "    " } else { "" };
    text.insert_str(at, &blanks);
    cursor + blanks.chars().count()
}
