//! Draws a submission for marking, and keeps its time apart from the course's.

use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::answers::Answers;
use super::compared::all_within;
use super::count::too_few;
use super::tasks::Tasks;
use super::{Answer, Compared, Frame, FrameSpec, Marked, unmarked};
use crate::course::Exercise;
use crate::render::{LoweredPasses, Pipeline, Renderer};
use crate::shader::Submission;
use crate::verdict::WorkResult;
use crate::verdict::limits::{DEADLINE, DEADLINE_FACTOR};

pub struct Grader {
    pub answers: Answers,
    pub(super) tasks: Tasks,
    announce: Box<dyn Fn(Phase)>,
}

/// Whose code is about to run. Only the student's time and memory are held against them.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Phase {
    Course,
    Student { deadline: Duration },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Detail {
    /// Stop at the first view that fails, and name no mistake. Only the outcome is whole.
    Outcome,
    Marks,
    /// Marks, and where the debugger should look.
    Clues,
    /// Marks, and the pictures of the failed views, or of the first if all pass.
    Pictures,
    /// Marks, and the pictures of the view that scores most, even if it passes.
    Worst,
}

impl Grader {
    /// `store` is a folder for the frames that several graders share.
    pub fn new(renderer: Renderer, store: Option<PathBuf>, announce: Box<dyn Fn(Phase)>) -> Grader {
        Grader {
            answers: Answers::new(renderer, store),
            tasks: Tasks::new(),
            announce,
        }
    }

    /// Without `by_steps`, only the picture counts.
    pub fn mark(
        &mut self,
        exercise: &Exercise,
        submission: &Submission,
        seed: u64,
        detail: Detail,
        by_steps: bool,
    ) -> Result<Marked> {
        let specs = FrameSpec::all(exercise, seed);
        for spec in &specs {
            self.answers.reference(exercise, spec)?;
        }
        let failure = match self.try_mark(exercise, submission, specs, detail, by_steps) {
            Ok(marked) => return Ok(marked),
            Err(error) => error.into_failure()?,
        };
        let mut verdict = unmarked(exercise, failure, self.answers.driver(), seed);
        if by_steps && detail != Detail::Outcome && exercise.pack_seed.is_none() {
            self.credit_working_passes(exercise, submission, &mut verdict)?;
        }
        Ok(verdict.into())
    }

    /// Marks frames that are already drawn. The verdict has a part for each.
    pub fn mark_frames(
        &mut self,
        exercise: &Exercise,
        frames: Vec<(FrameSpec, Frame)>,
        detail: Detail,
        work: Option<&Submission>,
    ) -> Result<Marked> {
        let compared = self.compare_all(exercise, frames)?;
        if let Some(own) = work
            .map(|work| self.with_count_of(exercise, work, &compared))
            .transpose()?
            .flatten()
        {
            let again = self.compare_again(&own, &compared)?;
            let is_right = all_within(&again, exercise.threshold) && too_few(&own).is_none();
            if is_right || !all_within(&compared, exercise.threshold) {
                let has_only_too_few = !is_right && all_within(&again, exercise.threshold);
                let mut marked = self.conclude(
                    &own,
                    if has_only_too_few { &compared } else { &again },
                    detail,
                    work,
                )?;
                marked.verdict.exercise.clone_from(&exercise.name);
                return Ok(marked);
            }
        }
        let marked = self.conclude(exercise, &compared, detail, work)?;
        match self.passing_as_written(exercise, &compared, &marked)? {
            Some(passing) => self.conclude(exercise, &passing, detail, work),
            None => Ok(marked),
        }
    }

    /// Starts the student's clock, then compiles their work.
    pub fn build(
        &mut self,
        exercise: &Exercise,
        submission: &Submission,
    ) -> WorkResult<(LoweredPasses, Pipeline)> {
        self.start_clock(exercise);
        Pipeline::build(&self.answers.renderer.gl, exercise, submission)
    }

    pub fn draw(
        &mut self,
        exercise: &Exercise,
        pipeline: &Pipeline,
        spec: &FrameSpec,
    ) -> WorkResult<Frame> {
        self.answers.draw_one(exercise, pipeline, spec)
    }

    pub fn start_clock(&self, exercise: &Exercise) {
        let frame = self.answers.frame_time(exercise).unwrap_or_default();
        let deadline = DEADLINE.max(frame * exercise.views.len() as u32 * DEADLINE_FACTOR);
        (self.announce)(Phase::Student { deadline });
    }

    pub fn stop_clock(&self) {
        (self.announce)(Phase::Course);
    }

    pub(super) fn try_mark(
        &mut self,
        exercise: &Exercise,
        submission: &Submission,
        specs: Vec<FrameSpec>,
        detail: Detail,
        by_steps: bool,
    ) -> WorkResult<Marked> {
        if self.answers.frame_time(exercise).is_none() && exercise.pack_seed.is_none() {
            self.answers.time_solution(exercise, &specs[0])?;
        }
        let (lowered, pipeline) = self.build(exercise, submission)?;
        let mut marked = if detail == Detail::Outcome && !exercise.has_choices() {
            let mut compared = Vec::new();
            for spec in specs {
                self.start_clock(exercise);
                let frame = self.draw(exercise, &pipeline, &spec)?;
                self.stop_clock();
                let view = Compared::exactly(&mut self.answers, exercise, spec, frame)?;
                let failed = view.score > exercise.threshold;
                compared.push(view);
                if failed {
                    break;
                }
            }
            self.conclude(exercise, &compared, detail, None)?
        } else {
            let listed = (detail == Detail::Marks)
                .then(|| listed_as(exercise, submission))
                .flatten();
            let stored = |spec| {
                let frame = listed
                    .as_ref()
                    .map(|answer| self.answers.frame(exercise, answer, spec));
                Ok(frame.transpose()?.flatten().map(Rc::unwrap_or_clone))
            };
            let frames = match specs
                .iter()
                .map(stored)
                .collect::<Result<Option<Vec<_>>>>()?
            {
                Some(frames) => frames,
                None => self.answers.draw_with(exercise, &pipeline, &specs)?,
            };
            self.stop_clock();
            self.mark_frames(
                exercise,
                specs.into_iter().zip(frames).collect(),
                detail,
                by_steps.then_some(submission),
            )?
        };
        marked.verdict.findings.splice(0..0, lowered.warnings);
        Ok(marked)
    }
}

/// An audit hands in each variant, whose frames are needed for naming it anyway.
fn listed_as(exercise: &Exercise, submission: &Submission) -> Option<Answer> {
    let is_it = |&index: &usize| exercise.variant(&[index]).is_ok_and(|v| v == *submission);
    let index = (0..exercise.variants.len()).find(is_it)?;
    Some(Answer::Variants(vec![index]))
}
