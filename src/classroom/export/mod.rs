//! The report in the formats that scripts, spreadsheets and teaching systems read.

pub mod autograder;
mod gradebook;
pub mod gradescope;
mod spreadsheet;

use anyhow::Result;
use serde::Serialize;

use super::changes::Change;
use super::intake::Student;
use super::report::{Mark, Report, StudentMarks};

pub use gradebook::{Gradebook, GradebookOption};

/// One mark to a line, so that two runs can be compared with `diff`.
pub fn results(report: &Report) -> Result<Vec<u8>> {
    #[derive(Serialize)]
    struct Entry<'a> {
        #[serde(flatten)]
        student: &'a Student,
        #[serde(flatten)]
        mark: &'a Mark,
        page: &'a str,
    }
    let mut out = b"[".to_vec();
    let marks = report
        .sheets
        .iter()
        .flat_map(|sheet| sheet.marks.iter().map(move |mark| (sheet, mark)));
    for (index, (StudentMarks { student, page, .. }, mark)) in marks.enumerate() {
        out.extend(if index == 0 { "\n" } else { ",\n" }.bytes());
        serde_json::to_writer(
            &mut out,
            &Entry {
                student,
                mark,
                page,
            },
        )?;
    }
    out.extend(b"\n]\n");
    Ok(out)
}

pub fn grades(report: &Report) -> Result<Vec<u8>> {
    let exercises = report
        .exercises
        .iter()
        .map(|exercise| exercise.name.as_str());
    let header = ["student", "name"].into_iter().chain(exercises);
    let header = header.chain([
        "total",
        "max_points",
        "verdicts",
        "flags",
        "comments",
        "page",
    ]);
    let mut rows = vec![header.map(str::to_owned).collect()];
    for sheet in &report.sheets {
        let marks = || sheet.marks.iter();
        let verdicts: Vec<_> = marks().map(|mark| mark.verdict.outcome.name()).collect();
        let comments: Vec<_> = marks().flat_map(|mark| mark.comments.clone()).collect();
        let mut row = vec![sheet.student.id.clone(), sheet.student.name.clone()];
        row.extend(marks().map(|mark| mark.verdict.points.to_string()));
        row.extend([sheet.points(), report.max_points()].map(|points| points.to_string()));
        row.extend([
            verdicts.join(" "),
            sheet.flags().join(" "),
            comments.join(" "),
            sheet.page.clone(),
        ]);
        rows.push(row);
    }
    spreadsheet::write(&rows)
}

pub fn changes(changes: &[Change]) -> Result<Vec<u8>> {
    let header = ["student", "exercise", "before", "after", "cause"];
    let number = |points: Option<f64>| points.map(|p| p.to_string()).unwrap_or_default();
    let row = |change: &Change| {
        let Change {
            student,
            exercise,
            before,
            after,
            cause,
        } = change;
        vec![
            student.clone(),
            exercise.clone(),
            number(*before),
            number(*after),
            cause.to_string(),
        ]
    };
    let header = header.map(str::to_owned).to_vec();
    let rows: Vec<_> = [header]
        .into_iter()
        .chain(changes.iter().map(row))
        .collect();
    spreadsheet::write(&rows)
}
