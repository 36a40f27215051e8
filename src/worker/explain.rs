//! The requests that explain work. Each is apart from marking, so its failure costs only itself.

use std::sync::Arc;

use anyhow::Result;

use super::protocol::Request;
use super::{Job, Sanitize, Worker};
use crate::course::{Exercise, Wiring};
use crate::explain::{Effort, Mutants, PixelQuestion, PixelValues, Question, Reading};
use crate::grade::{FrameSpec, Marked, ViewPixel};
use crate::shader::Submission;
use crate::verdict::{Finding, Outcome, StepResult, WorkResult};

/// What a project is checked at. It has Shadertoy's shape.
pub const PROJECT_SIZE: [u32; 2] = [192, 108];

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
            let specs = FrameSpec::all(&job.exercise, job.seed);
            verdict.findings.extend(self.undefined(
                &job.exercise,
                &job.submission,
                specs,
                job.effort,
                nan_pixels.clone(),
            ));
        }
    }

    /// See [`sanitize`](crate::explain::sanitize).
    pub fn undefined(
        &mut self,
        exercise: &Exercise,
        work: &Submission,
        specs: Vec<FrameSpec>,
        effort: Effort,
        first: Vec<ViewPixel>,
    ) -> Vec<Finding> {
        let request = Request::Sanitize {
            submission: work.clone(),
            specs,
            effort,
            first,
        };
        self.ask(exercise, request).unwrap_or_default()
    }

    /// The playground as it runs a project. Work that stops the compiler is left to fail when it is drawn.
    pub fn playground(&mut self, wiring: &Wiring, work: &Submission) -> Result<Arc<Exercise>> {
        let stated = Exercise::wired(wiring)?;
        let mut channels = wiring.0.iter().flat_map(|pass| &pass.channels);
        let is_open = channels.any(|channel| channel.kind.is_none())
            && work.files().any(|file| file.text().contains("iChannel"));
        let request = Request::ChannelKinds {
            submission: work.clone(),
        };
        Ok(Arc::new(
            match is_open.then(|| self.ask::<Option<Wiring>>(&stated, request)) {
                Some(Ok(Some(wiring))) => Exercise::wired(&wiring)?,
                _ => stated,
            },
        ))
    }

    /// The warnings about a project that draws, with what it leaves undefined.
    pub fn check_project(
        &mut self,
        exercise: &Exercise,
        work: &Submission,
    ) -> WorkResult<Vec<Finding>> {
        let specs = vec![FrameSpec {
            setup: exercise.setup(0, 0),
            size: PROJECT_SIZE,
        }];
        let warnings = self.draw(exercise, work, specs.clone())?.warnings;
        Ok([
            warnings,
            self.undefined(exercise, work, specs, Effort::Thorough, Vec::new()),
        ]
        .concat())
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

    pub fn debug(
        &mut self,
        exercise: &Exercise,
        work: &Submission,
        question: PixelQuestion,
    ) -> WorkResult<PixelValues> {
        self.ask(
            exercise,
            Request::Debug {
                submission: work.clone(),
                question: Box::new(question),
            },
        )
    }

    /// The warnings about work that compiles. It is not drawn.
    pub fn compile(&mut self, exercise: &Exercise, work: &Submission) -> WorkResult<Vec<Finding>> {
        self.ask(
            exercise,
            Request::Compile {
                submission: work.clone(),
            },
        )
    }

    pub fn mutants(&mut self, exercise: &Exercise) -> Result<Mutants> {
        Ok(self.ask(exercise, Request::Mutants)?)
    }
}
