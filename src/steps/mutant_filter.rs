//! Tells, without a driver, that an edited solution draws a plainly wrong picture.

use std::rc::Rc;

use anyhow::Result;

use super::sample::Pixels;
use super::task::Task;
use super::trace::{Trace, most_work_of_edit};
use crate::evaluate::{Chunk, LANES};
use crate::shader::CheckedStage;

/// Twice the comparator's tolerance.
const PLAIN_DIFFERENCE: f32 = 3.0 / 255.0;
/// The lanes that must differ: this many, and this many times the share that fails a view.
const LEAST_LANES: usize = 12;
const THRESHOLDS: f64 = 20.0;

pub struct MutantFilter {
    task: Rc<Task>,
    chunks: Vec<Chunk>,
    /// The solution and its right variants.
    right: Vec<Trace>,
}

impl MutantFilter {
    pub fn new(task: Rc<Task>, views: &[Pixels]) -> Result<MutantFilter> {
        let chunks = task.sample(&task.solution, views, false)?.chunks;
        let variants = task
            .exercise
            .accepted_variants()
            .filter_map(|(index, _)| task.variant(vec![index]));
        let right = [task.solution.clone()]
            .into_iter()
            .chain(variants)
            .map(|answer| Trace::new(&answer, &chunks))
            .collect();
        Ok(MutantFilter {
            task,
            chunks,
            right,
        })
    }

    /// False where only the driver can tell.
    pub fn is_plainly_wrong(&self, stages: Vec<CheckedStage>) -> bool {
        let Some((picture, answer)) = self.task.picture().zip(self.task.answer(stages).ok()) else {
            return false;
        };
        let mut edited = Trace::unrun(&Rc::new(answer), &self.chunks);
        edited.most_work = most_work_of_edit(self.right[0].longest_run());
        let lanes = (self.chunks.len() * LANES) as f64;
        let mut needed =
            LEAST_LANES.max((THRESHOLDS * self.task.exercise.threshold * lanes) as usize);
        (0..self.chunks.len()).any(|chunk| {
            edited.run(chunk, 0);
            let was_stopped = edited.runs[chunk]
                .machines
                .iter()
                .any(|machine| machine.work > edited.most_work);
            let found = picture.read(&edited, chunk);
            let right: Vec<_> = self
                .right
                .iter()
                .map(|right| picture.read(right, chunk))
                .collect();
            // A driver may well give a number where the evaluator gives NaN, so that proves nothing.
            let is_off = |lane: &usize| {
                right.iter().all(|right| {
                    let mut pairs = right[*lane]
                        .iter()
                        .flatten()
                        .zip(found[*lane].iter().flatten());
                    pairs.any(|(right, found)| (right - found).abs() > PLAIN_DIFFERENCE)
                })
            };
            needed =
                needed.saturating_sub((0..LANES).filter(|_| !was_stopped).filter(is_off).count());
            needed == 0
        })
    }
}
