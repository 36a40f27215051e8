//! Which work a student's own override was written for.

use serde::{Deserialize, Serialize};

use super::file::Rule;
use crate::classroom::earlier::{Earlier, EarlierMark};
use crate::classroom::report::Mark;

/// Remembers that for an entry without `work`. Other `points` make it another entry.
#[derive(Serialize, Deserialize)]
pub struct Binding {
    student: String,
    exercise: String,
    points: Option<f64>,
    work: String,
}

pub struct Bindings<'a> {
    pub stored: &'a mut Vec<Binding>,
    pub earlier: Option<&'a Earlier>,
}

impl Binding {
    fn is_for(&self, rule: &Rule) -> bool {
        let entry = &rule.entry;
        rule.student() == Some(&self.student)
            && entry
                .exercise
                .as_ref()
                .is_none_or(|name| *name == self.exercise)
            && entry.points == self.points
    }
}

impl Bindings<'_> {
    /// An entry that is taken out and written again is a new decision.
    pub(super) fn keep_only(&mut self, rules: &[Rule]) {
        self.stored
            .retain(|binding| rules.iter().any(|rule| binding.is_for(rule)));
    }

    /// Whether the rule was written for the work that is there now.
    pub(super) fn is_current(&mut self, rule: &Rule, mark: &Mark) -> bool {
        let Some(student) = rule.student() else {
            return true;
        };
        let exercise = &mark.verdict.exercise;
        let stored = self
            .stored
            .iter()
            .find(|binding| binding.exercise == *exercise && binding.is_for(rule));
        if let Some(work) = rule
            .entry
            .work
            .as_ref()
            .or(stored.map(|binding| &binding.work))
        {
            return *work == mark.work;
        }
        // The teacher wrote it with the last run's pages in front of them.
        let seen = self
            .earlier
            .and_then(|earlier| earlier.get(&(student.clone(), exercise.clone())));
        let work = seen.map_or_else(|| mark.work.clone(), |seen| work_of(seen, mark));
        let is_current = work == mark.work;
        self.stored.push(Binding {
            student: student.clone(),
            exercise: exercise.clone(),
            points: rule.entry.points,
            work,
        });
        is_current
    }
}

/// A result without `work` lists only the files that were graded.
fn work_of(seen: &EarlierMark, now: &Mark) -> String {
    let files = &seen.basis.files;
    let is_same = files.is_empty() == now.all_files.is_empty()
        && files
            .iter()
            .all(|file| now.all_files.contains(&file.blake3));
    seen.work
        .clone()
        .or(is_same.then(|| now.work.clone()))
        .unwrap_or_default()
}
