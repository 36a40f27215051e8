//! The requests that explain work. Each is apart from marking, so its failure costs only itself.

use anyhow::Result;

use super::protocol::Request;
use super::{Job, Sanitize, Worker};
use crate::course::Exercise;
use crate::explain::{Mutants, Question, Reading};
use crate::shader::{SourceFile, Submission};
use crate::verdict::{Finding, Kind, Outcome, Verdict, WorkResult};

impl Worker {
    /// Adds the findings that the job asks for to its verdict.
    pub(super) fn explain(&mut self, job: &Job, verdict: &mut Verdict) {
        if verdict.outcome == Outcome::Fail && job.sanitize != Sanitize::Never
            || verdict.passed() && job.sanitize == Sanitize::Always
        {
            let (submission, seed) = (job.submission.clone(), job.seed);
            self.add_findings(job, Request::Sanitize { submission, seed }, verdict);
        }
        if job.suspects && job.is_worth_searching(verdict) {
            self.add_suspects(job, verdict);
        }
    }

    pub fn add_suspects(&mut self, job: &Job, verdict: &mut Verdict) {
        let (submission, seed) = (job.submission.clone(), job.seed);
        self.add_findings(job, Request::Suspects { submission, seed }, verdict);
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

    fn add_findings(&mut self, job: &Job, request: Request, verdict: &mut Verdict) {
        if let Ok(findings) = self.ask::<Vec<Finding>>(&job.exercise, request) {
            verdict.findings.extend(findings);
        }
    }
}

impl Job {
    /// Whether the work fails for a cause that nothing has named yet.
    pub fn is_worth_searching(&self, verdict: &Verdict) -> bool {
        let is_named = verdict.mistakes().next().is_some() && !verdict.review;
        // An input that nothing supplies is the cause already, and an edit could only work around it.
        let is_unsupplied = verdict.has(Kind::Interface);
        verdict.outcome == Outcome::Fail && !is_named && !is_unsupplied && !self.is_untouched()
    }

    /// Work that is still the starter has no slip to find.
    fn is_untouched(&self) -> bool {
        self.exercise.starter().is_ok_and(|starter| {
            let is_given = |(slot, file): (_, &SourceFile)| {
                (starter.slots.get(slot)).is_some_and(|given| given.text() == file.text())
            };
            self.submission.slots.iter().all(is_given)
        })
    }
}
