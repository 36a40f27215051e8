//! `probe` without an expression: the source, with every line's values at one pixel.

use std::sync::Arc;

use anyhow::Result;
use serde_json::{Value, json};

use crate::course::Exercise;
use crate::explain::{PixelValues, Shown};
use crate::grade::{Clues, FrameSpec};
use crate::shader::{SourceFile, Submission};
use crate::verdict::{Failure, WorkResult, printable};
use crate::worker::{Job, Sanitize, Worker};

/// Values start at this column, or after a longer line.
const COLUMN: usize = 64;

/// What marking knows of work that draws. The playground has no marks.
pub(super) fn clues(
    worker: &mut Worker,
    exercise: &Arc<Exercise>,
    work: &Submission,
) -> WorkResult<Option<Clues>> {
    if exercise.is_playground() {
        let spec = FrameSpec {
            setup: exercise.setup(0, 0).first_frame(),
            size: [32; 2],
        };
        return worker.trial(exercise, work, spec).map(|_| None);
    }
    let marked = worker.mark(&Job {
        sanitize: Sanitize::Never,
        ..Job::for_debugging(exercise, work.clone())
    })?;
    let (outcome, findings) = (marked.verdict.outcome, marked.verdict.findings);
    if outcome.drew() {
        Ok(marked.clues)
    } else {
        Err(Failure { outcome, findings }.into())
    }
}

/// Each of the student's files once, in its main run or in that of the pass of this index.
pub(super) fn listing(values: &PixelValues, work: &Submission, pass: Option<usize>) -> String {
    let mut files: Vec<&SourceFile> = Vec::new();
    for file in work.files() {
        files.extend(Some(file).filter(|_| files.iter().all(|other| other.name != file.name)));
    }
    let mut rows = Vec::new();
    for file in files {
        let asked = values
            .runs_of(&file.name)
            .into_iter()
            .find(|run| Some(values.runs[*run].pass) == pass);
        let Some(run) = asked.or(values.main_run_of(&file.name).filter(|_| pass.is_none())) else {
            continue;
        };
        rows.push(
            format!("\n{} {}", file.name, values.label(run, &file.name))
                .trim_end()
                .to_owned(),
        );
        for (number, text) in (1..).zip(file.text().lines()) {
            let line = values.runs[run]
                .lines
                .iter()
                .position(|line| line.file == file.name && line.line == number);
            let shown = line.map(|line| values.shown(run, line, None));
            let mark = match &shown {
                Some(None) => '-',
                Some(Some(shown)) if shown.iter().any(|value| value.expected.is_some()) => '!',
                _ => ' ',
            };
            let told: Vec<_> = shown
                .into_iter()
                .flatten()
                .flatten()
                .map(|shown| with_visits(&shown))
                .collect();
            let text = text.replace('\t', "    ");
            let row = if told.is_empty() {
                text
            } else {
                format!("{text:COLUMN$}  | {}", told.join("; "))
            };
            rows.push(format!("{mark}{number:4}  {row}").trim_end().to_owned());
        }
    }
    rows.push(String::new());
    let has_skipped = rows.iter().any(|row| row.starts_with('-'));
    rows.extend(has_skipped.then(|| "The lines marked - did not run.".to_owned()));
    rows.extend((values.runs.is_empty()).then(|| "Nothing is drawn at that pixel.".to_owned()));
    rows.extend(first_wrong(values).map(|(file, line, shown)| {
        format!("! is the first value that goes wrong, at {file}:{line}: {shown}")
    }));
    rows.extend(values.is_missed.then(|| {
        "Your shaders draw nothing at that pixel; this is the triangle that belongs there."
            .to_owned()
    }));
    printable(rows.join("\n").trim_end())
}

fn with_visits(shown: &Shown) -> String {
    match shown.series.times.len() {
        _ if shown.expected.is_some() => shown.to_string(),
        1 => shown.to_string(),
        visits => format!("{shown} (last of {visits})"),
    }
}

fn first_wrong(values: &PixelValues) -> Option<(&str, u32, Shown<'_>)> {
    let (wrong, line) = values.first_wrong.as_ref().zip(values.wrong_line())?;
    let shown = values
        .shown(wrong.run, wrong.line, None)?
        .into_iter()
        .find(|shown| shown.expected.is_some())?;
    Some((&line.file, line.line, shown))
}

/// `rows` is the most iterations of one value to list.
pub(super) fn json(
    values: &PixelValues,
    spec: &FrameSpec,
    pixel: [u32; 2],
    rows: usize,
) -> Result<String> {
    let mut runs = Vec::new();
    for run in &values.runs {
        let mut lines: Vec<_> = run.lines.iter().collect();
        lines.sort_by_key(|line| (&line.file, line.line));
        let lines = lines.into_iter().map(|line| {
            let values = line.values.iter().filter(|series| !series.times.is_empty()).map(|series| {
                let visits = series.times.len();
                let iterations: Vec<_> = (0..visits.min(rows)).map(|visit| series.at(visit)).collect();
                json!({"name": series.name, "type": series.ty, "value": series.at(visits - 1), "visits": visits, "iterations": iterations})
            });
            json!({"file": line.file, "line": line.line, "ran": !line.times.is_empty(), "values": Value::from_iter(values)})
        });
        runs.push(json!({"pass": run.pass + 1, "stage": run.stage, "invocation": run.invocation, "lines": Value::from_iter(lines)}));
    }
    let wrong = first_wrong(values).map(|(file, line, shown)| json!({"file": file, "line": line, "name": shown.series.name, "value": shown.value, "expected": shown.expected}));
    Ok(serde_json::to_string_pretty(
        &json!({"view": spec.setup.view, "size": spec.size, "pixel": pixel, "first_wrong": wrong, "runs": runs}),
    )?)
}
