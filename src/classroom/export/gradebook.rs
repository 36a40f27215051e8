//! Fills in the teacher's own export from Canvas or Moodle, and leaves its other cells alone.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::spreadsheet::{self, Row};
use super::{canvas, moodle};
use crate::classroom::intake::{Lms, Student, folded, listed};
use crate::classroom::report::{Column, Report, StudentMarks};
use crate::shader::text::decode;
use crate::verdict::round_points;

pub struct Gradebook {
    /// The header comes first.
    rows: Vec<Row>,
    delimiter: u8,
    layout: Layout,
}

/// Where things are in one export.
pub(super) struct Layout {
    pub lms: Lms,
    pub people: Vec<Person>,
    pub targets: Vec<Target>,
    pub feedback: Option<usize>,
    pub decimal_comma: bool,
}

pub(super) struct Person {
    pub row: usize,
    /// The id that the system's download carries.
    pub id: String,
    pub name: String,
    /// Logins, e-mail addresses and student numbers, by which a folder may be named.
    pub aliases: Vec<String>,
}

/// A column to fill.
pub(super) struct Target {
    pub column: usize,
    /// An index into the report's exercises, or None for their total.
    pub exercise: Option<usize>,
    /// Marks are scaled to this.
    pub out_of: Option<f64>,
}

impl Gradebook {
    pub fn read(path: &Path, column: Option<&str>, exercises: &[Column]) -> Result<Gradebook> {
        let bytes =
            std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        Gradebook::parse(&decode(&bytes), column, exercises)
            .with_context(|| format!("cannot fill in {}", path.display()))
    }

    fn parse(text: &str, column: Option<&str>, exercises: &[Column]) -> Result<Gradebook> {
        for delimiter in *b",;\t" {
            let mut rows = spreadsheet::read(text, delimiter)?;
            rows.retain(|row| row.iter().any(|cell| !cell.trim().is_empty()));
            let found = (canvas::header(&rows).map(|at| (Lms::Canvas, at)))
                .or_else(|| moodle::header(&rows).map(|at| (Lms::Moodle, at)));
            let Some((lms, header)) = found else { continue };
            rows.drain(..header);
            let width = rows[0].len();
            rows.iter_mut()
                .for_each(|row| row.resize(width.max(row.len()), String::new()));
            let layout = match lms {
                Lms::Canvas => canvas::layout(&rows, column, exercises)?,
                Lms::Moodle => moodle::layout(&rows, column)?,
            };
            return Ok(Gradebook {
                rows,
                delimiter,
                layout,
            });
        }
        bail!(
            "it is neither a Canvas gradebook (a CSV with the columns Student and ID) nor a \
             Moodle grading worksheet (a CSV whose first column is like `Participant 12`)"
        )
    }

    pub fn file_name(&self) -> &'static str {
        match self.layout.lms {
            Lms::Canvas => "canvas.csv",
            Lms::Moodle => "moodle.csv",
        }
    }

    /// Whoever is on one side only is named in the report's notes.
    pub fn fill(mut self, report: &mut Report) -> Result<Vec<u8>> {
        let (people, file) = (&self.layout.people, self.file_name());
        let index = self.index();
        let mut claims: BTreeMap<usize, Vec<&StudentMarks>> = BTreeMap::new();
        let mut unplaced = Vec::new();
        for sheet in &report.sheets {
            match index.get(&self.key(&sheet.student)).map(Vec::as_slice) {
                Some([person]) => claims.entry(*person).or_default().push(sheet),
                _ => unplaced.push(sheet.student.id.as_str()),
            }
        }
        let mut untouched = Vec::new();
        for (number, person) in people.iter().enumerate() {
            match &claims.remove(&number).unwrap_or_default()[..] {
                [sheet] => self.layout.enter(&mut self.rows[person.row], sheet, report),
                rivals => {
                    unplaced.extend(rivals.iter().map(|sheet| sheet.student.id.as_str()));
                    untouched.push(person.name.as_str());
                }
            }
        }
        let mut notes = Vec::new();
        if !unplaced.is_empty() {
            let names = unplaced.join("`, `");
            notes.push(format!(
                "{file} lacks these marks, which fit no one row: `{names}`"
            ));
        }
        if !untouched.is_empty() {
            let names = listed(&untouched);
            notes.push(format!(
                "{file} is unchanged for those without a hand-in: {names}"
            ));
        }
        if self
            .rows
            .iter()
            .flatten()
            .any(|cell| cell.contains('\u{fffd}'))
        {
            notes.push(format!(
                "{file} has lost some letters: save the gradebook as CSV UTF-8"
            ));
        }
        if self
            .layout
            .targets
            .iter()
            .any(|target| target.out_of.is_none())
        {
            notes.push(format!(
                "{file} has the marks unscaled, as it gives no Points Possible"
            ));
        }
        report.notes.extend(notes);
        spreadsheet::write(&self.rows, self.delimiter)
    }

    /// The people whom each key could mean.
    fn index(&self) -> BTreeMap<Key, Vec<usize>> {
        let mut index: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (number, person) in self.layout.people.iter().enumerate() {
            let turned = person
                .name
                .split_once(',')
                .map(|(last, first)| format!("{first}{last}"));
            let logins = person
                .aliases
                .iter()
                .filter_map(|alias| Some(alias.split_once('@')?.0));
            let names = [&person.id, &person.name]
                .into_iter()
                .chain(&person.aliases)
                .chain(&turned);
            let names = names.map(String::as_str).chain(logins).map(folded);
            let names = names.filter(|name| !name.is_empty()).map(Key::Name);
            for key in names.chain([Key::Id(person.id.clone())]) {
                let found = index.entry(key).or_default();
                if !found.contains(&number) {
                    found.push(number);
                }
            }
        }
        index
    }

    fn key(&self, student: &Student) -> Key {
        match &student.lms_id {
            Some(id) if student.lms == Some(self.layout.lms) => Key::Id(id.clone()),
            _ => Key::Name(folded(&student.name)),
        }
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Id(String),
    Name(String),
}

impl Layout {
    fn enter(&self, row: &mut Row, sheet: &StudentMarks, report: &Report) {
        for target in &self.targets {
            let (points, max) = match target.exercise.map(|index| &sheet.marks[index].verdict) {
                Some(verdict) => (verdict.points, verdict.max_points),
                None => (sheet.points(), report.max_points()),
            };
            let points = round_points(points * target.out_of.map_or(1.0, |out_of| out_of / max));
            let mark = if self.decimal_comma { "," } else { "." };
            row[target.column] = format!("{points:.2}").replace('.', mark);
        }
        if let Some(column) = self.feedback {
            row[column] = moodle::feedback(sheet);
        }
    }
}

/// The column whose header is `name`, whatever its case and spacing.
pub(super) fn column_named(header: &Row, name: &str) -> Option<usize> {
    header.iter().position(|cell| folded(cell) == folded(name))
}
