//! Who would be graded on which files, and into which rows, without drawing or writing anything.

use anyhow::Result;

use super::intake::{Candidate, Class, HandIn, Source};
use super::{GradebookOption, columns, ensure_gradable};
use crate::course::Course;
use crate::verdict::listed;

pub struct Plan {
    pub exercises: Vec<String>,
    pub students: Vec<PlannedStudent>,
    pub notes: Vec<String>,
}

pub struct PlannedStudent {
    pub id: String,
    /// The names in the gradebook's rows for these marks, if there is a gradebook.
    pub rows: Option<Vec<String>>,
    /// For each exercise.
    pub hand_ins: Vec<PlannedHandIn>,
}

pub struct PlannedHandIn {
    /// The files of each choice, from the likeliest.
    pub choices: Vec<String>,
    pub notes: Vec<String>,
}

pub fn plan(
    course: &Course,
    source: &Source,
    out: Option<&std::path::Path>,
    gradebook: Option<&GradebookOption>,
) -> Result<Plan> {
    ensure_gradable(course, &source.exercises)?;
    let (class, assignment) = Class::open(course, source, out)?;
    let exercises = assignment.exercises(course)?;
    let gradebook = gradebook
        .map(|option| option.read(&assignment, &columns(&exercises)))
        .transpose()?;
    let students = class.students();
    let mut notes = class.notes.clone();
    let rows = gradebook.map(|gradebook| gradebook.rows_of(&students, &mut notes));
    let planned = students
        .into_iter()
        .enumerate()
        .map(|(index, student)| PlannedStudent {
            id: student.id,
            rows: rows.as_ref().map(|rows| rows[index].clone()),
            hand_ins: class
                .hand_ins(index, &assignment)
                .into_iter()
                .map(hand_in)
                .collect(),
        });
    Ok(Plan {
        students: planned.collect(),
        exercises: assignment.graded.clone(),
        notes,
    })
}

fn hand_in(
    HandIn {
        candidates,
        mut notes,
        absence,
    }: HandIn,
) -> PlannedHandIn {
    let files = |candidate: &Candidate| {
        listed(&candidate.paths) + if candidate.late { " (late)" } else { "" }
    };
    notes.splice(0..0, absence);
    notes.extend(
        candidates
            .iter()
            .take(1)
            .flat_map(|first| first.notes.clone()),
    );
    PlannedHandIn {
        choices: candidates.iter().map(files).collect(),
        notes,
    }
}
