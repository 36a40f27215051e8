//! Lays out a lesson with its pictures, tables and code.

use std::collections::HashMap;

use egui::text::LayoutJob;
use egui::{Align, Align2, ColorImage, FontId, Label, Layout, RichText, TextureHandle, Ui, vec2};

use super::markdown::{self, Block};
use super::theme;
use crate::course::Exercise;
use crate::scene::Image;
use crate::viewer::workbench::Workbench;

const INDENT: f32 = 18.0;
const TALLEST_PICTURE: f32 = 280.0;
/// Larger pictures are shrunk, to stay within what every driver takes.
const PICTURE_SIDE: u32 = 2048;
const COLUMN_GAP: f32 = 14.0;
/// A table whose last column would be narrower has that column under the others.
const NARROWEST_COLUMN: f32 = 170.0;

pub struct Lesson {
    blocks: Vec<Block>,
    pictures: HashMap<String, TextureHandle>,
}

pub fn show(ui: &mut Ui, bench: &mut Workbench) {
    let exercise = &bench.open.exercise;
    let lesson = (bench.panels.page.lesson).get_or_insert_with(|| Lesson::load(ui, exercise));
    ui.spacing_mut().item_spacing.y = 9.0;
    for (index, block) in lesson.blocks.iter().enumerate() {
        match block {
            // The header shows the title already.
            Block::Heading(text) if index == 0 && text.text == exercise.title => {}
            Block::Heading(text) => {
                ui.add_space(6.0);
                ui.label(text.clone());
            }
            Block::Text {
                depth,
                marker,
                text,
            } => indented(ui, *depth, marker, text),
            Block::Code(code) => code_block(ui, code),
            Block::Table(rows) => table(ui, rows),
            Block::Picture { path, description } => {
                picture(ui, lesson.pictures.get(path), description)
            }
            Block::Rule => _ = ui.separator(),
        }
    }
    ui.add_space(12.0);
}

impl Lesson {
    fn load(ui: &Ui, exercise: &Exercise) -> Lesson {
        let text = exercise.lesson();
        let blocks = markdown::parse(text.as_deref().unwrap_or("There is no lesson."));
        let load = |block: &Block| {
            let Block::Picture { path, .. } = block else {
                return None;
            };
            let mut image = Image::decode(&exercise.files.own().read(path).ok()?)
                .ok()?
                .pixels;
            if image.width().max(image.height()) > PICTURE_SIDE {
                image = image.thumbnail(PICTURE_SIDE, PICTURE_SIDE);
            }
            let size = [image.width() as usize, image.height() as usize];
            let image = ColorImage::from_rgba_unmultiplied(size, &image.into_rgba8());
            let smooth = egui::TextureOptions::LINEAR;
            Some((path.clone(), ui.ctx().load_texture(path, image, smooth)))
        };
        Lesson {
            pictures: blocks.iter().filter_map(load).collect(),
            blocks,
        }
    }
}

fn indented(ui: &mut Ui, depth: usize, marker: &str, text: &LayoutJob) {
    ui.horizontal_top(|ui| {
        ui.add_space(INDENT * depth as f32);
        let corner = ui.add(Label::new(text.clone()).wrap()).rect.left_top() - vec2(6.0, 0.0);
        let font = FontId::proportional(theme::BODY_SIZE);
        (ui.painter()).text(corner, Align2::RIGHT_TOP, marker, font, theme::MUTED);
    });
}

/// Long lines wrap with a hanging indent, since a formula must be seen whole.
fn code_block(ui: &mut Ui, code: &str) {
    theme::card().fill(theme::BACKDROP).show(ui, |ui| {
        ui.take_available_width();
        ui.spacing_mut().item_spacing.y = 3.0;
        for line in code.lines() {
            let font = FontId::monospace(theme::CODE_SIZE);
            let mut job = LayoutJob::simple(line.to_owned(), font, theme::CODE, 0.0);
            (job.sections.iter_mut()).for_each(|section| section.wrap_indent = 2.0 * INDENT);
            ui.add(Label::new(job).wrap());
        }
    });
}

fn picture(ui: &mut Ui, texture: Option<&TextureHandle>, description: &str) {
    let Some(texture) = texture else {
        ui.label(RichText::new(description).font(theme::italic(theme::SMALL_SIZE)));
        return;
    };
    let size = texture.resolution_vec2();
    let scale = (ui.available_width() / size.x).min(TALLEST_PICTURE / size.y);
    ui.vertical_centered(|ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        ui.add(egui::Image::new((texture.id(), size * scale.min(1.0))).corner_radius(6));
        ui.label(theme::muted(description));
    });
}

fn table(ui: &mut Ui, rows: &[Vec<LayoutJob>]) {
    theme::card().show(ui, |ui| {
        ui.take_available_width();
        ui.spacing_mut().item_spacing = vec2(COLUMN_GAP, 1.0);
        let mut natural = vec![0.0_f32; rows.first().map_or(0, Vec::len)];
        for row in rows {
            for (width, cell) in natural.iter_mut().zip(row) {
                *width = width.max(ui.painter().layout_job(cell.clone()).size().x + 1.0);
            }
        }
        let widths = column_widths(&natural, ui.available_width());
        for (index, row) in rows.iter().enumerate() {
            if index > 0 {
                ui.add(egui::Separator::default().spacing(7.0));
            }
            ui.horizontal_top(|ui| {
                for (cell, width) in row.iter().zip(&widths) {
                    ui.allocate_ui_with_layout(
                        vec2(*width, 0.0),
                        Layout::top_down(Align::Min),
                        |ui| {
                            ui.set_width(*width);
                            ui.add(Label::new(cell.clone()).wrap());
                        },
                    );
                }
            });
            for cell in row.iter().skip(widths.len()) {
                if index > 0 && !cell.is_empty() {
                    ui.add(Label::new(cell.clone()).wrap());
                }
            }
        }
    });
}

/// Narrow columns keep their width, and wide ones share the rest. If that leaves the last too
/// little, it gets no column, and goes under the others.
fn column_widths(natural: &[f32], room: f32) -> Vec<f32> {
    let share = |natural: &[f32]| {
        let mut left = room - COLUMN_GAP * natural.len().saturating_sub(1) as f32;
        let mut narrowest_first: Vec<_> = (0..natural.len()).collect();
        narrowest_first.sort_by(|a, b| natural[*a].total_cmp(&natural[*b]));
        let mut widths = natural.to_vec();
        for (done, column) in narrowest_first.into_iter().enumerate() {
            widths[column] = natural[column]
                .min(left / (natural.len() - done) as f32)
                .max(1.0);
            left -= widths[column];
        }
        widths
    };
    let widths = share(natural);
    match (natural.split_last(), widths.last()) {
        (Some((last, others @ [_, ..])), Some(width)) if *width < last.min(NARROWEST_COLUMN) => {
            share(others)
        }
        _ => widths,
    }
}
