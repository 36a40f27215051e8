//! The Code tab: the student's files to edit, with their findings and the pinned pixel's values.

mod iterations;
mod notes;
mod text;

use std::path::Path;

use egui::{Align, Button, Layout, Panel, Ui};

use super::{markdown, theme};
use crate::explain::{Moment, PixelValues};
use crate::verdict::{Outcome, printable};
use crate::viewer::keys::Command;
use crate::viewer::workbench::Workbench;

/// What the tab shows.
#[derive(Default)]
pub struct Choice {
    pub file: String,
    /// The next values bring up their first wrong one.
    pub goes_to_fault: bool,
    /// Indices into the values' runs, and into that one's loops.
    run: Option<usize>,
    of_loop: Option<usize>,
    /// Without one, each line has its last values.
    iteration: Option<usize>,
    /// The line and the name of the value that is plotted.
    plotted: Option<(u32, String)>,
    /// To scroll to.
    line: Option<u32>,
}

impl Choice {
    pub fn go_to(&mut self, file: &str, line: u32) {
        (self.file, self.line) = (file.to_owned(), Some(line));
    }

    /// Takes in new values. A save while typing moves nothing.
    pub fn follow(&mut self, values: &PixelValues) {
        let (wrong, goes) = (values.first_wrong.as_ref(), self.goes_to_fault);
        let Some(((wrong, line), time)) = wrong
            .zip(values.wrong_line())
            .zip(values.wrong_time())
            .filter(|_| goes)
        else {
            return;
        };
        self.go_to(&line.file, line.line);
        let holds = |[first, last]: &[u32; 2]| (*first..=*last).contains(&time);
        let loops = values.runs[wrong.run].loops.iter().enumerate();
        let innermost = loops
            .filter_map(|(number, of)| {
                Some((
                    number,
                    of.iterations.iter().position(holds)?,
                    of.iterations.len(),
                ))
            })
            .max_by_key(|(.., count)| *count);
        (self.run, self.goes_to_fault) = (Some(wrong.run), false);
        (self.of_loop, self.iteration) = innermost
            .map(|(number, iteration, _)| (number, iteration))
            .unzip();
    }

    fn run_in(&self, values: &PixelValues) -> Option<usize> {
        self.run
            .filter(|run| values.runs_of(&self.file).contains(run))
            .or(values.main_run_of(&self.file))
    }

    fn moment<'a>(&self, values: &'a PixelValues, run: usize) -> Option<Moment<'a>> {
        let of = values.runs[run].loops.get(self.of_loop?)?;
        Some((of, self.iteration?.min(of.iterations.len() - 1)))
    }
}

pub fn show(ui: &mut Ui, bench: &mut Workbench) {
    let debugged = bench
        .open
        .debugging
        .values()
        .filter(|_| bench.panels.page.pin.is_some());
    let debugged = debugged.map(|(values, work)| (values.clone(), work.clone()));
    let values = debugged.as_ref().map(|(values, _)| &**values);
    file_tabs(ui, bench, values);
    let name = bench.panels.page.code.file.clone();
    let path = bench.open_document(&name);
    path.iter().for_each(|path| conflict(ui, bench, path));
    ui.horizontal(|ui| pixel(ui, bench, values));

    let choice = &mut bench.panels.page.code;
    let run = values.and_then(|values| Some((values, choice.run_in(values)?)));
    if let Some((values, run)) = run.filter(|(values, run)| !values.runs[*run].loops.is_empty()) {
        let panel = Panel::bottom("iterations")
            .frame(theme::panel(0, 6))
            .resizable(false)
            .exact_size(iterations::HEIGHT);
        panel.show(ui, |ui| iterations::show(ui, choice, values, run));
    }
    let given = values.and_then(|values| values.given.iter().find(|file| file.name == name));
    let mut fixed = bench
        .open
        .latest
        .submission
        .file(&name)
        .or(given)
        .map(|file| file.text())
        .unwrap_or_default();
    let current = path
        .as_ref()
        .map_or(&fixed, |path| &bench.documents[path].text);
    let mut notes = notes::Notes::new(current);
    if let Some(((values, run), (_, work))) = run.zip(debugged.as_ref()) {
        let source = work
            .file(&name)
            .or(given)
            .map(|file| file.text())
            .unwrap_or_default();
        notes.add_values(
            &name,
            &source,
            (values, run),
            choice.moment(values, run),
            bench.open.exercise.srgb,
        );
    }
    notes.add_findings(&name, &bench.open);
    let (notes, line) = (notes.lines, choice.line.take());
    let Some(document) = path.and_then(|path| bench.documents.get_mut(&path)) else {
        text::show(
            ui,
            egui::Id::unique(("fixed", &name)),
            &mut fixed,
            false,
            &notes,
            line,
        );
        return;
    };
    if text::show(
        ui,
        egui::Id::unique(&document.path),
        &mut document.text,
        true,
        &notes,
        line,
    ) {
        choice.goes_to_fault = false;
        if let Err(error) = document.keep_draft() {
            bench.say(Err(error.context("your changes are only in this window")));
        }
    }
}

