//! Hands compared views to [`steps`](crate::steps), and keeps each exercise's task for the next student.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use anyhow::{Context, Result, anyhow, ensure};
use lru::LruCache;

use super::answers::Answers;
use super::frame::{STEPS, index_at, pixel_at};
use super::{Compared, Frame, FrameSpec, Grader};
use crate::course::Exercise;
use crate::evaluate::{Resources, Scene, Visibility};
use crate::shader::Submission;
use crate::steps::{Assessment, MutantFilter, Pixels, Task};
use crate::verdict::StepResult;

const TASKS_KEPT: NonZeroUsize = NonZeroUsize::new(6).unwrap();
/// The share of a reference's drawn pixels that count as its brightest.
const BRIGHT_SHARE: f64 = 0.02;
/// Every so many pixels are enough to draw a sample from. It is odd, so that columns vary.
const STRIDE: usize = 7;

pub(super) struct Tasks {
    /// By exercise and views.
    kept: LruCache<blake3::Hash, Rc<Prepared>>,
    resources: HashMap<String, Rc<Resources>>,
}

struct Prepared {
    /// One for each of the student's passes.
    tasks: Vec<Rc<Task>>,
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

    /// That of the student's pass of this `number` among theirs. `views` are all the graded ones.
    pub fn assess(
        &mut self,
        answers: &mut Answers,
        exercise: &Exercise,
        number: usize,
        work: &Submission,
        views: &[Compared],
        is_starters_picture: bool,
    ) -> Result<Assessment> {
        let prepared = self.prepared(
            answers,
            exercise,
            &FrameSpec::all(exercise, views[0].spec.setup.seed),
        )?;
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
        let assess = || prepared.tasks[number].assess(work, &pixels, is_starters_picture);
        catch_unwind(AssertUnwindSafe(assess)).map_err(|_| anyhow!("the evaluator failed"))?
    }

    /// The same for a pass that is right.
    pub fn right(
        &mut self,
        answers: &mut Answers,
        exercise: &Exercise,
        number: usize,
        specs: &[FrameSpec],
    ) -> Result<Assessment> {
        let task = &self.prepared(answers, exercise, specs)?.tasks[number];
        Ok(Assessment {
            share: task.share,
            steps: task.all_right(),
            constants: exercise.own_constants(),
            ..Assessment::default()
        })
    }

    /// That of the student's last pass. `specs` have one size.
    pub fn last(
        &mut self,
        answers: &mut Answers,
        exercise: &Exercise,
        specs: &[FrameSpec],
    ) -> Result<Rc<Task>> {
        self.prepared(answers, exercise, specs)?
            .tasks
            .last()
            .cloned()
            .context("no pass is the student's")
    }

    fn prepared(
        &mut self,
        answers: &mut Answers,
        exercise: &Exercise,
        specs: &[FrameSpec],
    ) -> Result<Rc<Prepared>> {
        let resources = self.resources.entry(exercise.name.clone()).or_default();
        let prepare = || {
            let views = specs
                .iter()
                .map(|spec| Ok(Reference::new(answers.reference(exercise, spec)?)));
            let views = views.collect::<Result<Vec<_>>>()?;
            let task = |pass| {
                let scene = scene(
                    answers,
                    exercise,
                    &exercise.solution()?,
                    pass,
                    specs,
                    resources,
                )?;
                Task::new(exercise, scene, &reference_pixels(&views))
            };
            let tasks = exercise
                .student_passes()
                .map(task)
                .collect::<Result<Vec<_>>>()?;
            let total: f64 = tasks.iter().map(|task| task.weight).sum();
            ensure!(total > 0.0, "the starter does every step already");
            let shared = |mut task: Task| {
                task.share = task.weight / total;
                Rc::new(task)
            };
            Ok(Rc::new(Prepared {
                tasks: tasks.into_iter().map(shared).collect(),
                views,
            }))
        };
        Ok(self
            .kept
            .try_get_or_insert(key(exercise, specs)?, prepare)?
            .clone())
    }
}

impl Grader {
    /// What the graded views feed to one of the student's passes, and what the solution shows of it if there is one.
    pub fn scene(
        &mut self,
        exercise: &Exercise,
        work: &Submission,
        pass: usize,
        specs: &[FrameSpec],
    ) -> Result<(Rc<Scene>, Option<Rc<Visibility>>)> {
        // A later pass reads what the student's own earlier ones drew.
        let kept = self
            .tasks
            .kept
            .get(&key(exercise, specs)?)
            .map(|prepared| &prepared.tasks[0]);
        if let Some(task) = kept.filter(|task| {
            task.scene.pass == pass && task.scene.uses == 1 && !exercise.has_feedback()
        }) {
            return Ok((task.scene.clone(), Some(task.visibility.clone())));
        }
        let resources = self
            .tasks
            .resources
            .entry(exercise.name.clone())
            .or_default();
        Ok((
            scene(&mut self.answers, exercise, work, pass, specs, resources)?,
            None,
        ))
    }

    /// What one picture feeds to one pass, whatever others run its files.
    pub fn scene_of_one(
        &mut self,
        exercise: &Exercise,
        work: &Submission,
        pass: usize,
        spec: &FrameSpec,
    ) -> Result<Rc<Scene>> {
        let resources = self
            .tasks
            .resources
            .entry(exercise.name.clone())
            .or_default()
            .clone();
        let setups = std::slice::from_ref(&spec.setup);
        Scene::new(
            &mut self.answers.renderer,
            exercise,
            work,
            &[pass],
            setups,
            spec.size,
            resources,
        )
        .map(Rc::new)
    }

    /// The error says why the exercise has no steps.
    pub fn steps(&mut self, exercise: &Exercise, seed: u64) -> Result<Vec<StepResult>> {
        let prepared =
            self.tasks
                .prepared(&mut self.answers, exercise, &FrameSpec::all(exercise, seed))?;
        Ok(prepared
            .tasks
            .iter()
            .flat_map(|task| task.all_right())
            .collect())
    }

    pub fn mutant_filter(&mut self, exercise: &Exercise, pass: usize) -> Result<MutantFilter> {
        let prepared =
            self.tasks
                .prepared(&mut self.answers, exercise, &FrameSpec::all(exercise, 0))?;
        let task = prepared
            .tasks
            .iter()
            .find(|task| task.scene.pass == pass)
            .context("that pass is given")?;
        MutantFilter::new(task.clone(), &reference_pixels(&prepared.views))
    }
}

fn key(exercise: &Exercise, specs: &[FrameSpec]) -> Result<blake3::Hash> {
    Ok(blake3::hash(&rmp_serde::to_vec(&(&exercise.name, specs))?))
}

fn scene(
    answers: &mut Answers,
    exercise: &Exercise,
    work: &Submission,
    pass: usize,
    specs: &[FrameSpec],
    resources: &Rc<Resources>,
) -> Result<Rc<Scene>> {
    let setups: Vec<_> = specs.iter().map(|spec| spec.setup.clone()).collect();
    Scene::new(
        &mut answers.renderer,
        exercise,
        work,
        &Vec::from_iter(exercise.uses_of(pass)),
        &setups,
        specs[0].size,
        resources.clone(),
    )
    .map(Rc::new)
}

/// The references, each held against itself.
fn reference_pixels(views: &[Reference]) -> Vec<Pixels<'_>> {
    views
        .iter()
        .map(|view| view.against(&view.frame, Vec::new()))
        .collect()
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
        let color = |frame: &Frame, pixel: [u32; 2]| {
            let index = index_at(frame.size, pixel);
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
