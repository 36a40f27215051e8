//! The teacher's own export from Canvas or Moodle: where its rows and columns are, and whose.

mod canvas;
mod filling;
mod moodle;
mod placement;
mod table;

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Context, Result};
use encoding_rs::UTF_8;

use super::spreadsheet::Row;
use crate::classroom::intake::{Assignment, Lms, Student, folded};
use crate::classroom::output::GRADEBOOKS;
use crate::classroom::report::Column;
use crate::verdict::listed;
use placement::Placement;
use table::Table;

/// What the teacher asked to have filled in.
pub struct GradebookOption {
    pub path: PathBuf,
    pub column: Option<String>,
}

pub struct Gradebook {
    /// The header comes first.
    table: Table,
    layout: Layout,
    is_unicode: bool,
}

/// Where things are in one export.
struct Layout {
    lms: Lms,
    people: Vec<Person>,
    targets: Vec<Target>,
    feedback: Option<usize>,
    decimal_comma: bool,
}

struct Person {
    row: usize,
    /// The id that the system's download carries.
    id: String,
    name: String,
    /// Logins, e-mail addresses and student numbers, by which a folder may be named.
    aliases: Vec<String>,
    /// The cells that may name their team.
    teams: Vec<String>,
}

/// A column to fill.
struct Target {
    column: usize,
    /// An index into the report's exercises, or None for their total.
    exercise: Option<usize>,
    /// Marks are scaled to this.
    out_of: Option<f64>,
}

impl GradebookOption {
    pub(in crate::classroom) fn read(
        &self,
        assignment: &Assignment,
        exercises: &[Column],
    ) -> Result<Gradebook> {
        assignment.ensure_has_total()?;
        let path = self.path.display();
        let bytes = std::fs::read(&self.path).with_context(|| format!("cannot read {path}"))?;
        Gradebook::parse(&bytes, self.column.as_deref(), exercises)
            .with_context(|| format!("cannot fill in {path}"))
    }
}

impl Gradebook {
    fn parse(bytes: &[u8], column: Option<&str>, exercises: &[Column]) -> Result<Gradebook> {
        let (text, encoding, has_errors) = UTF_8.decode(bytes);
        // Canvas imports no UTF-16. Any other file keeps its own bytes.
        let bytes = if encoding == UTF_8 {
            bytes
        } else {
            text.as_bytes()
        };
        let readings = b"\t;,".iter().filter_map(|delimiter| {
            let mut table = Table::read(bytes, *delimiter);
            let in_canvas = canvas::header(&table.rows).map(|at| (Lms::Canvas, at));
            let (lms, header) =
                in_canvas.or_else(|| Some((Lms::Moodle, moodle::header(&table.rows)?)))?;
            table.start_at(header);
            Some((lms, table))
        });
        let (lms, mut table) = readings
            .max_by_key(|(_, table)| table.rows[0].len())
            .context(
                "it is neither a Canvas gradebook (a CSV with the columns Student and ID) nor a \
             Moodle grading worksheet (a CSV whose first column is like `Participant 12`)",
            )?;
        let layout = match lms {
            Lms::Canvas => canvas::layout(&table.rows, column, exercises)?,
            Lms::Moodle => moodle::layout(&table.rows, column)?,
        };
        // Canvas imports commas and semicolons.
        if lms == Lms::Canvas && table.delimiter == b'\t' {
            table.use_commas();
        }
        Ok(Gradebook {
            table,
            layout,
            is_unicode: !has_errors,
        })
    }

    pub fn lms(&self) -> Lms {
        self.layout.lms
    }

    pub fn file_name(&self) -> &'static str {
        GRADEBOOKS[usize::from(self.lms() == Lms::Moodle)]
    }

    /// For each student, the names in the rows that would get their mark.
    pub fn rows_of(&self, students: &[Student], notes: &mut Vec<String>) -> Vec<Vec<String>> {
        let names = |people: Vec<usize>| {
            people
                .iter()
                .map(|at| self.layout.people[*at].name.clone())
                .collect()
        };
        self.place(&Vec::from_iter(students), notes)
            .into_iter()
            .map(names)
            .collect()
    }

    /// For each student, the people who get their mark. Whoever is on one side only is noted.
    fn place(&self, students: &[&Student], notes: &mut Vec<String>) -> Vec<Vec<usize>> {
        let Placement { people, renamed } = placement::place(&self.layout, students);
        let placed: HashSet<_> = people.iter().flatten().collect();
        let unplaced = students
            .iter()
            .zip(&people)
            .filter(|(_, own)| own.is_empty());
        let unplaced: Vec<_> = unplaced.map(|(student, _)| student.id.as_str()).collect();
        let untouched = self
            .layout
            .people
            .iter()
            .enumerate()
            .filter(|(index, _)| !placed.contains(index));
        let untouched: Vec<_> = untouched.map(|(_, person)| person.name.as_str()).collect();
        let renamed: Vec<_> = renamed
            .iter()
            .map(|index| students[*index].id.as_str())
            .collect();
        let found = [
            (
                !unplaced.is_empty(),
                format!(
                    "lacks these marks, which fit no one row: `{}`",
                    unplaced.join("`, `")
                ),
            ),
            (
                !untouched.is_empty(),
                format!(
                    "is unchanged for those without a hand-in: {}",
                    listed(&untouched)
                ),
            ),
            (
                !renamed.is_empty(),
                format!(
                    "has each of these in the row of its id, whose name differs: {}. For a group that is one \
                     member's row, as neither the download nor the gradebook names the others: copy the mark to them",
                    listed(&renamed)
                ),
            ),
            (
                !self.is_unicode,
                "is not UTF-8, so names may be misread: save the gradebook as CSV UTF-8".to_owned(),
            ),
            (
                self.layout
                    .targets
                    .iter()
                    .any(|target| target.out_of.is_none()),
                "has the marks unscaled, as it gives no Points Possible".to_owned(),
            ),
        ];
        let found = found.into_iter().filter(|(holds, _)| *holds);
        notes.extend(found.map(|(_, note)| format!("{} {note}", self.file_name())));
        people
    }
}

/// The column whose header is `name`, whatever its case and spacing.
fn column_named(header: &Row, name: &str) -> Option<usize> {
    header.iter().position(|cell| folded(cell) == folded(name))
}
