//! The requests that explain work. Each is apart from marking, so its failure costs only itself.

use anyhow::Result;

use super::protocol::Request;
use super::{Job, Sanitize, Worker};
use crate::course::Exercise;
use crate::explain::{Mutants, Question, Reading};
use crate::grade::Marked;
use crate::shader::Submission;
use crate::verdict::{Finding, Outcome, StepResult, WorkResult};

impl Worker {
    pub(super) fn sanitize(
        &mut self,
        job: &Job,
        Marked {
            verdict,
            nan_pixels,
            ..
        }: &mut Marked,
    ) {
        if verdict.outcome == Outcome::Fail && job.sanitize != Sanitize::Never
            || verdict.passed() && job.sanitize == Sanitize::Always
        {
            let request = Request::Sanitize {
                submission: job.submission.clone(),
                seed: job.seed,
                effort: job.effort,
                first: nan_pixels.clone(),
            };
            verdict.findings.extend(
                self.ask::<Vec<Finding>>(&job.exercise, request)
                    .unwrap_or_default(),
            );
        }
    }

    /// The checklist of a right answer, or why the exercise has none.
    pub fn steps(
        &mut self,
        exercise: &Exercise,
        seed: u64,
    ) -> Result<Result<Vec<StepResult>, String>> {
        Ok(self.ask(exercise, Request::Steps { seed })?)
    }

    pub fn probe(
        &mut self,
        exercise: &Exercise,
        submission: &Submission,
        question: Question,
    ) -> WorkResult<Reading> {
        self.ask(
            exercise,
            Request::Probe {
                submission: submission.clone(),
                question: Box::new(question),
            },
        )
    }

    pub fn mutants(&mut self, exercise: &Exercise) -> Result<Mutants> {
        Ok(self.ask(exercise, Request::Mutants)?)
    }
}
