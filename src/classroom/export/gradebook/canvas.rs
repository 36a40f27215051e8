//! The layout of a gradebook exported from Canvas.

use anyhow::{Result, bail};

use super::{Layout, Person, Target, column_named};
use crate::classroom::export::spreadsheet::{Row, number};
use crate::classroom::intake::{Lms, folded};
use crate::classroom::report::Column;

pub fn header(rows: &[Row]) -> Option<usize> {
    let has = |row, name| column_named(row, name).is_some();
    rows.iter()
        .position(|row| (has(row, "Student") || has(row, "LastName")) && has(row, "ID"))
}

pub fn layout(rows: &[Row], wanted: Option<&str>, exercises: &[Column]) -> Result<Layout> {
    let header = &rows[0];
    let cell = |row: &Row, name| column_named(header, name).map(|at| row[at].trim().to_owned());
    let people = rows.iter().enumerate().skip(1).filter_map(|(index, row)| {
        let aliases = ["SIS User ID", "SIS Login ID"].into_iter();
        let id = cell(row, "ID").filter(|id| !id.is_empty())?;
        Some(Person {
            row: index,
            // A spreadsheet may have given the id decimals.
            id: number(&id).map_or(id, |id| id.to_string()),
            name: cell(row, "Student").or_else(|| {
                Some(format!(
                    "{}, {}",
                    cell(row, "LastName")?,
                    cell(row, "FirstName").unwrap_or_default()
                ))
            })?,
            teams: Vec::new(),
            aliases: aliases.filter_map(|name| cell(row, name)).collect(),
        })
    });
    // The row's label is in the teacher's language. It has numbers, and it has no id.
    let is_possible = |row: &&Row| {
        cell(row, "ID").is_some_and(|id| id.is_empty())
            && row.iter().any(|cell| number(cell).is_some())
    };
    let people: Vec<_> = people.collect();
    let above = &rows[..people.first().map_or(rows.len(), |person| person.row)];
    let labelled = |row: &&Row| folded(&row[0]) == "pointspossible";
    let possible = above
        .iter()
        .find(is_possible)
        .or(rows.iter().find(labelled));
    let mut targets = Vec::new();
    for (column, exercise) in columns(header, wanted, exercises)? {
        let out_of = match possible.map(|row| row[column].trim()) {
            None | Some("") => None,
            Some(text) => match number(text) {
                Some(points) if points >= 0.0 => Some(points).filter(|points| *points > 0.0),
                _ => bail!(
                    "Points Possible of `{}` is `{text}`: write it like 10.00",
                    header[column]
                ),
            },
        };
        targets.push(Target {
            column,
            exercise,
            out_of,
        });
    }
    let has_comma = |cell: &String| number(cell).is_some() && cell.contains(',');
    Ok(Layout {
        lms: Lms::Canvas,
        people,
        targets,
        feedback: None,
        decimal_comma: rows.iter().flatten().any(has_comma),
    })
}

/// The columns to fill, each with its exercise, or with none for the total.
fn columns(
    header: &Row,
    wanted: Option<&str>,
    exercises: &[Column],
) -> Result<Vec<(usize, Option<usize>)>> {
    let titled = |(column, cell)| Some((column, folded(title(cell)?)));
    let assignments: Vec<_> = header
        .iter()
        .map(String::as_str)
        .enumerate()
        .filter_map(titled)
        .collect();
    let only = |fits: &dyn Fn(usize, &str) -> bool| {
        let mut found = assignments
            .iter()
            .filter(|(column, title)| fits(*column, title));
        found
            .next()
            .filter(|_| found.next().is_none())
            .map(|(column, _)| *column)
    };
    let own = exercises
        .iter()
        .enumerate()
        .map(|(index, Column { name, title, .. })| {
            let column = only(&|_, found| found.contains(&folded(name)) || found == folded(title))?;
            Some((column, Some(index)))
        });
    let own = own.collect::<Option<Vec<_>>>().filter(|own| {
        (own.iter().enumerate()).all(|(at, (column, _))| own[..at].iter().all(|(c, _)| c != column))
    });
    let found = match wanted.map(folded) {
        Some(name) => only(&|column, title| title == name || folded(&header[column]) == name),
        None => only(&|_, _| true),
    };
    let names: Vec<_> = assignments
        .iter()
        .map(|(column, _)| header[*column].trim())
        .collect();
    let names = names.join("`, `");
    match (found, own, wanted) {
        (Some(column), ..) => Ok(vec![(column, None)]),
        _ if names.is_empty() => bail!("it has no assignment column, like `Homework 1 (123)`"),
        (None, Some(own), None) => Ok(own),
        (None, _, None) => bail!("name the assignment with --column: one of `{names}`"),
        (None, _, Some(name)) => bail!("--column `{name}` is not exactly one of `{names}`"),
    }
}

/// `Homework 1` of `Homework 1 (123)`.
fn title(header: &str) -> Option<&str> {
    let (title, id) = header.trim().strip_suffix(')')?.rsplit_once('(')?;
    id.parse::<u64>().is_ok().then_some(title)
}
