//! The list of exercises, with progress and search.

use egui::{Align2, FontId, Key, ProgressBar, ScrollArea, Sense, TextEdit, Ui, vec2};

use super::theme;
use crate::course::Course;
use crate::viewer::workbench::Workbench;

pub fn show(ui: &mut Ui, bench: &mut Workbench) {
    let course = bench.launch.course;
    let names = course.names();
    ui.label(theme::strong(&course.manifest.title));
    if bench.launch.workspace.is_some() {
        let passed = names.iter().filter(|n| bench.progress.of(n).passed).count();
        let bar = ProgressBar::new(passed as f32 / names.len().max(1) as f32);
        let fill = if passed > 0 {
            theme::GOOD
        } else {
            theme::BACKDROP
        };
        ui.add(bar.desired_height(4.0).fill(fill));
        ui.label(theme::muted(format!("{passed} of {} pass", names.len())));
    }
    let field = TextEdit::singleline(&mut bench.panels.search).hint_text("Search  /");
    let field = ui.add(field.margin(vec2(8.0, 4.0)).desired_width(f32::INFINITY));
    if std::mem::take(&mut bench.panels.wants_search) {
        field.request_focus();
    }

    let (mut chosen, mut first) = (None, None);
    let query = bench.panels.search.to_lowercase();
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut positions = 0..;
        for chapter in &course.manifest.chapters {
            let listed: Vec<_> = (chapter.exercises.iter().zip(&mut positions))
                .filter(|(name, _)| matches(course, name, &query))
                .collect();
            if !listed.is_empty() {
                ui.add_space(8.0);
                ui.label(theme::muted(&chapter.title));
                ui.add_space(2.0);
            }
            for (name, position) in listed {
                first.get_or_insert(position);
                chosen = chosen.or(row(ui, bench, name).then_some(position));
            }
        }
        if first.is_none() {
            ui.add_space(8.0);
            ui.label(theme::muted("No exercise matches."));
        }
    });
    if field.lost_focus() && !query.is_empty() && ui.input(|i| i.key_pressed(Key::Enter)) {
        chosen = first;
    }
    if let Some(position) = chosen {
        bench.panels.search.clear();
        bench.go_to(position);
    }
}

/// Every word of the query must be in the name, the title or the chapter.
fn matches(course: &Course, name: &str, query: &str) -> bool {
    let described = || match course.exercise(name) {
        Ok(exercise) => format!("{name} {} {}", exercise.title, exercise.chapter).to_lowercase(),
        Err(_) => name.to_lowercase(),
    };
    (query.split_whitespace()).all(|word| described().contains(word))
}

/// Whether it was clicked.
fn row(ui: &mut Ui, bench: &mut Workbench, name: &str) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 23.0), Sense::CLICK);
    let is_open = bench.open.exercise.name == name;
    if is_open && !std::mem::replace(&mut bench.panels.page.is_listed, true) {
        ui.scroll_to_rect(rect.expand(24.0), None);
    }
    let painter = ui.painter();
    if is_open || response.hovered() {
        let fill = if is_open {
            theme::SELECTED
        } else {
            theme::CARD
        };
        painter.rect_filled(rect, 5.0, fill);
    }
    let standing = bench.progress.of(name);
    let at = |x: f32| rect.left_center() + vec2(x, 0.0);
    super::mark(painter, at(13.0), standing.passed, standing.points > 0.0);
    let color = if is_open { theme::BRIGHT } else { theme::TEXT };
    let font = FontId::proportional(13.5);
    painter.text(at(27.0), Align2::LEFT_CENTER, name, font, color);
    response.clicked() && !is_open
}
