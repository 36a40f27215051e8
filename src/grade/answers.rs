//! The frames of the course's own answers: drawn when first needed, or read from a pack.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::rc::Rc;
use std::slice::from_ref;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use glam::Vec3;
use lru::LruCache;
use serde::{Deserialize, Serialize};

use super::pack::Packed;
use super::packer::Packer;
use super::pictures::Pictures;
use super::store::Store;
use super::{Choices, Frame};
use crate::course::{Exercise, Setup};
use crate::render::{Pipeline, Renderer};
use crate::verdict::{Failure, WorkResult, unless_failed};

/// Compiled answers that are kept for their other views.
const PIPELINES: NonZeroUsize = NonZeroUsize::new(24).unwrap();
/// A reference that covers less of its frame cannot tell right from wrong.
const LEAST_DRAWN_SHARE: f64 = 0.005;

/// The starter, or the solution with the edits of some variants.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Answer {
    Starter,
    Variants(Vec<usize>),
}

/// One picture to draw.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FrameSpec {
    pub setup: Setup,
    pub size: [u32; 2],
}

pub struct Answers {
    pub renderer: Renderer,
    pub(super) pictures: Pictures,
    pub(super) packed: Packed,
    packer: Packer,
    store: Store,
    pipelines: LruCache<(String, Answer, Vec<u32>), Rc<Pipeline>>,
    /// The longest that one frame of each exercise's solution has taken.
    slowest: HashMap<String, Duration>,
    driver: String,
}

impl Answer {
    pub const SOLUTION: Answer = Answer::Variants(Vec::new());
}

impl FrameSpec {
    /// The graded views.
    pub fn all(exercise: &Exercise, seed: u64) -> Vec<FrameSpec> {
        let size = [exercise.size; 2];
        exercise
            .setups(seed)
            .into_iter()
            .map(|setup| FrameSpec { setup, size })
            .collect()
    }
}

impl Answers {
    pub fn new(renderer: Renderer, folder: Option<PathBuf>) -> Answers {
        let driver = renderer.gl.renderer();
        Answers {
            packer: Packer::new(&renderer.gl),
            renderer,
            packed: Packed::new(),
            pictures: Pictures::default(),
            store: Store::new(folder),
            pipelines: LruCache::new(PIPELINES),
            slowest: HashMap::new(),
            driver,
        }
    }

    pub fn driver(&self) -> &str {
        &self.driver
    }

    /// How long one frame of the solution takes here, if this process has drawn one.
    pub fn frame_time(&self, exercise: &Exercise) -> Option<Duration> {
        self.slowest.get(&exercise.name).copied()
    }

    /// The solution's frame. One that is missing, blank or has NaN is an error.
    pub fn reference(&mut self, exercise: &Exercise, spec: &FrameSpec) -> Result<Rc<Frame>> {
        let subject = || {
            let (name, view) = (&exercise.name, &spec.setup.view);
            format!("cannot use the reference of {name} in the view `{view}`")
        };
        let frame = self.frame(exercise, &Answer::SOLUTION, spec);
        (frame.and_then(|frame| frame.context("it is missing"))).with_context(subject)
    }

    /// None if the edits overlap or do not compile together, or if a pack lacks the frame.
    pub fn frame(
        &mut self,
        exercise: &Exercise,
        answer: &Answer,
        spec: &FrameSpec,
    ) -> Result<Option<Rc<Frame>>> {
        self.frame_with(exercise, answer, &Choices::default(), spec)
    }

