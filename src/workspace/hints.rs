//! Which hint comes next: that of the first step which is not right, and then the exercise's own in order.

use anyhow::Result;

use super::Workspace;
use crate::course::Exercise;
use crate::verdict::{StepState, Verdict};

#[derive(Clone, Debug, PartialEq)]
pub enum Hint {
    OfStep {
        step: String,
        text: String,
    },
    /// By its index.
    General(usize),
}

impl Hint {
    pub fn next(exercise: &Exercise, verdict: Option<&Verdict>, given: &[Hint]) -> Option<Hint> {
        let of_step = verdict.and_then(|verdict| Hint::of_step(exercise, verdict));
        of_step
            .into_iter()
            .chain((0..exercise.hints.len()).map(Hint::General))
            .find(|hint| !given.contains(hint))
    }

    pub fn of_step(exercise: &Exercise, verdict: &Verdict) -> Option<Hint> {
        let open = verdict
            .steps
            .iter()
            .find(|step| step.state != StepState::Right)?;
        let text = exercise
            .steps
            .iter()
            .find(|step| step.name == open.name)?
            .hint
            .clone()?;
        Some(Hint::OfStep {
            step: open.name.clone(),
            text,
        })
    }

    pub fn heading(&self, exercise: &Exercise) -> String {
        match self {
            Hint::OfStep { step, .. } => step.clone(),
            Hint::General(index) => format!("Hint {} of {}", index + 1, exercise.hints.len()),
        }
    }

    pub fn text<'a>(&'a self, exercise: &'a Exercise) -> &'a str {
        match self {
            Hint::OfStep { text, .. } => text,
            Hint::General(index) => &exercise.hints[*index],
        }
    }
}

impl Workspace {
    /// Only general hints are counted, since a step's is there whenever that step is the first to mend.
    pub fn record_hint(&self, exercise: &Exercise, hint: &Hint) -> Result<()> {
        let Hint::General(index) = hint else {
            return Ok(());
        };
        self.update(&exercise.name, |standing| {
            standing.hints_seen = standing.hints_seen.max(index + 1)
        })
    }
}
