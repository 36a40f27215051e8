//! What earlier frames have left in the targets that a later one reads, and replaying them.

use std::rc::Rc;

use super::plan::{PassPlan, plan};
use super::renderer::{Checks, Progress};
use super::{Pipeline, Renderer, targets};
use crate::course::{Exercise, Setup};
use crate::gl::{DrawState, Target};
use crate::verdict::WorkResult;

/// The default has no frame yet. Going on from one gives what a replay does, if only the time has changed.
#[derive(Default)]
pub struct History {
    pub frames: u32,
    /// For each pass up to the last that is fed back, as the last of those frames has left it.
    pub(super) previous: Vec<Rc<Target>>,
    /// For every pass, as the picture after them has.
    pub latest: Vec<Rc<Target>>,
}

impl History {
    /// Makes the last picture one of the frames before.
    pub fn keep_latest(&mut self) {
        if !self.latest.is_empty() {
            self.frames += 1;
            self.previous = std::mem::take(&mut self.latest);
        }
    }
}

impl Renderer {
    /// Draws the frames that lie between the history and that of `setup`.
    pub fn catch_up(
        &mut self,
        history: &mut History,
        exercise: &Exercise,
        pipeline: &Pipeline,
        setup: &Setup,
        size: [u32; 2],
    ) -> WorkResult<()> {
        let passes = exercise.fed_back_passes();
        history.latest.clear();
        if passes == 0 {
            return Ok(());
        }
        if history.previous.is_empty() {
            history.previous = self.cleared(&plan(exercise, setup, size).passes[..passes])?;
        }
        for number in history.frames..exercise.frame_number(setup) as u32 {
            let earlier = Setup {
                time: number as f32 / exercise.frame_rate,
                frame: Some(number),
                ..setup.clone()
            };
            let mut frame = Progress::new(plan(exercise, &earlier, size), &history.previous);
            self.draw_passes(&mut frame, &pipeline.passes[..passes], Checks::All)?;
            (history.frames, history.previous) = (number + 1, frame.targets);
        }
        Ok(())
    }

    /// What the first frame reads as the frame before.
    pub(super) fn cleared(&mut self, passes: &[PassPlan]) -> anyhow::Result<Vec<Rc<Target>>> {
        let clear = |pass| {
            let target = self.targets.take(&self.gl, targets::layout(pass, false))?;
            target.begin(&DrawState {
                depth_test: true,
                ..DrawState::default()
            });
            Ok(target)
        };
        passes.iter().map(clear).collect()
    }
}
