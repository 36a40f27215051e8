//! Hands compared views to [`steps`](crate::steps), and keeps each exercise's task for the next student.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use anyhow::{Context, Result, anyhow};
use lru::LruCache;

use super::answers::Answers;
use super::frame::STEPS;
use super::{Answer, Compared, Frame, FrameSpec, Grader};
use crate::course::Exercise;
use crate::evaluate::{Resources, Scene, Visibility};
use crate::shader::Submission;
use crate::steps::{Assessment, Pixels, Screen, Task};
use crate::verdict::StepResult;

const TASKS_KEPT: NonZeroUsize = NonZeroUsize::new(6).unwrap();
/// The share of a reference's drawn pixels that count as its brightest.
const BRIGHT_SHARE: f64 = 0.02;
/// Every so many pixels are enough to draw a sample from. It is odd, so that columns vary.
const STRIDE: usize = 7;

/// The number of a view, and a pixel of it from the bottom left.
pub type ViewPixel = (usize, [u32; 2]);

pub(super) struct Tasks {
    /// By exercise and seed.
    kept: LruCache<(String, u64), Rc<Prepared>>,
    resources: HashMap<String, Rc<Resources>>,
}

struct Prepared {
    task: Rc<Task>,
    views: Vec<Reference>,
}

struct Reference {
    frame: Rc<Frame>,
    bright: Vec<[u32; 2]>,
    drawn: Vec<[u32; 2]>,
}

impl Tasks {
    pub fn new() -> Tasks {
        Tasks {
            kept: LruCache::new(TASKS_KEPT),
            resources: HashMap::new(),
        }
    }

    /// `views` are all the graded ones.
    pub fn assess(
        &mut self,
        answers: &mut Answers,
        exercise: &Exercise,
        work: &Submission,
        views: &[Compared],
        is_starters_picture: bool,
    ) -> Result<Assessment> {
        let prepared = self.prepared(answers, exercise, views[0].spec.setup.seed)?;
        let pixels = prepared.views.iter().zip(views).map(|(reference, view)| {
            let is_wrong = |index: &usize| view.wrong.pixels[*index];
            let stride = if view.wrong.count() > 1000 { STRIDE } else { 1 };
            let wrong = (0..view.yours.len())
                .step_by(stride)
                .filter(is_wrong)
                .map(|index| pixel_at(&view.yours, index));
            let is_failed = view.score > exercise.threshold;
            reference.against(&view.yours, wrong.filter(|_| is_failed).collect())
        });
        let pixels: Vec<_> = pixels.collect();
        let assess = || prepared.task.assess(work, &pixels, is_starters_picture);
        catch_unwind(AssertUnwindSafe(assess)).map_err(|_| anyhow!("the evaluator failed"))?
    }

    /// What the solution with these variants earns, for a picture that comes without its source.
    pub fn share_of_variants(
        &mut self,
        answers: &mut Answers,
        exercise: &Exercise,
        indices: &[usize],
        seed: u64,
    ) -> Result<f64> {
        let mut views = Vec::new();
        for spec in FrameSpec::all(exercise, seed) {
            let frame = answers.frame(exercise, &Answer::Variants(indices.to_vec()), &spec)?;
            let frame = Rc::unwrap_or_clone(frame.context("the variant draws nothing")?);
            views.push(Compared::new(answers, exercise, spec, frame)?);
        }
        Ok(self
            .assess(
                answers,
                exercise,
                &exercise.variant(indices)?,
                &views,
                false,
            )?
            .share)
    }

    fn prepared(
        &mut self,
        answers: &mut Answers,
        exercise: &Exercise,
        seed: u64,
    ) -> Result<Rc<Prepared>> {
        let resources = self.resources.entry(exercise.name.clone()).or_default();
        let prepare = || {
            let specs = FrameSpec::all(exercise, seed);
            let views = specs
                .iter()
                .map(|spec| Ok(Reference::new(answers.reference(exercise, spec)?)));
            let views = views.collect::<Result<Vec<_>>>()?;
            let scene = Scene::new(
                &mut answers.renderer,
                exercise,
                &exercise.solution()?,
                &exercise.setups(seed),
                resources.clone(),
            )?;
            let pixels: Vec<_> = views
                .iter()
                .map(|view| view.against(&view.frame, Vec::new()))
                .collect();
            let task = Rc::new(Task::new(exercise, Rc::new(scene), &pixels)?);
            drop(pixels);
            anyhow::Ok(Rc::new(Prepared { task, views }))
        };
        Ok(self
            .kept
            .try_get_or_insert((exercise.name.clone(), seed), prepare)?
            .clone())
    }
}

