//! Compiles and draws a submission of which one stage reports a value.

use anyhow::Result;

use crate::course::Exercise;
use crate::gl::Pixels;
use crate::grade::{FrameSpec, Grader};
use crate::render::{History, Inspection, LoweredPasses, Pipeline};
use crate::verdict::WorkResult;

pub(super) struct Prober<'s> {
    grader: &'s mut Grader,
    exercise: &'s Exercise,
    pipeline: Pipeline,
    history: History,
}

impl<'s> Prober<'s> {
    /// `lowered` ends with the stage that reports.
    pub fn new(
        grader: &'s mut Grader,
        exercise: &'s Exercise,
        lowered: &LoweredPasses,
        history: History,
    ) -> WorkResult<Prober<'s>> {
        let pipeline = Pipeline::new(&grader.answers.renderer.gl, lowered)?;
        Ok(Prober {
            grader,
            exercise,
            pipeline,
            history,
        })
    }

    /// `wanted` is what the stage reads from its control texel.
    pub fn draw(
        &mut self,
        spec: &FrameSpec,
        wanted: f32,
        pixel: Option<[u32; 2]>,
    ) -> Result<Pixels> {
        self.grader.start_clock(self.exercise);
        let control = Pixels {
            size: [1, 1],
            values: vec![[wanted, 0.0, 0.0, 0.0]],
        };
        let inspection = Inspection {
            control: &control,
            history: &self.history,
            pixel,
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
