//! Says why work is wrong, by drawing instrumented copies of it. docs/explaining.md has the methods.
//!
//! Nothing here decides a mark, and everything here runs in a worker.

mod batch;
mod changes;
mod mutants;
mod probe;
mod sanitizer;
mod suspects;
#[cfg(test)]
mod tests;

use anyhow::Result;

use crate::course::Exercise;
use crate::gl::Pixels;
use crate::grade::{FrameSpec, Grader};
use crate::render::{Inspection, LoweredPasses, Pipeline, read_stages};
use crate::shader::{CheckedStage, Report, Stage, StageText, Submission};
use crate::verdict::{Failure, WorkError, WorkResult};
pub use mutants::{Mutant, Mutants, mutants};
pub use probe::{Question, Reading, probe};
pub use sanitizer::sanitize;
pub use suspects::suspects;

/// An exercise, and the means to draw a submission of it with one stage replaced.
struct Instrumenter<'s> {
    grader: &'s mut Grader,
    exercise: &'s Exercise,
    /// A student's work has a deadline for each compile and draw. The course's own has none.
    is_timed: bool,
}

impl<'s> Instrumenter<'s> {
    fn new(grader: &'s mut Grader, exercise: &'s Exercise) -> Instrumenter<'s> {
        Instrumenter {
            grader,
            exercise,
            is_timed: true,
        }
    }

    fn start_clock(&self) {
        if self.is_timed {
            self.grader.start_clock(self.exercise);
        }
    }

    /// The files and their stages, with numeric macros made constants if they still compile so.
    fn read_for_changes(
        &self,
        submission: &Submission,
    ) -> WorkResult<(Submission, Vec<CheckedStage>)> {
        self.start_clock();
        let read = |files: Submission| {
            let stages = read_stages(self.exercise, &files, "")?;
            Ok((files, stages))
        };
        read(changes::with_named_constants(submission))
            .or_else(|_: WorkError| read(submission.clone()))
    }

    /// Compiles `units` with `edited` in place of its stage, and has `reporter` give the report.
    fn build(
        &self,
        stages: &[CheckedStage],
        edited: &StageText,
        reporter: Stage,
        report: &Report,
        loop_budget: u32,
    ) -> WorkResult<Pipeline> {
        self.start_clock();
        let mut through = Vec::new();
        for checked in stages.iter().filter(|checked| checked.stage <= reporter) {
            let source = if checked.stage == edited.stage {
                edited
            } else {
                &**checked
            };
            through.push(
                match checked.stage {
                    stage if stage == reporter => report.added_to(source).compile(),
                    stage if stage == edited.stage => source.compile(),
                    _ => Ok(checked.clone()),
                }
                .map_err(Failure::compile)?,
            );
        }
        let lowered = LoweredPasses::reporting(self.exercise, &through, loop_budget)?;
        Pipeline::new(&self.grader.answers.renderer.gl, &lowered)
    }

    fn inspect(
        &mut self,
        pipeline: &Pipeline,
        spec: &FrameSpec,
        control: &Pixels,
        clear: [f32; 4],
        crop: Option<[u32; 4]>,
    ) -> Result<Pixels> {
        self.start_clock();
        let inspection = Inspection {
            control,
            clear,
            crop,
        };
        self.grader.answers.renderer.inspect(
            self.exercise,
            pipeline,
            &spec.setup,
            spec.size,
            inspection,
        )
    }
}

fn replaced(stages: &[CheckedStage], edited: &CheckedStage) -> Vec<CheckedStage> {
    stages
        .iter()
        .map(|checked| {
            if checked.stage == edited.stage {
                edited
            } else {
                checked
            }
            .clone()
        })
        .collect()
}

/// A control texture of one texel.
fn control(first: f32, second: f32) -> Pixels {
    Pixels {
        size: [1, 1],
        values: vec![[first, second, 0.0, 0.0]],
    }
}
