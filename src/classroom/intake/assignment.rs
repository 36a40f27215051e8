//! The exercises that are graded: those that the teacher names, else those that most handed in.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::files::{File, Files, Fingerprint};
use super::names::FileKind;
use super::routing::{Target, Wanted, route_all};
use super::{Class, words};
use crate::course::{Course, Exercise};
use crate::shader::{SourceFile, Stage, text};

pub struct Assignment {
    /// The whole course, so that work for another exercise is known as such.
    pub(super) targets: Vec<Target>,
    /// In the course's order.
    pub graded: Vec<String>,
    /// Students chose their own exercises, so a total over all of them is nobody's mark.
    is_scattered: bool,
    /// The teacher named the exercises, rather than the files.
    pub(super) explicit: bool,
    pub(super) accept_images: bool,
}

/// What a file says about the assignment, from the most to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    Work,
    /// An untouched starter, or a file that was put aside.
    Leftover,
    UngradedPicture,
}

/// How many students have files of one weight, and how many of them for each exercise.
#[derive(Default)]
struct Count {
    students: usize,
    /// Those whose files name any exercise.
    naming: usize,
    by_exercise: BTreeMap<String, usize>,
}

impl Assignment {
    pub fn new(
        targets: Vec<Target>,
        named: &[String],
        accept_images: bool,
        class: &mut Class,
    ) -> Result<Assignment> {
        let mut assignment = Assignment {
            targets,
            graded: Vec::new(),
            is_scattered: false,
            explicit: !named.is_empty(),
            accept_images,
        };
        let wanted = match assignment.explicit {
            true => named.to_vec(),
            false => {
                let count = assignment.count(class);
                assignment.is_scattered = count.is_scattered();
                count.settle(class)?
            }
        };
        let names = assignment.targets.iter().map(|target| target.name.clone());
        assignment.graded = names.filter(|name| wanted.contains(name)).collect();
        Ok(assignment)
    }

    /// A gradebook takes a share of the whole assignment's points.
    pub fn ensure_has_total(&self) -> Result<()> {
        ensure!(
            !self.is_scattered,
            "the students handed in different exercises, so the files do not show what the \
             gradebook's mark is out of. Name each of the assignment's exercises with --exercise NAME"
        );
        Ok(())
    }

    pub fn exercises(&self, course: &Course) -> Result<Vec<Arc<Exercise>>> {
        self.graded
            .iter()
            .map(|name| course.exercise(name))
            .collect()
    }

    /// Counts the weightiest files that name any exercise.
    fn count(&self, class: &Class) -> Count {
        let handed_out: BTreeSet<_> = self.targets.iter().flat_map(|t| &t.handed_out).collect();
        let weight = |file: &File| match file.kind {
            FileKind::Image if !self.accept_images => Weight::UngradedPicture,
            _ if handed_out.contains(&file.fingerprint) => Weight::Leftover,
            _ if words::is_put_aside(&file.source.name) => Weight::Leftover,
            _ => Weight::Work,
        };
        let mut counts: BTreeMap<Weight, Count> = BTreeMap::new();
        for share in &class.shares {
            let files = Files::read(share, self.accept_images).files;
            let mut named: BTreeMap<Weight, BTreeSet<&str>> = BTreeMap::new();
            for kind in [FileKind::Shader, FileKind::Image] {
                for routed in route_all(files.iter().filter(|f| f.kind == kind), &self.targets, &[])
                {
                    let exercises = named.entry(weight(routed.file)).or_default();
                    exercises.extend(routed.route.map(|route| route.exercise));
                }
            }
            // A student with work that names no exercise counts at every weight, so that one
            // classmate's leftover cannot say what that work is for.
            if named.contains_key(&Weight::Work) {
                named.entry(Weight::Leftover).or_default();
                named.entry(Weight::UngradedPicture).or_default();
            }
            for (weight, exercises) in named {
                let count = counts.entry(weight).or_default();
                count.students += 1;
                count.naming += usize::from(!exercises.is_empty());
                for exercise in exercises {
                    *count.by_exercise.entry(exercise.to_owned()).or_default() += 1;
                }
            }
        }
        let mut counts = counts.into_values();
        counts
            .find(|count| !count.by_exercise.is_empty())
            .unwrap_or_default()
    }
}

impl Count {
    /// No exercise comes near to being the class's.
    fn is_scattered(&self) -> bool {
        let is_small = |count: &usize| 3 * count <= self.students;
        2 * self.naming > self.students && self.by_exercise.values().all(is_small)
    }

    /// An exercise counts if most students have it, and does not if few have. What lies between is
    /// refused, so no one student's files move an exercise from one side to the other.
    fn settle(&self, class: &mut Class) -> Result<Vec<String>> {
        let all = self.students;
        ensure!(
            !self.by_exercise.is_empty(),
            "no folder or file in {} is named after an exercise: say which with --exercise NAME",
            class.title
        );
        if self.is_scattered() {
            let note =
                "the students handed in different exercises, and each is graded for everybody";
            class.notes.push(note.to_owned());
            return Ok(self.by_exercise.keys().cloned().collect());
        }
        let has_no_rival = self.by_exercise.len() == 1;
        let is_most = |count: usize| 2 * count > all || has_no_rival && 2 * count == all;
        let is_few = |count: usize| count == 1 && all >= 4 || 5 * count <= all;
        let counts = || self.by_exercise.iter().map(|(name, count)| (name, *count));
        let graded: Vec<_> = counts()
            .filter(|(_, count)| is_most(*count))
            .map(|(name, _)| name.clone())
            .collect();
        if graded.is_empty() || counts().any(|(_, count)| !is_most(count) && !is_few(count)) {
            let counts: Vec<_> = counts()
                .map(|(name, count)| format!("{count} for {name}"))
                .collect();
            bail!(
                "the files do not show what the assignment was: of {all} students with work, there \
                 is {}. Name each of its exercises with --exercise NAME",
                counts.join(", ")
            );
        }
        class.notes.extend(
            counts()
                .filter(|(_, count)| !is_most(*count))
                .map(|(name, count)| {
                    format!(
                        "{name} is not graded, as only {count} of {all} students handed it in: \
                 --exercise names the assignment's exercises"
                    )
                }),
        );
        Ok(graded)
    }
}

/// A broken exercise is known by its name alone, and only stops a run that grades it.
pub fn targets(course: &Course) -> Vec<Target> {
    let known = |name| {
        let found = course.exercise(name).and_then(|exercise| target(&exercise));
        found.unwrap_or_else(|_| Target::new(name, "", Vec::new()))
    };
    course.names().into_iter().map(known).collect()
}

fn target(exercise: &Exercise) -> Result<Target> {
    let files = exercise.student_files().into_iter();
    let slots = files.map(|file| Wanted::new(file.slot, file.name, file.hand_in));
    let mut target = Target::new(&exercise.name, &exercise.title, slots.collect());
    let is_given = |stage: &Stage| !target.writes(*stage);
    target.given = Stage::ALL
        .into_iter()
        .filter(is_given)
        .map(|stage| exercise.slot(stage))
        .collect();
    for file in exercise.starter()?.slots.values() {
        target.handed_out.push(Fingerprint::of(file));
        target
            .vocabulary
            .extend(words::split(&text::code(&file.text())));
    }
    for path in exercise
        .student_passes()
        .flat_map(|pass| exercise.passes[pass].given_paths())
    {
        let file = SourceFile::new(path, exercise.files.read(path)?);
        target.handed_out.push(Fingerprint::of(&file));
    }
    Ok(target)
}