    /// The same under a student's choices, which the starter has none of.
    pub fn frame_with(
        &mut self,
        exercise: &Exercise,
        answer: &Answer,
        choices: &Choices,
        spec: &FrameSpec,
    ) -> Result<Option<Rc<Frame>>> {
        let (answer, constants) = &match answer {
            Answer::Starter => (Answer::Starter, &[][..]),
            Answer::Variants(indices) => {
                let whole = choices.whole.filter(|whole| !indices.contains(whole));
                (
                    Answer::Variants(whole.into_iter().chain(indices.iter().copied()).collect()),
                    &choices.constants[..],
                )
            }
        };
        let is_reference = *answer == Answer::SOLUTION && constants.is_empty();
        let version = if self.store.is_shared() {
            exercise.hash()?
        } else {
            String::new()
        };
        let key = blake3::hash(&rmp_serde::to_vec(&(
            &exercise.name,
            version,
            &self.driver,
            answer,
            constants,
            spec,
        ))?);
        if let Some(frame) = self.store.get(&key) {
            return Ok(frame);
        }
        let _lock = constants.is_empty().then(|| self.store.lock(&key));
        // Another worker may have drawn it meanwhile.
        if let Some(frame) = self.store.get(&key) {
            return Ok(frame);
        }
        let frame = match (exercise.pack_seed, answer) {
            (Some(_), Answer::Variants(indices)) => {
                self.packed.frame(exercise, indices, constants, spec)?
            }
            _ if is_reference => Some(self.draw(exercise, answer, constants, spec)?),
            _ => unless_failed(self.draw(exercise, answer, constants, spec))?,
        };
        if let Some(frame) = frame.as_ref().filter(|_| is_reference) {
            ensure!(frame.nan_pixels() == 0, "it has NaN pixels");
            let covered = frame.drawn_pixels() as f64 >= LEAST_DRAWN_SHARE * frame.len() as f64;
            ensure!(covered && !frame.is_flat(), "it is blank");
        }
        let frame = frame.map(Rc::new);
        match constants.is_empty() {
            true => self.store.put(&key, frame.clone()),
            // Few others will choose the same.
            false => self.store.remember(&key, frame.clone()),
        }
        Ok(frame)
    }

    /// Draws the solution even if its frame is stored, to learn how long that takes here.
    pub fn time_solution(&mut self, exercise: &Exercise, spec: &FrameSpec) -> Result<()> {
        unless_failed(self.draw(exercise, &Answer::SOLUTION, &[], spec))?;
        Ok(())
    }

    /// Draws any pipeline. `specs` have one size.
    pub(super) fn draw_with(
        &mut self,
        exercise: &Exercise,
        pipeline: &Pipeline,
        specs: &[FrameSpec],
    ) -> WorkResult<Vec<Frame>> {
        (self.packer).frames(&mut self.renderer, exercise, pipeline, specs)
    }

    pub(super) fn draw_one(
        &mut self,
        exercise: &Exercise,
        pipeline: &Pipeline,
        spec: &FrameSpec,
    ) -> WorkResult<Frame> {
        Ok(self
            .draw_with(exercise, pipeline, from_ref(spec))?
            .remove(0))
    }

    /// Those of the solution with these variants and constants: unclamped, and the top row first.
    pub(super) fn colors(
        &mut self,
        exercise: &Exercise,
        variants: &[usize],
        constants: &[f32],
        spec: &FrameSpec,
    ) -> Result<Vec<Vec3>> {
        let pipeline = self.pipeline(exercise, &Answer::Variants(variants.to_vec()), constants)?;
        let rendered = self
            .renderer
            .picture(exercise, &pipeline, &spec.setup, spec.size)?;
        Ok(rendered
            .color
            .rows_from_top()
            .flatten()
            .map(|color| Vec3::from_slice(color))
            .collect())
    }

    fn draw(
        &mut self,
        exercise: &Exercise,
        answer: &Answer,
        constants: &[f32],
        spec: &FrameSpec,
    ) -> WorkResult<Frame> {
        let start = Instant::now();
        let pipeline = self.pipeline(exercise, answer, constants)?;
        let frame = self.draw_one(exercise, &pipeline, spec)?;
        if *answer == Answer::SOLUTION {
            let slowest = self.slowest.entry(exercise.name.clone()).or_default();
            *slowest = start.elapsed().max(*slowest);
        }
        Ok(frame)
    }

    fn pipeline(
        &mut self,
        exercise: &Exercise,
        answer: &Answer,
        constants: &[f32],
    ) -> WorkResult<Rc<Pipeline>> {
        let key = (
            exercise.name.clone(),
            answer.clone(),
            constants.iter().map(|value| value.to_bits()).collect(),
        );
        let build = || {
            let submission = match answer {
                Answer::Starter => exercise.starter()?,
                Answer::Variants(indices) if indices.len() < 2 => exercise.variant(indices)?,
                Answer::Variants(indices) => exercise
                    .variant(indices)
                    .map_err(|_| Failure::compile(Vec::new()))?,
            };
            let submission = exercise.with_constants(submission, constants);
            WorkResult::Ok(Rc::new(
                Pipeline::build(&self.renderer.gl, exercise, &submission)?.1,
            ))
        };
        Ok(self.pipelines.try_get_or_insert(key, build)?.clone())
    }
}
