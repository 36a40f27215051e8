//! Writes marks and feedback into a gradebook's rows, around what the teacher has put there.

use std::collections::{BTreeMap, BTreeSet};

use super::{Gradebook, Person, Target, moodle};
use crate::classroom::export::spreadsheet::number;
use crate::classroom::intake::folded;
use crate::classroom::report::{Mark, Report, StudentMarks};
use crate::files::hash;
use crate::verdict::{Outcome, listed, round_points};

/// What the teacher should know about a row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Remark {
    Excused,
    KeptMark,
    ReplacedMark,
    KeptFeedback,
}

impl Remark {
    fn text(self) -> &'static str {
        match self {
            Remark::Excused => {
                "keeps what is no number, such as EX for excused, in place of the marks of"
            }
            Remark::KeptMark => "keeps the marks that were there for those with nothing to grade:",
            Remark::ReplacedMark => "replaces other marks that were there for",
            Remark::KeptFeedback => "keeps the feedback that was there, and adds none, for",
        }
    }
}

impl Gradebook {
    /// `ours` holds the hashes of the feedback that earlier runs wrote, and gains this run's.
    pub fn fill(mut self, report: &mut Report, ours: &mut BTreeSet<String>) -> Vec<u8> {
        let students: Vec<_> = report.sheets.iter().map(|sheet| &sheet.student).collect();
        let mut notes = Vec::new();
        let mut remarks: BTreeMap<Remark, Vec<String>> = BTreeMap::new();
        for (sheet, people) in report.sheets.iter().zip(self.place(&students, &mut notes)) {
            for person in people {
                for remark in self.enter(person, sheet, ours) {
                    remarks
                        .entry(remark)
                        .or_default()
                        .push(self.layout.people[person].name.clone());
                }
            }
        }
        for (remark, names) in remarks {
            notes.push(format!(
                "{} {} {}",
                self.file_name(),
                remark.text(),
                listed(&names)
            ));
        }
        report.notes.extend(notes);
        self.table.bytes()
    }

    fn enter(
        &mut self,
        person: usize,
        sheet: &StudentMarks,
        ours: &mut BTreeSet<String>,
    ) -> BTreeSet<Remark> {
        let Person { row, .. } = self.layout.people[person];
        let (mut remarks, mut is_marked) = (BTreeSet::new(), false);
        for &Target {
            column,
            exercise,
            out_of,
        } in &self.layout.targets
        {
            let marks = exercise.map_or(&sheet.marks[..], |index| &sheet.marks[index..=index]);
            let sum = |part: fn(&Mark) -> f64| round_points(marks.iter().map(part).sum());
            let scale = out_of.map_or(1.0, |out_of| out_of / sum(|mark| mark.verdict.max_points));
            let points = round_points(sum(|mark| mark.verdict.points) * scale);
            let is_absent =
                |mark: &Mark| mark.verdict.outcome == Outcome::Missing && mark.adjustment.is_none();
            let there = self.table.rows[row][column].trim();
            let has_mark = there.contains(|c: char| c.is_ascii_digit());
            if there.contains(char::is_alphabetic) {
                remarks.insert(Remark::Excused);
            } else if number(there) == Some(points) {
                is_marked = true;
            } else if has_mark && marks.iter().all(is_absent) {
                remarks.insert(Remark::KeptMark);
            } else {
                remarks.extend(has_mark.then_some(Remark::ReplacedMark));
                let decimal = if self.layout.decimal_comma { "," } else { "." };
                self.table
                    .set(row, column, &format!("{points:.2}").replace('.', decimal));
                is_marked = true;
            }
        }
        if let Some(column) = self.layout.feedback.filter(|_| is_marked) {
            let there = self.table.rows[row][column].trim();
            if there.is_empty() || ours.contains(&feedback_hash(there)) {
                let feedback = moodle::feedback(sheet);
                ours.insert(feedback_hash(&feedback));
                self.table.set(row, column, &feedback);
            } else {
                remarks.insert(Remark::KeptFeedback);
            }
        }
        remarks
    }
}

/// Of its words alone, since Moodle tidies the HTML that it stores.
fn feedback_hash(html: &str) -> String {
    let without = |text: &str, open: char, close: char| -> String {
        let parts = text.split(open).enumerate();
        parts
            .map(|(index, part)| {
                part.split_once(close)
                    .filter(|_| index > 0)
                    .map_or(part, |(_, rest)| rest)
            })
            .collect()
    };
    hash(folded(&without(&without(html, '<', '>'), '&', ';')).as_bytes())[..16].to_owned()
}
