//! The marks of a class as plain data, from which every file and page is written.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::intake::Student;
use crate::verdict::{Kind, Outcome, Verdict, round_points};

/// The note on late work, which has a flag of its own.
pub const LATE: &str = "this work was handed in late";

pub struct Report {
    pub title: String,
    pub seed: u64,
    pub renderer: String,
    pub exercises: Vec<Column>,
    pub sheets: Vec<StudentMarks>,
    /// Doubts that concern no one student.
    pub notes: Vec<String>,
}

/// A graded exercise.
#[derive(Clone, Serialize)]
pub struct Column {
    pub name: String,
    pub title: String,
    pub max_points: f64,
}

/// One student's marks, in the order of the report's exercises.
pub struct StudentMarks {
    pub student: Student,
    /// From the output folder.
    pub page: String,
    pub marks: Vec<Mark>,
}

/// With its student, one entry of results.json.
#[derive(Clone, Serialize)]
pub struct Mark {
    /// `points` is the final mark, after any penalty or override.
    #[serde(flatten)]
    pub verdict: Verdict,
    /// What the work earned.
    pub graded_points: f64,
    pub late: bool,
    /// Why `points` differs from `graded_points`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjustment: Option<String>,
    pub comments: Vec<String>,
    /// What can be seen in a wrong picture for which no mistake is named and no line searched.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub appearance: Option<String>,
    /// Shared by everybody whose pictures are wrong in the same way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// Changes when any of `all_files` does.
    pub work: String,
    /// The student's own override was written for other work.
    pub outdated: bool,
    /// The teacher accepted or set the mark.
    pub reviewed: bool,
    #[serde(flatten)]
    pub basis: Basis,
    /// The hashes of the files of every choice, graded or not.
    #[serde(skip)]
    pub all_files: BTreeSet<String>,
    /// The cache's ids for the most wrong view: theirs, then the reference and the difference.
    #[serde(skip)]
    pub pictures: Vec<String>,
    /// Where the cache holds the pictures and the source. None where nothing was handed in.
    #[serde(skip)]
    pub key: Option<String>,
    /// What grading took, when it was done.
    #[serde(skip)]
    pub seconds: f64,
}

/// With the seed and the renderer, all that a mark depends on.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Basis {
    pub version: String,
    pub exercise_hash: String,
    pub files: Vec<FileRead>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileRead {
    pub name: String,
    pub blake3: String,
}

impl Report {
    pub fn max_points(&self) -> f64 {
        round_points(
            self.exercises
                .iter()
                .map(|exercise| exercise.max_points)
                .sum(),
        )
    }

    pub fn marks(&self) -> impl Iterator<Item = (&Student, &Mark)> {
        (self.sheets.iter()).flat_map(|sheet| sheet.marks.iter().map(|mark| (&sheet.student, mark)))
    }
}

impl StudentMarks {
    pub fn points(&self) -> f64 {
        round_points(self.marks.iter().map(|mark| mark.verdict.points).sum())
    }

    /// What the teacher may want to look at, in a word or two each.
    pub fn flags(&self) -> Vec<&'static str> {
        type Rule = (&'static str, fn(&Mark) -> bool);
        let rules: [Rule; 6] = [
            ("late", |mark| mark.late),
            ("review", |mark| mark.verdict.review),
            ("outdated", |mark| mark.outdated),
            ("unverified", |mark| mark.verdict.unverified),
            ("adjusted", |mark| mark.adjustment.is_some()),
            ("intake", |mark| {
                mark.intake_notes().any(|note| note != LATE)
            }),
        ];
        let raised = rules
            .into_iter()
            .filter(|(_, rule)| self.marks.iter().any(rule));
        raised.map(|(flag, _)| flag).collect()
    }

    /// The marks and their reasons as plain text.
    pub fn feedback(&self) -> String {
        let marks: Vec<_> = self.marks.iter().map(Mark::feedback).collect();
        marks.join("\n")
    }
}

impl Mark {
    pub fn intake_notes(&self) -> impl Iterator<Item = &str> {
        let findings = self.verdict.findings.iter();
        findings
            .filter(|f| f.kind == Kind::Intake)
            .map(|f| f.message.as_str())
    }

    pub fn feedback(&self) -> String {
        let Verdict {
            exercise,
            points,
            max_points,
            ..
        } = &self.verdict;
        let outcome = self.verdict.outcome.name();
        let mut lines = vec![format!("{exercise}: {points} of {max_points} ({outcome})")];
        lines.extend(self.adjustment.clone());
        lines.extend(self.comments.iter().cloned());
        let wrong = self.verdict.parts.iter().filter(|part| !part.passed);
        let wrong: Vec<_> = wrong.map(|part| part.name.as_str()).collect();
        if self.verdict.outcome == Outcome::Fail {
            lines.push(format!(
                "Views that differ from the reference: {}",
                wrong.join(", ")
            ));
        }
        lines.extend(
            self.verdict
                .steps
                .iter()
                .filter(|_| !self.verdict.passed())
                .map(ToString::to_string),
        );
        lines.extend(self.verdict.constants.iter().map(ToString::to_string));
        lines.extend(self.appearance.clone());
        lines.extend(self.verdict.findings.iter().map(ToString::to_string));
        lines.join("\n")
    }
}
