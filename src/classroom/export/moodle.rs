//! The layout of Moodle's offline grading worksheet. Its headers come in the teacher's language,
//! so columns are found by their content and order where their English names are absent.

use anyhow::{Context, Result, ensure};

use super::gradebook::{Layout, Person, Target, column_named};
use super::spreadsheet::{Row, number};
use crate::classroom::intake::Lms;
use crate::classroom::report::StudentMarks;

/// The row above the first participant.
pub fn header(rows: &[Row]) -> Option<usize> {
    let is_person = |row: &Row| row.len() > 3 && participant(&row[0]).is_some();
    let english = rows
        .iter()
        .position(|row| row.len() > 1 && column_named(row, "Identifier").is_some());
    english.or_else(|| rows.iter().position(is_person)?.checked_sub(1))
}

pub fn layout(rows: &[Row], wanted: Option<&str>) -> Result<Layout> {
    let header = &rows[0];
    let identifier = column_named(header, "Identifier").unwrap_or(0);
    let name = column_named(header, "Full name").unwrap_or(1);
    let people = rows.iter().enumerate().skip(1).filter_map(|(index, row)| {
        let addresses = row
            .iter()
            .filter(|cell| cell.contains('@') && !cell.trim().contains(' '));
        let number = column_named(header, "ID number").map(|column| &row[column]);
        Some(Person {
            row: index,
            id: participant(&row[identifier])?.to_owned(),
            name: row[name].trim().to_owned(),
            aliases: addresses.chain(number).cloned().collect(),
        })
    });
    let people: Vec<_> = people.collect();
    let first = &rows[people.first().context("it lists no participant")?.row];
    let constant = |column: &usize| {
        let same = |person: &Person| number(&rows[person.row][*column]) == number(&first[*column]);
        number(&first[*column]).is_some() && people.iter().all(same)
    };
    // The maximum is the last number that everybody shares, and the grade comes just before it.
    let maximum = column_named(header, "Maximum Grade").or((2..header.len()).rfind(constant));
    let maximum = maximum.context("it has no maximum grade: the assignment must use points")?;
    let out_of = number(&first[maximum]).filter(|points| *points > 0.0);
    ensure!(
        out_of.is_some(),
        "the maximum grade is `{}`: write it like 10.00",
        first[maximum]
    );
    let column = match wanted {
        Some(name) => {
            column_named(header, name).with_context(|| format!("it has no column `{name}`"))
        }
        None => {
            (column_named(header, "Grade").or(maximum.checked_sub(1))).context("it has no grade")
        }
    }?;
    // Feedback follows `Last modified (grade)`, the last header with brackets.
    let after_date = header
        .iter()
        .rposition(|cell| cell.contains(['(', '（']))
        .map(|at| at + 1);
    let after_date = after_date.filter(|at| header.get(*at).is_some_and(|cell| !cell.is_empty()));
    let english = column_named(header, "Identifier").is_some();
    Ok(Layout {
        lms: Lms::Moodle,
        feedback: column_named(header, "Feedback comments").or(after_date.filter(|_| !english)),
        targets: vec![Target {
            column,
            exercise: None,
            out_of,
        }],
        decimal_comma: first[maximum].contains(','),
        people,
    })
}

/// Moodle shows feedback as HTML.
pub fn feedback(sheet: &StudentMarks) -> String {
    minijinja::HtmlEscape(&sheet.feedback())
        .to_string()
        .replace('\n', "<br>")
}

/// `12` of `Participant 12` or `Teilnehmer/in12`.
fn participant(cell: &str) -> Option<&str> {
    let cell = cell.trim();
    let (word, id) = cell.split_at(cell.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    (!id.is_empty() && word.contains(char::is_alphabetic)).then_some(id)
}
