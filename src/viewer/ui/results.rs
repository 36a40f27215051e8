//! The verdict by part, and the findings with their source lines.

use std::time::Duration;

use egui::{Align, Button, Color32, Label, Layout, RichText, ScrollArea, Ui, vec2};

use super::{highlight, markdown, theme};
use crate::course::Wiring;
use crate::shader::Submission;
use crate::verdict::{Finding, Kind, Outcome, Part, count, printable};
use crate::viewer::Work;
use crate::viewer::keys::Command;
use crate::viewer::open_exercise::{OpenExercise, Status};
use crate::viewer::workbench::Workbench;

const MOST_FINDINGS: usize = 20;

pub fn show(ui: &mut Ui, bench: &mut Workbench) {
    ui.take_available_space();
    ui.horizontal(|ui| summary(ui, &bench.open));
    ScrollArea::vertical()
        .auto_shrink(false)
        .min_scrolled_height(0.0)
        .show(ui, |ui| {
            if !bench.open.is_playground() {
                ui.horizontal_wrapped(|ui| parts(ui, bench));
            }
            let open = &bench.open;
            if let Some((verdict, _)) = open
                .verdict
                .as_ref()
                .filter(|(verdict, _)| !verdict.passed())
            {
                ui.horizontal_wrapped(|ui| super::checklist::show(ui, &verdict.steps));
            }
            if let Some((verdict, _)) = open
                .verdict
                .as_ref()
                .filter(|(verdict, _)| !verdict.constants.is_empty())
            {
                let constants: Vec<_> = verdict.constants.iter().map(ToString::to_string).collect();
                ui.label(theme::muted(printable(&constants.join("; "))).size(theme::SMALL_SIZE));
            }
            let (findings, submission) = open.findings();
            let mut chosen = None;
            for finding in findings.iter().take(MOST_FINDINGS) {
                let file = finding
                    .file
                    .clone()
                    .filter(|name| submission.file(name).is_some());
                if card(
                    ui,
                    finding,
                    submission,
                    color_of(open, finding),
                    file.is_some(),
                ) {
                    chosen = file.map(|file| (file, finding.line.unwrap_or(1)));
                }
            }
            if findings.len() > MOST_FINDINGS {
                let more = count(findings.len() - MOST_FINDINGS, "more finding");
                ui.label(theme::muted(format!("and {more}")));
            }
            if let Some(advice) = advice(bench, ui.ctx().text_edit_focused()) {
                ui.label(markdown::with_code(&advice, theme::MUTED));
            }
            if let Some((file, line)) = chosen {
                bench.show_line(&file, line);
            }
        });
}

pub fn headline(outcome: Outcome) -> (&'static str, Color32) {
    match outcome {
        Outcome::Pass => ("Passes", theme::GOOD),
        Outcome::Fail => ("Not yet", theme::WARNING),
        Outcome::CompileError => ("Does not compile", theme::BAD),
        Outcome::Timeout => ("Does not finish", theme::BAD),
        Outcome::Crash => ("Could not be run", theme::BAD),
        Outcome::Missing => ("Cannot be read", theme::BAD),
    }
}

fn summary(ui: &mut Ui, open: &OpenExercise) {
    let doing = match open.status {
        Status::Compiling => Some("Compiling…"),
        Status::Drawing | Status::Marking => Some("Checking…"),
        Status::Done => None,
    };
    match (doing, &open.verdict) {
        (Some(doing), _) => _ = ui.label(theme::strong(doing).color(theme::MUTED)),
        (None, Some((verdict, _))) => {
            let (text, color) = headline(verdict.outcome);
            ui.label(theme::strong(text).color(color));
            if !open.is_playground() {
                ui.label(format!(
                    "{} of {} points",
                    verdict.points, verdict.max_points
                ));
            }
        }
        (None, None) => _ = ui.label(theme::strong("Compiles").color(theme::GOOD)),
    }
    let time = |label: &str, time: Option<Duration>| {
        let milliseconds = time?.as_secs_f64() * 1e3;
        let decimals = if milliseconds < 10.0 { 2 } else { 0 };
        Some(format!("{label} {milliseconds:.decimals$} ms"))
    };
    let times = (open.timing.iter()).flat_map(|timing| {
        [
            time("mine", timing.mine),
            time("reference", timing.reference),
        ]
    });
    let times = times.flatten().collect::<Vec<_>>().join(", ");
    if !times.is_empty() && ui.available_width() > 120.0 {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let side = open.exercise.size;
            ui.add(Label::new(theme::muted(format!("GPU time: {times}"))).truncate())
                .on_hover_text(format!(
                    "For one frame of this graded view, at {side}x{side}"
                ));
        });
    }
}

