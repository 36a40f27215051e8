//! Compiles and draws a submission of which one stage reports a value.

use anyhow::Result;

use crate::course::Exercise;
use crate::gl::Pixels;
use crate::grade::{FrameSpec, Grader};
use crate::render::{Inspection, LoweredPasses, Pipeline};
use crate::shader::{CheckedStage, Report, StageText};
use crate::verdict::{Failure, WorkResult};

pub(super) struct Prober<'s> {
    grader: &'s mut Grader,
    exercise: &'s Exercise,
    pipeline: Pipeline,
}

impl<'s> Prober<'s> {
    /// `edited` takes the place of its stage, and gives the report.
    pub fn new(
        grader: &'s mut Grader,
        exercise: &'s Exercise,
        stages: &[CheckedStage],
        edited: &StageText,
        report: &Report,
    ) -> WorkResult<Prober<'s>> {
        grader.start_clock(exercise);
        let mut through: Vec<_> = stages
            .iter()
            .filter(|checked| checked.stage < edited.stage)
            .cloned()
            .collect();
        through.push(
            report
                .added_to(edited)
                .compile()
                .map_err(Failure::compile)?,
        );
        let pipeline = Pipeline::new(
            &grader.answers.renderer.gl,
            &LoweredPasses::reporting(exercise, &through)?,
        )?;
        Ok(Prober {
            grader,
            exercise,
            pipeline,
        })
    }

    /// `wanted` is what the stage reads from its control texel.
    pub fn draw(
        &mut self,
        spec: &FrameSpec,
        wanted: f32,
        crop: Option<[u32; 4]>,
    ) -> Result<Pixels> {
        self.grader.start_clock(self.exercise);
        let control = Pixels {
            size: [1, 1],
            values: vec![[wanted, 0.0, 0.0, 0.0]],
        };
        let inspection = Inspection {
            control: &control,
            clear: [0.0; 4],
            crop,
        };
        self.grader.answers.renderer.inspect(
            self.exercise,
            &self.pipeline,
            &spec.setup,
            spec.size,
            inspection,
        )
    }
}
