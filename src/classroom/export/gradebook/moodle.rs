//! The layout of Moodle's offline grading worksheet. Its headers come in the teacher's language,
//! so columns are found by their content and order where their English names are absent.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};

use super::{Layout, Person, Target, column_named};
use crate::classroom::export::spreadsheet::{Row, number};
use crate::classroom::intake::Lms;
use crate::classroom::report::StudentMarks;

/// The row above the first participant.
pub fn header(rows: &[Row]) -> Option<usize> {
    let is_person = |row: &Row| row.len() > 3 && participant(&row[0]).is_some();
    let english = rows
        .iter()
        .position(|row| row.len() > 1 && column_named(row, "Identifier").is_some());
    english.or_else(|| {
        let above = &rows[..rows.iter().position(is_person)?];
        above
            .iter()
            .rposition(|row| row.iter().any(|cell| !cell.trim().is_empty()))
    })
}

pub fn layout(rows: &[Row], wanted: Option<&str>) -> Result<Layout> {
    let header = &rows[0];
    let identifier = column_named(header, "Identifier").unwrap_or(0);
    let english = column_named(header, "Identifier").is_some();
    let listed = rows.iter().enumerate().skip(1);
    let listed: Vec<_> = listed
        .filter_map(|(index, row)| Some((index, row, participant(&row[identifier])?)))
        .collect();
    let (_, first, _) = listed.first().context("it lists no participant")?;
    let constant = |column: &usize| {
        let shared = number(&first[*column]);
        shared.is_some()
            && listed
                .iter()
                .all(|(_, row, _)| number(&row[*column]) == shared)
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
    // Under blind marking there are no names, and the status, which many share, comes second.
    let seconds: HashSet<_> = listed.iter().map(|(_, row, _)| &row[1]).collect();
    let has_names = !english && maximum > 3 && 2 * seconds.len() > listed.len();
    let name = column_named(header, "Full name").or(has_names.then_some(1));
    // In another language, any cell between the name and the grade may be the team's.
    let teams = match column_named(header, "Group") {
        Some(column) => column..column + 1,
        None if english => 0..0,
        None => 2..maximum - 1,
    };
    let person = |&(index, row, id): &(usize, &Row, &str)| {
        let addresses = row
            .iter()
            .filter(|cell| cell.contains('@') && !cell.trim().contains(' '));
        let others = ["ID number", "Username"]
            .into_iter()
            .filter_map(|name| column_named(header, name));
        Person {
            row: index,
            id: id.to_owned(),
            name: row[name.unwrap_or(identifier)].trim().to_owned(),
            aliases: addresses
                .chain(others.chain([identifier]).map(|column| &row[column]))
                .cloned()
                .collect(),
            teams: teams
                .clone()
                .map(|column| row[column].trim().to_owned())
                .collect(),
        }
    };
    Ok(Layout {
        lms: Lms::Moodle,
        feedback: column_named(header, "Feedback comments").or(after_date.filter(|_| !english)),
        targets: vec![Target {
            column,
            exercise: None,
            out_of,
        }],
        decimal_comma: first[maximum].contains(','),
        people: listed.iter().map(person).collect(),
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