/// Each is a button that goes to its view.
fn parts(ui: &mut Ui, bench: &mut Workbench) {
    ui.spacing_mut().item_spacing.x = 4.0;
    let exercise = bench.open.exercise.clone();
    for (index, view) in exercise.views.iter().enumerate() {
        let verdict = bench.open.verdict.as_ref();
        let part = verdict.and_then(|(verdict, _)| verdict.parts.get(index));
        let points = part.map_or("–".to_owned(), |part| part.points.to_string());
        let text = format!("     {}  {points}/{}", view.name, view.points);
        let is_shown = bench.open.view_settings.graded.view == view.name;
        let button = ui.add(Button::new(text).selected(is_shown));
        let (passed, begun) = part.map_or((false, false), |p| (p.passed, p.points > 0.0));
        let at = button.rect.left_center() + vec2(14.0, 0.0);
        super::mark(ui.painter(), at, passed, begun);
        let state = part.and_then(Part::state).unwrap_or_default();
        if (button.on_hover_text(format!("View {} {state}", index + 1))).clicked() {
            bench.obey(Command::View(index));
        }
    }
}

pub fn color_of(open: &OpenExercise, finding: &Finding) -> Color32 {
    match finding.kind {
        Kind::Compile | Kind::EndlessLoop | Kind::Nan => theme::BAD,
        _ if open.outcome().is_none_or(Outcome::drew) => theme::WARNING,
        _ => theme::BAD,
    }
}

/// Whether its place was clicked, which only one that `opens` can be.
fn card(ui: &mut Ui, finding: &Finding, work: &Submission, color: Color32, opens: bool) -> bool {
    let mut clicked = false;
    theme::card().show(ui, |ui| {
        ui.take_available_width();
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.spacing_mut().interact_size.y = 0.0;
        ui.horizontal(|ui| {
            let kind = finding.kind.name().replace('-', " ");
            let kind = (finding.mistake.as_ref()).map_or(kind.clone(), |m| format!("{kind}: {m}"));
            ui.label(
                RichText::new(kind)
                    .font(theme::bold(theme::SMALL_SIZE))
                    .color(color),
            );
            match place(finding).map(theme::muted) {
                Some(place) if opens => {
                    let link = ui.link(place.color(theme::ACCENT));
                    clicked = link.on_hover_text("Show this line").clicked();
                }
                Some(place) => _ = ui.label(place),
                None => {}
            }
        });
        ui.label(markdown::with_code(
            &printable(&finding.message),
            theme::TEXT,
        ));
        if let Some((number, text)) = work.line_of(finding) {
            let line = highlight::line(number, &text, finding.column.map(|column| (column, color)));
            ui.add(Label::new(line).wrap());
        }
        if let Some(help) = &finding.help {
            ui.label(markdown::with_code(&printable(help), theme::MUTED));
        }
    });
    clicked
}

pub fn place(finding: &Finding) -> Option<String> {
    let file = printable(finding.file.as_ref()?);
    Some((finding.line).map_or(file.clone(), |line| format!("{file}:{line}")))
}

/// What to do next, where the findings do not say.
fn advice(bench: &Workbench, is_typing: bool) -> Option<String> {
    let open = &bench.open;
    Some(match (&open.work, open.status, open.outcome()) {
        (Work::Given { label, .. }, ..) if bench.launch.workspace.is_none() => format!(
            "This is {label}. To write your own, make a workspace with `shadergym init DIR`, \
             and run `shadergym` in it."
        ),
        (Work::Given { label, .. }, ..) => format!("This is {label}, not your work."),
        (_, Status::Done, Some(Outcome::Pass)) if is_typing => {
            "Every view matches. Esc and then Space go to the next exercise.".to_owned()
        }
        (_, Status::Done, Some(Outcome::Pass)) => {
            "Every view matches. Space goes to the next exercise.".to_owned()
        }
        (_, Status::Done, None)
            if open
                .exercise
                .wiring
                .as_ref()
                .is_some_and(Wiring::reads_keyboard) =>
        {
            "The keys go to this shader. F4 pauses it, and F5 starts it again.".to_owned()
        }
        (work, Status::Done, None | Some(Outcome::Fail)) => {
            let names = work.paths().iter().filter_map(|path| path.file_name());
            let names: Vec<_> = names.map(|name| format!("`{}`", name.display())).collect();
            format!(
                "Edit {} and save: here with C, or in your own editor with O.",
                names.join(" and ")
            )
        }
        _ => return None,
    })
}
