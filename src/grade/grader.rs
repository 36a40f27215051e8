//! Draws a submission for marking, and keeps its time apart from the course's.

use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::answers::Answers;
use super::marks::conclude;
use super::{Answer, Compared, Frame, Marked, Sheet, unmarked};
use crate::course::Exercise;
use crate::render::{Pipeline, Prepared, Renderer};
use crate::shader::Submission;
use crate::verdict::Attempt;
use crate::verdict::limits::{DEADLINE, DEADLINE_FACTOR};

pub struct Grader {
    pub answers: Answers,
    announce: Box<dyn Fn(Phase)>,
}

/// Whose code is about to run. Only the student's time and memory are held against them.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Phase {
    Course,
    Student { deadline: Duration },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Depth {
    /// Stop at the first view that fails, and name no mistake. Only the outcome is whole.
    Outcome,
    Marks,
    /// Marks, and the pictures of the failed views, or of the first if all pass.
    Pictures,
}

impl Grader {
    /// `store` is a folder for the frames that several graders share.
    pub fn new(renderer: Renderer, store: Option<PathBuf>, announce: Box<dyn Fn(Phase)>) -> Grader {
        Grader {
            answers: Answers::new(renderer, store),
            announce,
        }
    }

    pub fn mark(
        &mut self,
        exercise: &Exercise,
        submission: &Submission,
        seed: u64,
        depth: Depth,
    ) -> Result<Marked> {
        let sheets = Sheet::all(exercise, seed);
        for sheet in &sheets {
            self.answers.reference(exercise, sheet)?;
        }
        match self.try_mark(exercise, submission, sheets, depth)? {
            Ok(marked) => Ok(marked),
            Err(failure) => Ok(unmarked(exercise, failure, self.answers.driver(), seed).into()),
        }
    }

    /// Marks frames that are already drawn. The verdict has a part for each.
    pub fn mark_frames(
        &mut self,
        exercise: &Exercise,
        frames: Vec<(Sheet, Frame)>,
        depth: Depth,
    ) -> Result<Marked> {
        let compared = frames
            .into_iter()
            .map(|(sheet, frame)| self.compare(exercise, sheet, frame));
        let compared = compared.collect::<Result<Vec<_>>>()?;
        conclude(&mut self.answers, exercise, &compared, depth)
    }

    /// Starts the student's clock, then compiles their work.
    pub fn build(
        &mut self,
        exercise: &Exercise,
        submission: &Submission,
    ) -> Attempt<(Prepared, Pipeline)> {
        self.start_clock(exercise);
        Pipeline::build(&self.answers.renderer.gl, exercise, submission)
    }

    pub fn draw(
        &mut self,
        exercise: &Exercise,
        pipeline: &Pipeline,
        sheet: &Sheet,
    ) -> Attempt<Frame> {
        self.answers.draw_one(exercise, pipeline, sheet)
    }

    pub fn compare(&mut self, exercise: &Exercise, sheet: Sheet, yours: Frame) -> Result<Compared> {
        Compared::new(&mut self.answers, exercise, sheet, yours)
    }

    pub fn start_clock(&self, exercise: &Exercise) {
        let frame = self.answers.frame_time(exercise).unwrap_or_default();
        let deadline = DEADLINE.max(frame * exercise.views.len() as u32 * DEADLINE_FACTOR);
        (self.announce)(Phase::Student { deadline });
    }

    pub fn stop_clock(&self) {
        (self.announce)(Phase::Course);
    }

    fn try_mark(
        &mut self,
        exercise: &Exercise,
        submission: &Submission,
        sheets: Vec<Sheet>,
        depth: Depth,
    ) -> Attempt<Marked> {
        if self.answers.frame_time(exercise).is_none() && exercise.pack_seed.is_none() {
            self.answers.time_solution(exercise, &sheets[0])?;
        }
        let (prepared, pipeline) = attempt!(self.build(exercise, submission));
        let mut marked = if depth == Depth::Outcome {
            let mut compared = Vec::new();
            for sheet in sheets {
                self.start_clock(exercise);
                let frame = attempt!(self.draw(exercise, &pipeline, &sheet));
                self.stop_clock();
                let view = self.compare(exercise, sheet, frame)?;
                let failed = view.score > exercise.threshold;
                compared.push(view);
                if failed {
                    break;
                }
            }
            conclude(&mut self.answers, exercise, &compared, depth)?
        } else {
            let listed = (depth == Depth::Marks)
                .then(|| listed_as(exercise, submission))
                .flatten();
            let stored = |sheet| {
                let frame = listed
                    .as_ref()
                    .map(|answer| self.answers.frame(exercise, answer, sheet));
                Ok(frame.transpose()?.flatten().map(Rc::unwrap_or_clone))
            };
            let frames = match sheets
                .iter()
                .map(stored)
                .collect::<Result<Option<Vec<_>>>>()?
            {
                Some(frames) => frames,
                None => attempt!(self.answers.draw_with(exercise, &pipeline, &sheets)),
            };
            self.stop_clock();
            self.mark_frames(exercise, sheets.into_iter().zip(frames).collect(), depth)?
        };
        marked.verdict.findings.splice(0..0, prepared.warnings);
        Ok(Ok(marked))
    }
}

/// An audit hands in each variant, whose frames are needed for naming it anyway.
fn listed_as(exercise: &Exercise, submission: &Submission) -> Option<Answer> {
    let is_it = |&index: &usize| exercise.variant(&[index]).is_ok_and(|v| v == *submission);
    let index = (0..exercise.variants.len()).find(is_it)?;
    Some(Answer::Variants(vec![index]))
}
