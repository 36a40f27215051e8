//! Lists the marks that moved since the last run, each with its cause.

use serde::Serialize;

use super::earlier::{Earlier, EarlierMark};
use super::report::{Mark, Report};

#[derive(Serialize)]
pub struct Change {
    pub student: String,
    pub exercise: String,
    pub before: Option<f64>,
    pub after: Option<f64>,
    pub cause: &'static str,
}

pub fn since(mut earlier: Earlier, report: &Report) -> Vec<Change> {
    let mut changes = Vec::new();
    for (student, mark) in report.marks() {
        let key = (student.id.clone(), mark.verdict.exercise.clone());
        let (before, after) = (earlier.remove(&key), mark.verdict.points);
        let (student, exercise) = key;
        let cause = match &before {
            None => "new",
            Some(before) if before.points != after => cause(before, mark),
            Some(_) => continue,
        };
        let (before, after) = (before.map(|mark| mark.points), Some(after));
        changes.push(Change {
            student,
            exercise,
            before,
            after,
            cause,
        });
    }
    changes.extend(earlier.into_values().map(|mark| Change {
        student: mark.student,
        exercise: mark.exercise,
        before: Some(mark.points),
        after: None,
        cause: "no longer graded",
    }));
    changes
}

fn cause(before: &EarlierMark, mark: &Mark) -> &'static str {
    match () {
        _ if before.graded_points == mark.graded_points => "an override or lateness",
        _ if before.basis.files != mark.basis.files => "the files changed",
        _ if before.basis.version != mark.basis.version => "another version of shadergym",
        _ if before.basis.exercise_hash != mark.basis.exercise_hash => "the exercise changed",
        _ if before.seed != mark.verdict.seed => "another seed",
        _ if before.renderer != mark.verdict.renderer => "another driver",
        _ => "graded again",
    }
}