fn file_tabs(ui: &mut Ui, bench: &mut Workbench, values: Option<&PixelValues>) {
    let own = bench.open.file_names();
    let given: Vec<_> = values
        .iter()
        .flat_map(|values| &values.given)
        .map(|file| file.name.clone())
        .collect();
    if !own.contains(&bench.panels.page.code.file) && !given.contains(&bench.panels.page.code.file)
    {
        let (file, line) = bench
            .open
            .place_to_edit()
            .filter(|(file, _)| own.contains(file))
            .unwrap_or((own.last().cloned().unwrap_or_default(), 1));
        bench.panels.page.code.go_to(&file, line);
    }
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = [3.0, 3.0].into();
        let mut has_unsaved = false;
        for name in own.iter().chain(&given) {
            let is_unsaved = bench
                .open_document(name)
                .is_some_and(|path| bench.documents[&path].is_unsaved());
            let label = match () {
                _ if given.contains(name) => format!("{} (given)", crate::shader::base_name(name)),
                _ if is_unsaved => format!("{name} •"),
                _ => name.clone(),
            };
            has_unsaved |= is_unsaved;
            if ui
                .add(Button::new(printable(&label)).selected(bench.panels.page.code.file == *name))
                .clicked()
            {
                bench.panels.page.code.file.clone_from(name);
            }
        }
        if has_unsaved
            && ui
                .button("Save")
                .on_hover_text(ui.ctx().format_shortcut(&super::SAVE))
                .clicked()
        {
            bench.save();
        }
    });
}

fn conflict(ui: &mut Ui, bench: &mut Workbench, path: &Path) {
    let Some(document) = bench
        .documents
        .get_mut(path)
        .filter(|document| document.conflict.is_some())
    else {
        return;
    };
    let mut resolved = None;
    theme::card().stroke((1.0, theme::WARNING)).show(ui, |ui| {
        ui.take_available_width();
        ui.label("Another editor has saved this file, and you have unsaved changes here. The text that you do not keep goes to a backup.");
        ui.horizontal(|ui| {
            for (label, keeps_mine) in [("Keep this text", true), ("Load the saved file", false)] {
                if ui.button(label).clicked() {
                    resolved = Some(document.resolve(keeps_mine));
                }
            }
        });
    });
    resolved.into_iter().for_each(|backup| {
        bench.say(backup.map(|backup| format!("The other text is kept in {}", backup.display())))
    });
}

/// Which pixel the values are of, and which of the file's runs.
fn pixel(ui: &mut Ui, bench: &mut Workbench, values: Option<&PixelValues>) {
    ui.spacing_mut().item_spacing.x = 3.0;
    let fails = bench.open.outcome() == Some(Outcome::Fail);
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        if fails && ui.button("Go to the fault").on_hover_text("G").clicked() {
            bench.obey(Command::GoToFault);
        }
        let choice = &mut bench.panels.page.code;
        if let Some(values) = values {
            let (runs, chosen) = (values.runs_of(&choice.file), choice.run_in(values));
            for &run in runs.iter().rev().filter(|_| runs.len() > 1) {
                if ui
                    .add(Button::selectable(
                        chosen == Some(run),
                        values.label(run, &choice.file),
                    ))
                    .clicked()
                {
                    choice.run = Some(run);
                }
            }
        }
        let answer = bench
            .open
            .debugging
            .answer
            .as_ref()
            .filter(|_| bench.panels.page.pin.is_some());
        let told = match answer.map(|answer| (answer.asked.pixel, &answer.values)) {
            Some((_, Err(why))) => why.clone(),
            Some((Some([x, y]), Ok(values))) if values.runs.is_empty() => {
                format!("Nothing is drawn at pixel {x}, {y}.")
            }
            Some((Some([x, y]), Ok(values))) if values.is_missed => {
                format!("The triangle that belongs at {x}, {y}")
            }
            Some((Some([x, y]), _)) => format!("Values at pixel {x}, {y}"),
            _ if bench.panels.page.pin.is_some() => {
                "The values come once the scene is still.".to_owned()
            }
            _ => "Click the picture to see every line's values there.".to_owned(),
        };
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(
                egui::Label::new(markdown::with_code(&printable(&told), theme::MUTED)).truncate(),
            )
        });
    });
}
