//! The frames of the course's own answers: drawn when first needed, or read from a pack.

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;
use std::slice::from_ref;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::Frame;
use super::packer::Packer;
use super::pictures::Pictures;
use super::store::Store;
use crate::course::{Exercise, Setup};
use crate::render::{Pipeline, Renderer};
use crate::verdict::{Attempt, Failure};

/// Compiled answers that are kept for their other views.
const PIPELINES: usize = 24;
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
pub struct Sheet {
    pub setup: Setup,
    pub size: [u32; 2],
}

pub struct Answers {
    pub renderer: Renderer,
    pub(super) pictures: Pictures,
    packer: Packer,
    store: Store,
    pipelines: HashMap<(String, Answer), Rc<Pipeline>>,
    /// The longest that one frame of each exercise's solution has taken.
    slowest: HashMap<String, Duration>,
    driver: String,
}

impl Answer {
    pub const SOLUTION: Answer = Answer::Variants(Vec::new());
}

/// Where a pack keeps the frame of the solution with these variants' edits.
pub fn pack_path(exercise: &Exercise, variants: &[usize], view: &str) -> String {
    let name = |&index: &usize| format!("+{}", exercise.variants[index].name);
    let names: String = variants.iter().map(name).collect();
    format!("frames/{view}/reference{names}.png")
}

impl Sheet {
    /// The graded views.
    pub fn all(exercise: &Exercise, seed: u64) -> Vec<Sheet> {
        let size = [exercise.size; 2];
        exercise
            .setups(seed)
            .into_iter()
            .map(|setup| Sheet { setup, size })
            .collect()
    }
}

impl Answers {
    pub fn new(renderer: Renderer, folder: Option<PathBuf>) -> Answers {
        let driver = renderer.gl.renderer();
        Answers {
            packer: Packer::new(&renderer.gl),
            renderer,
            pictures: Pictures::default(),
            store: Store::new(folder),
            pipelines: HashMap::new(),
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
    pub fn reference(&mut self, exercise: &Exercise, sheet: &Sheet) -> Result<Rc<Frame>> {
        let subject = || {
            let (name, view) = (&exercise.name, &sheet.setup.view);
            format!("cannot use the reference of {name} in the view `{view}`")
        };
        let frame = self.frame(exercise, &Answer::SOLUTION, sheet);
        (frame.and_then(|frame| frame.context("it is missing"))).with_context(subject)
    }

    /// None if the edits overlap or do not compile together, or if a pack lacks the frame.
    pub fn frame(
        &mut self,
        exercise: &Exercise,
        answer: &Answer,
        sheet: &Sheet,
    ) -> Result<Option<Rc<Frame>>> {
        let version = if self.store.is_shared() {
            exercise.hash()?
        } else {
            String::new()
        };
        let key = format!(
            "{} {version} {} {answer:?} {sheet:?}",
            exercise.name, self.driver
        );
        if let Some(frame) = self.store.get(&key) {
            return Ok(frame);
        }
        let _claim = self.store.claim(&key);
        if let Some(frame) = self.store.get(&key) {
            return Ok(frame);
        }
        let frame = match (exercise.pack_seed, answer) {
            (Some(seed), Answer::Variants(indices)) => packed(exercise, indices, sheet, seed)?,
            _ if *answer == Answer::SOLUTION => Some(self.draw(exercise, answer, sheet)??),
            _ => self.draw(exercise, answer, sheet)?.ok(),
        };
        if let Some(frame) = frame.as_ref().filter(|_| *answer == Answer::SOLUTION) {
            ensure!(frame.nan_pixels() == 0, "it has NaN pixels");
            let covered = frame.drawn_pixels() as f64 >= LEAST_DRAWN_SHARE * frame.len() as f64;
            ensure!(covered && !frame.is_flat(), "it is blank");
        }
        let frame = frame.map(Rc::new);
        self.store.put(&key, frame.clone());
        Ok(frame)
    }

    /// Draws the solution even if its frame is stored, to learn how long that takes here.
    pub fn time_solution(&mut self, exercise: &Exercise, sheet: &Sheet) -> Result<()> {
        _ = self.draw(exercise, &Answer::SOLUTION, sheet)?;
        Ok(())
    }

    /// Draws any pipeline. `sheets` have one size.
    pub(super) fn draw_with(
        &mut self,
        exercise: &Exercise,
        pipeline: &Pipeline,
        sheets: &[Sheet],
    ) -> Attempt<Vec<Frame>> {
        (self.packer).frames(&mut self.renderer, exercise, pipeline, sheets)
    }

    pub(super) fn draw_one(
        &mut self,
        exercise: &Exercise,
        pipeline: &Pipeline,
        sheet: &Sheet,
    ) -> Attempt<Frame> {
        let frames = self.draw_with(exercise, pipeline, from_ref(sheet))?;
        Ok(frames.map(|mut frames| frames.remove(0)))
    }

    fn draw(&mut self, exercise: &Exercise, answer: &Answer, sheet: &Sheet) -> Attempt<Frame> {
        let start = Instant::now();
        let key = (exercise.name.clone(), answer.clone());
        if !self.pipelines.contains_key(&key) {
            let submission = match answer {
                Answer::Starter => exercise.starter()?,
                Answer::Variants(indices) if indices.len() < 2 => exercise.variant(indices)?,
                Answer::Variants(indices) => {
                    attempt!(Ok(exercise
                        .variant(indices)
                        .map_err(|_| Failure::compile(Vec::new()))))
                }
            };
            let (_, pipeline) = attempt!(Pipeline::build(&self.renderer.gl, exercise, &submission));
            if self.pipelines.len() >= PIPELINES {
                self.pipelines.clear();
            }
            self.pipelines.insert(key.clone(), Rc::new(pipeline));
        }
        let pipeline = self.pipelines[&key].clone();
        let frame = attempt!(self.draw_one(exercise, &pipeline, sheet));
        if *answer == Answer::SOLUTION {
            let slowest = self.slowest.entry(key.0).or_default();
            *slowest = start.elapsed().max(*slowest);
        }
        Ok(Ok(frame))
    }
}

fn packed(
    exercise: &Exercise,
    variants: &[usize],
    sheet: &Sheet,
    seed: u64,
) -> Result<Option<Frame>> {
    ensure!(
        Sheet::all(exercise, seed).contains(sheet),
        "a pack has references only for its fixed views, at seed {seed} and size {0}x{0}",
        exercise.size
    );
    let own = exercise.files.own();
    let path = pack_path(exercise, variants, &sheet.setup.view);
    if !own.has(&path) {
        return Ok(None);
    }
    let frame = Frame::decode(&own.read(&path)?)
        .with_context(|| format!("cannot read {}", own.describe(&path)))?;
    ensure!(
        frame.size == sheet.size,
        "{} has the wrong size",
        own.describe(&path)
    );
    Ok(Some(frame))
}
