//! Chooses the points at which two answers are compared.

use std::rc::Rc;

use anyhow::Result;

use super::outputs::Output;
use super::task::Task;
use super::trace::{Answer, Trace};
use crate::course::Role;
use crate::evaluate::{Chunk, LANES, Point, Visibility, lanes_of};

const CHUNKS: usize = 16;
const WRONG_CHUNKS: usize = 7;
const BRIGHT_CHUNKS: usize = 3;
/// Points that prove unfit are dropped, so this many more chunks are drawn.
const SPARE_CHUNKS: usize = 3;
/// A right variant that differs on fewer lanes than this only marks where right answers part.
const LOCAL_SHARE: f32 = 0.3;
/// Between the evaluator and the driver, in the picture's units.
const AGREEMENT: f32 = 3.0 / 255.0;

/// One view as the driver drew it. Pixels count from the bottom left.
pub struct Pixels<'a> {
    /// Those that the work has wrong.
    pub wrong: Vec<[u32; 2]>,
    /// The brightest of the reference, since highlights are small and much goes wrong in them.
    pub bright: &'a [[u32; 2]],
    pub drawn: &'a [[u32; 2]],
    /// The colour of the reference, and that of the work, as the comparator has them.
    pub colors: Box<dyn Fn([u32; 2]) -> [[f32; 3]; 2] + 'a>,
}

/// The points that a work is compared at.
pub(super) struct Sample {
    pub chunks: Vec<Chunk>,
    /// The evaluator's colours for the work are not the driver's.
    pub is_doubtful: bool,
}

impl Task {
    /// How many pixels are run together.
    pub(super) fn group(&self, work: &Answer) -> usize {
        if work.bound.pass.has_derivatives || self.solution.bound.pass.has_derivatives {
            4
        } else {
            1
        }
    }

    /// Leaves out the points where the evaluator and the driver differ, and those where right answers do.
    pub(super) fn sample(
        &self,
        work: &Rc<Answer>,
        views: &[Pixels],
        is_drawn: bool,
    ) -> Result<Sample> {
        let group = self.group(work);
        let chunks = choose(&self.visibility, views, group);
        let (solution, lanes) = (Trace::new(&self.solution, &chunks), chunks.len() * LANES);
        let differing = |other: &Trace, outputs: &dyn Fn(&Output) -> bool| {
            let mut differs = vec![false; lanes];
            for (chunk, (_, output)) in (0..chunks.len())
                .flat_map(|chunk| self.outputs.iter().map(move |output| (chunk, output)))
                .filter(|(_, (_, output))| outputs(output))
            {
                let (_, mask) =
                    output.agreement(&output.read(&solution, chunk), &output.read(other, chunk));
                lanes_of(mask).for_each(|lane| differs[chunk * LANES + lane] = true);
            }
            differs
        };
        let mut unfit = self.unlike_driver(&solution, views, 0, group);
        let mut is_doubtful = false;
        let mut add = |more: Vec<bool>, most: f32| {
            let is_few = more.iter().filter(|lane| **lane).count() as f32 <= most * lanes as f32;
            unfit
                .iter_mut()
                .zip(more)
                .for_each(|(unfit, more)| *unfit |= more && is_few);
            is_few
        };
        for variant in self
            .exercise
            .accepted_variants()
            .filter(|(_, variant)| variant.role != Role::Whole)
            .filter_map(|(index, _)| self.variant(vec![index]))
        {
            add(
                differing(&Trace::new(&variant, &chunks), &|_| true),
                LOCAL_SHARE,
            );
        }
        // Noise from a hash differs between any two machines.
        if is_drawn && self.exercise.estimate.is_none() {
            let work = Trace::new(work, &chunks);
            // Elsewhere the work's own pixel shows another point.
            if !differing(&work, &|output| !matches!(output, Output::Color { .. })).contains(&true)
            {
                is_doubtful = !add(self.unlike_driver(&work, views, 1, group), LOCAL_SHARE);
            }
        }
        let chunks = without(&chunks, group, &unfit);
        anyhow::ensure!(
            chunks.len() >= 4,
            "the evaluator and the driver do not agree on the solution"
        );
        Ok(Sample {
            chunks,
            is_doubtful,
        })
    }

    /// For each lane. `which` is 0 for the reference, and 1 for the work.
    fn unlike_driver(
        &self,
        trace: &Trace,
        views: &[Pixels],
        which: usize,
        group: usize,
    ) -> Vec<bool> {
        let picture = self.picture();
        let mut unlike = Vec::new();
        for (chunk, run) in trace.runs.iter().enumerate() {
            let colors = picture
                .map(|output| output.read(trace, chunk))
                .unwrap_or_default();
            let is_unlike = |lane: usize| {
                let (point, side) = (run.chunk[lane], self.scene.size);
                let pixel = [0, 1].map(|axis| (point.frag_coord[axis] as u32).min(side[axis] - 1));
                let drawn = (views[self.scene.items[point.item].view].colors)(pixel)[which];
                let is_off = |(ours, theirs): (&f32, f32)| (ours - theirs).abs() > AGREEMENT;
                let is_nan = |color: &[f32]| color.iter().any(|value| value.is_nan());
                colors[lane].first().is_some_and(|color| {
                    is_nan(color) != is_nan(&drawn) || color.iter().zip(drawn).any(is_off)
                })
            };
            // The other pixels of a quad may show other triangles.
            unlike
                .extend((0..LANES).map(|lane| (lane / group * group..).take(group).all(is_unlike)));
        }
        unlike
    }
}

/// The wrong pixels come first. With a `group` of 4, each pixel brings the rest of its quad.
pub(super) fn choose(visibility: &Visibility, views: &[Pixels], group: usize) -> Vec<Chunk> {
    // A fixed seed, so that the same work always gets the same mark.
    let mut random = fastrand::Rng::with_seed(1);
    let mut points = Vec::new();
    for (kind, chunks) in [WRONG_CHUNKS, BRIGHT_CHUNKS, usize::MAX]
        .into_iter()
        .enumerate()
    {
        let until = (points.len() / LANES)
            .saturating_add(chunks)
            .min(CHUNKS + SPARE_CHUNKS);
        let pixels_of = |view: usize| {
            [
                &views[view].wrong[..],
                views[view].bright,
                views[view].drawn,
            ][kind]
        };
        let open: Vec<_> = (0..views.len())
            .filter(|&view| !pixels_of(view).is_empty())
            .collect();
        for &view in open.iter().cycle().take(8 * CHUNKS * LANES) {
            let pixel = pixels_of(view)[random.u32(..pixels_of(view).len() as u32) as usize];
            match group {
                _ if points.len() >= until * LANES => break,
                1 => points.extend(visibility.point(view, pixel)),
                _ => points.extend(
                    visibility
                        .quad(view, pixel)
                        .into_iter()
                        .flat_map(|(quad, _)| quad),
                ),
            }
        }
    }
    points.as_chunks().0.to_vec()
}

/// Without the groups that have an unfit lane.
fn without(chunks: &[Chunk], group: usize, is_unfit: &[bool]) -> Vec<Chunk> {
    let groups = chunks
        .as_flattened()
        .chunks(group)
        .zip(is_unfit.chunks(group));
    let points: Vec<Point> = groups
        .filter(|(_, unfit)| !unfit.contains(&true))
        .flat_map(|(points, _)| points)
        .copied()
        .collect();
    points.as_chunks().0.iter().take(CHUNKS).copied().collect()
}
