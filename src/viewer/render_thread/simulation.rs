//! Keeps the frames that a program has drawn, so that the next goes on from them.

use crate::course::{Exercise, Setup};
use crate::grade::FrameSpec;
use crate::render::{History, plan};

#[derive(Default)]
pub struct Simulation {
    history: History,
    /// What the history depends on: the sizes of its targets, and the setup without its time.
    depends_on: Option<(Vec<[u32; 2]>, Option<Setup>)>,
}

impl Simulation {
    /// A graded picture is always that of a replay. In the playground, the past stays as it was drawn.
    pub fn history_for(
        &mut self,
        exercise: &Exercise,
        FrameSpec { setup, size }: &FrameSpec,
    ) -> &mut History {
        let sizes = plan(exercise, setup, *size).passes[..exercise.fed_back_passes()]
            .iter()
            .map(|pass| pass.size)
            .collect();
        let timeless = Setup {
            time: 0.0,
            ..setup.clone()
        };
        let depends_on = Some((sizes, Some(timeless).filter(|_| !exercise.is_playground())));
        let frame = exercise.frame_number(setup) as u32;
        if !exercise.has_feedback() || depends_on != self.depends_on || frame < self.history.frames
        {
            *self = Simulation {
                history: History::default(),
                depends_on,
            };
        } else if exercise.is_playground() && frame > self.history.frames {
            self.history.keep_latest();
        }
        &mut self.history
    }
}