impl Grader {
    /// What the graded views feed to the student's pass, and what the solution shows of it if there is one.
    pub fn scene(
        &mut self,
        exercise: &Exercise,
        work: &Submission,
        seed: u64,
    ) -> Result<(Rc<Scene>, Option<Rc<Visibility>>)> {
        if let Some(prepared) = self.tasks.kept.get(&(exercise.name.clone(), seed)) {
            return Ok((
                prepared.task.scene.clone(),
                Some(prepared.task.visibility.clone()),
            ));
        }
        let resources = self
            .tasks
            .resources
            .entry(exercise.name.clone())
            .or_default()
            .clone();
        let scene = Scene::new(
            &mut self.answers.renderer,
            exercise,
            work,
            &exercise.setups(seed),
            resources,
        )?;
        Ok((Rc::new(scene), None))
    }

    /// The error says why the exercise has no steps.
    pub fn steps(&mut self, exercise: &Exercise, seed: u64) -> Result<Vec<StepResult>> {
        Ok(self
            .tasks
            .prepared(&mut self.answers, exercise, seed)?
            .task
            .all_right())
    }

    pub fn screen(&mut self, exercise: &Exercise) -> Result<Screen> {
        let prepared = self.tasks.prepared(&mut self.answers, exercise, 0)?;
        let pixels: Vec<_> = prepared
            .views
            .iter()
            .map(|view| view.against(&view.frame, Vec::new()))
            .collect();
        Screen::new(prepared.task.clone(), &pixels)
    }
}

/// A few of each view's.
pub(super) fn nan_pixels(views: &[Compared]) -> Vec<ViewPixel> {
    let mut found = Vec::new();
    for (number, Compared { yours, .. }) in views.iter().enumerate() {
        let count = yours.nan_pixels();
        let all = (0..yours.len())
            .take_while(|_| count > 0)
            .filter(|index| yours.is_nan(*index));
        found.extend(
            all.step_by(count / 16 + 1)
                .map(|index| (number, pixel_at(yours, index))),
        );
    }
    found
}

impl Reference {
    fn new(frame: Rc<Frame>) -> Reference {
        let mut drawn: Vec<_> = (0..frame.len())
            .step_by(STRIDE)
            .filter(|index| frame.is_drawn(*index))
            .collect();
        let pixels = |indices: &[usize]| {
            indices
                .iter()
                .map(|index| pixel_at(&frame, *index))
                .collect()
        };
        let all = pixels(&drawn);
        drawn.sort_by_cached_key(|index| -frame.steps(*index).iter().sum::<i32>());
        let bright = pixels(&drawn[..(BRIGHT_SHARE * drawn.len() as f64).ceil() as usize]);
        Reference {
            frame,
            bright,
            drawn: all,
        }
    }

    fn against<'a>(&'a self, yours: &'a Frame, wrong: Vec<[u32; 2]>) -> Pixels<'a> {
        let color = |frame: &Frame, [x, y]: [u32; 2]| {
            let index = ((frame.size[1] - 1 - y) * frame.size[0] + x) as usize;
            match frame.is_nan(index) {
                true => [f32::NAN; 3],
                false => frame.steps(index).map(|steps| steps as f32 / STEPS as f32),
            }
        };
        Pixels {
            wrong,
            bright: &self.bright,
            drawn: &self.drawn,
            colors: Box::new(move |pixel| [color(&self.frame, pixel), color(yours, pixel)]),
        }
    }
}

/// From the bottom left.
fn pixel_at(frame: &Frame, index: usize) -> [u32; 2] {
    let [width, height] = frame.size;
    [index as u32 % width, height - 1 - index as u32 / width]
}
