//! The exercises that are graded: those that the teacher names, else those that anybody handed in.

use anyhow::{Result, ensure};

use super::routing::{Target, Wanted};
use super::{Class, folded};
use crate::course::Course;

pub struct Assignment {
    /// The whole course, so that work for another exercise is known as such.
    pub(super) targets: Vec<Target>,
    /// In the course's order.
    pub graded: Vec<String>,
    /// The teacher named the exercises, rather than the files.
    pub(super) explicit: bool,
    pub(super) accept_images: bool,
}

impl Assignment {
    pub fn new(
        course: &Course,
        named: &[String],
        accept_images: bool,
        class: &mut Class,
    ) -> Result<Assignment> {
        let targets: Vec<_> = course
            .names()
            .into_iter()
            .map(|name| target(course, name))
            .collect();
        let explicit = !named.is_empty();
        let wanted = if explicit {
            named.to_vec()
        } else {
            class.exercises(&targets, accept_images)
        };
        let names = targets.iter().map(|target| target.name.clone());
        let graded: Vec<_> = names.filter(|name| wanted.contains(name)).collect();
        ensure!(
            !graded.is_empty(),
            "no folder or file in {} is named after an exercise: say which with --exercise NAME",
            class.title
        );
        let is_exercise = |id: &str| targets.iter().any(|t| folded(&t.name) == folded(id));
        if class
            .students()
            .iter()
            .any(|student| is_exercise(&student.id))
        {
            let note = "a student has an exercise's name: for one student's folder, pass --student";
            class.notes.push(note.to_owned());
        }
        Ok(Assignment {
            targets,
            graded,
            explicit,
            accept_images,
        })
    }
}

/// A broken exercise is known by its name alone, and only stops a run that grades it.
fn target(course: &Course, name: &str) -> Target {
    let Ok(exercise) = course.exercise(name) else {
        return Target::new(name, "", Vec::new());
    };
    let files = exercise.student_files().into_iter();
    let slots = files.map(|file| Wanted::new(file.slot.stage, file.name, file.hand_in));
    let mut target = Target::new(name, &exercise.title, slots.collect());
    target.pass = exercise.student_pass_index();
    target
}
