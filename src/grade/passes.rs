//! Marks each of a student's passes by its steps, with the solution's in place of the others.
//!
//! So a fault is charged in the pass that has it, and not again in those that read its targets.

use anyhow::{Context, Result};

use super::{Answer, Compared, Detail, Frame, FrameSpec, Grader};
use crate::course::Exercise;
use crate::shader::Submission;
use crate::steps::Assessment;
use crate::verdict::{Finding, Kind, Verdict, WorkResult, unless_failed};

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
            let frames = self.draw_alone(exercise, work, pass, &specs)?;
            let alone = self.compare_all(exercise, specs.iter().cloned().zip(frames).collect())?;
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

    /// Gives work that draws nothing what those of its passes earn that do compile and end.
    pub(super) fn credit_working_passes(
        &mut self,
        exercise: &Exercise,
        work: &Submission,
        verdict: &mut Verdict,
    ) -> Result<()> {
        let mut begun = Vec::new();
        for pass in exercise.student_passes() {
            begun.extend((!self.is_as_in_starter(exercise, work, pass)?).then_some(pass));
        }
        if begun.len() < 2 {
            return Ok(());
        }
        let (specs, mut working) = (FrameSpec::all(exercise, verdict.seed), Vec::new());
        for &pass in &begun {
            working.extend(
                unless_failed(self.draw_alone(exercise, work, pass, &specs))?.map(|_| pass),
            );
        }
        if working.is_empty() || working == begun {
            return Ok(());
        }
        let rest = with_passes(exercise.starter()?, work, &working);
        let marked = self.try_mark(exercise, &rest, specs.clone(), Detail::Marks, true);
        let Some(mut earned) = unless_failed(marked)?.map(|marked| marked.verdict) else {
            return Ok(());
        };
        let mut steps = earned.steps.iter_mut();
        for (number, pass) in exercise.student_passes().enumerate() {
            if steps.len() == 0 {
                break;
            }
            let count = self
                .tasks
                .right(&mut self.answers, exercise, number, &specs)?
                .steps
                .len();
            for step in steps.by_ref().take(count) {
                if begun.contains(&pass) && !working.contains(&pass) {
                    step.note = Some("its pass cannot be drawn".to_owned());
                }
            }
        }
        for (part, other) in verdict.parts.iter_mut().zip(&earned.parts) {
            part.points = other.points;
        }
        let is_about_work =
            |finding: &Finding| finding.line.is_some() || finding.kind == Kind::Unsure;
        verdict
            .findings
            .extend(earned.findings.into_iter().filter(is_about_work));
        (verdict.points, verdict.steps, verdict.review) =
            (earned.points, earned.steps, earned.review);
        Ok(())
    }

    fn draw_alone(
        &mut self,
        exercise: &Exercise,
        work: &Submission,
        pass: usize,
        specs: &[FrameSpec],
    ) -> WorkResult<Vec<Frame>> {
        let drawn = self
            .build(exercise, &with_passes(exercise.solution()?, work, &[pass]))
            .and_then(|(_, pipeline)| self.answers.draw_with(exercise, &pipeline, specs));
        self.stop_clock();
        drawn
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

/// One of the course's answers, with the work's files for these passes.
fn with_passes(mut answer: Submission, work: &Submission, passes: &[usize]) -> Submission {
    answer.slots.retain(|slot, _| !passes.contains(&slot.pass));
    let own = work
        .slots
        .iter()
        .filter(|(slot, _)| passes.contains(&slot.pass));
    answer
        .slots
        .extend(own.map(|(slot, file)| (*slot, file.clone())));
    answer.includes.splice(0..0, work.includes.iter().cloned());
    answer
}
