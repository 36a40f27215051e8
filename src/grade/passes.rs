//! Marks each of a student's passes by its steps, with the solution's in place of the others.
//!
//! So a fault is charged in the pass that has it, and not again in those that read its targets.

use anyhow::{Context, Result};

use super::{Answer, Compared, Frame, FrameSpec, Grader};
use crate::course::Exercise;
use crate::shader::Submission;
use crate::steps::Assessment;

impl Grader {
    /// `views` are all the graded ones.
    pub(super) fn assess(
        &mut self,
        exercise: &Exercise,
        work: &Submission,
        views: &[Compared],
        is_starters_picture: bool,
    ) -> Result<Assessment> {
        let passes: Vec<_> = exercise.student_passes().collect();
        if passes.len() == 1 {
            return self.tasks.assess(
                &mut self.answers,
                exercise,
                0,
                work,
                views,
                is_starters_picture,
            );
        }
        let specs: Vec<_> = views.iter().map(|view| view.spec.clone()).collect();
        let mut failed = Vec::new();
        for &pass in &passes {
            let alone = self.compare_alone(exercise, work, pass, &specs)?;
            failed.push(
                alone
                    .iter()
                    .any(|view| view.score > exercise.threshold)
                    .then_some(alone),
            );
        }
        // Passes that are each right alone may still not fit together.
        let is_unexplained = failed.iter().all(Option::is_none);
        let mut whole = Assessment::default();
        for (number, alone) in failed.iter().enumerate() {
            let own = alone
                .as_deref()
                .or((is_unexplained && number + 1 == passes.len()).then_some(views));
            let starters = self.is_as_in_starter(exercise, work, passes[number])?
                || is_starters_picture && number + 1 == passes.len();
            let found = match own {
                Some(own) => {
                    self.tasks
                        .assess(&mut self.answers, exercise, number, work, own, starters)?
                }
                None => self
                    .tasks
                    .right(&mut self.answers, exercise, number, &specs)?,
            };
            whole.add(found);
        }
        Ok(whole)
    }

    /// What the solution with these variants earns, for a picture that comes without its source.
    pub(super) fn share_of_variants(
        &mut self,
        exercise: &Exercise,
        indices: &[usize],
        seed: u64,
    ) -> Result<f64> {
        let mut frames = Vec::new();
        for spec in FrameSpec::all(exercise, seed) {
            let frame = self
                .answers
                .frame(exercise, &Answer::Variants(indices.to_vec()), &spec)?;
            frames.push((
                spec,
                Frame::clone(&*frame.context("the variant draws nothing")?),
            ));
        }
        let views = self.compare_all(exercise, frames)?;
        Ok(self
            .assess(exercise, &exercise.variant(indices)?, &views, false)?
            .share)
    }

    fn compare_alone(
        &mut self,
        exercise: &Exercise,
        work: &Submission,
        pass: usize,
        specs: &[FrameSpec],
    ) -> Result<Vec<Compared>> {
        let mut mixed = exercise.solution()?;
        mixed.slots.retain(|slot, _| slot.pass != pass);
        mixed.slots.extend(
            work.slots
                .iter()
                .filter(|(slot, _)| slot.pass == pass)
                .map(|(slot, file)| (*slot, file.clone())),
        );
        mixed.includes.splice(0..0, work.includes.iter().cloned());
        let drawn = self
            .build(exercise, &mixed)
            .and_then(|(_, pipeline)| self.answers.draw_with(exercise, &pipeline, specs));
        self.stop_clock();
        self.compare_all(exercise, specs.iter().cloned().zip(drawn?).collect())
    }

    fn is_as_in_starter(
        &self,
        exercise: &Exercise,
        work: &Submission,
        pass: usize,
    ) -> Result<bool> {
        let starter = exercise.starter()?;
        let mut own = work.slots.iter().filter(|(slot, _)| slot.pass == pass);
        Ok(own.all(|(slot, file)| {
            starter
                .slots
                .get(slot)
                .is_some_and(|given| given.text() == file.text())
        }))
    }
}
