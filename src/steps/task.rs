//! One pass of an exercise under one seed, ready to hold any student's work against: its answers and its steps.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::num::NonZeroUsize;
use std::rc::Rc;

use anyhow::{Context, Result};
use lru::LruCache;

use super::checkpoints::Reference;
use super::edits::Numbers;
use super::outputs::{Output, outputs};
use super::plan::{self, Step};
use super::reading::{answer, own_answer};
use super::sample::{self, Pixels};
use super::trace::{Answer, Trace};
use crate::course::{Exercise, Role};
use crate::evaluate::{Chunk, LANES, Scene, Visibility};
use crate::shader::{CheckedStage, Submission};

const VARIANTS_KEPT: NonZeroUsize = NonZeroUsize::new(256).unwrap();
/// Of the lanes. On the rest, bounds part as a hit and a miss do, and those are left out of a sample.
const BOUNDED_SHARE: f32 = 0.93;
const MOST_SLACK: f32 = 6.0 / 255.0;

pub struct Task {
    pub(super) exercise: Exercise,
    pub scene: Rc<Scene>,
    /// What its steps weigh together, and the share of the exercise's points that this makes.
    pub weight: f64,
    pub share: f64,
    /// Of the solution.
    pub visibility: Rc<Visibility>,
    pub(super) solution: Rc<Answer>,
    /// Each with its name in the solution.
    pub(super) outputs: Vec<(String, Output)>,
    pub(super) steps: Vec<Step>,
    /// The step of each checkpoint.
    pub(super) owners: HashMap<String, usize>,
    /// Those that are the same at every point, and those that the starter has right.
    constant_keys: HashSet<String>,
    given_keys: HashSet<String>,
    pub(super) numbers: Numbers,
    pub(super) starter: Rc<Answer>,
    /// Without their spaces: the starter's lines, and whether the solution keeps each.
    starter_lines: HashMap<String, bool>,
    /// None where the edits overlap, or do not compile together.
    variants: RefCell<LruCache<Vec<usize>, Option<Rc<Answer>>>>,
}

fn squeezed(line: &str) -> String {
    line.split("//")
        .next()
        .unwrap_or_default()
        .split_whitespace()
        .collect()
}

impl Task {
    /// `views` have no wrong pixels.
    pub fn new(exercise: &Exercise, scene: Rc<Scene>, views: &[Pixels]) -> Result<Task> {
        let read = |files: &Submission| own_answer(exercise, &scene, files);
        let (solution_files, starter_files) = (exercise.solution()?, exercise.starter()?);
        let solution = Rc::new(read(&solution_files).context("the solution")?);
        let lines = |files: &Submission| {
            files
                .files()
                .flat_map(|file| file.text().lines().map(squeezed).collect::<Vec<_>>())
                .collect::<HashSet<_>>()
        };
        let kept = lines(&solution_files);
        let mut task = Task {
            exercise: exercise.clone(),
            visibility: Rc::new(Visibility::of(&solution.bound, views.len())),
            outputs: outputs(exercise, &solution),
            weight: 0.0,
            share: 1.0,
            steps: Vec::new(),
            owners: HashMap::new(),
            constant_keys: HashSet::new(),
            given_keys: HashSet::new(),
            numbers: Numbers::of(&solution),
            // A starter need not compile.
            starter: read(&starter_files).map_or_else(|_| solution.clone(), Rc::new),
            starter_lines: lines(&starter_files)
                .into_iter()
                .map(|line| (line.clone(), kept.contains(&line)))
                .collect(),
            variants: RefCell::new(LruCache::new(VARIANTS_KEPT)),
            solution,
            scene,
        };
        task.allow_for_bounds(&sample::choose(
            &task.visibility,
            views,
            task.group(&task.solution),
        ));
        let chunks = task.sample(&task.solution, views, false)?.chunks;
        let starter = (!Rc::ptr_eq(&task.starter, &task.solution))
            .then(|| Trace::new(&task.starter, &chunks));
        let reference = task.reference(&task.solution, &chunks);
        let is_given = plan::given(&reference, starter.as_ref());
        for (checkpoint, is_given) in reference.checkpoints.iter().zip(&is_given) {
            task.constant_keys.extend(
                (!checkpoint.varies && !checkpoint.is_output()).then(|| checkpoint.key.clone()),
            );
            task.given_keys
                .extend(is_given.then(|| checkpoint.key.clone()));
        }
        (task.steps, task.owners) = plan::steps(exercise, &reference, starter.as_ref(), &is_given)?;
        task.weight = task.steps.iter().map(|step| step.share).sum();
        let total = task.weight.max(f64::MIN_POSITIVE);
        task.steps.iter_mut().for_each(|step| step.share /= total);
        if exercise
            .steps
            .iter()
            .all(|step| !plan::is_in(exercise, step, task.scene.pass))
        {
            task.weight = task.weight.min(1.0);
        }
        Ok(task)
    }

    /// The output that is the picture, if this pass draws that.
    pub(super) fn picture(&self) -> Option<&Output> {
        let mut outputs = self.outputs.iter().map(|(_, output)| output);
        outputs.find(|output| {
            matches!(
                output,
                Output::Color {
                    is_picture: true,
                    ..
                }
            )
        })
    }

    /// Lets the picture be off by as much as most of it is in the answers at the ends of what may be chosen.
    fn allow_for_bounds(&mut self, chunks: &[Chunk]) {
        let Some(picture) = self.picture().cloned() else {
            return;
        };
        let colors = |answer: &Rc<Answer>| {
            let trace = Trace::new(answer, chunks);
            (0..chunks.len())
                .flat_map(|chunk| picture.read(&trace, chunk))
                .map(|lane| lane.concat())
                .collect::<Vec<_>>()
        };
        let bounds = self
            .exercise
            .accepted_variants()
            .filter(|(_, variant)| variant.role == Role::Bound);
        let (own, mut gaps) = (
            std::cell::LazyCell::new(|| colors(&self.solution)),
            vec![0.0_f32; chunks.len() * LANES],
        );
        for other in bounds.filter_map(|(index, _)| self.variant(vec![index])) {
            for ((gap, own), other) in gaps.iter_mut().zip(&*own).zip(colors(&other)) {
                *gap = own
                    .iter()
                    .zip(other)
                    .fold(*gap, |most, (a, b)| most.max((a - b).abs()));
            }
        }
        gaps.sort_by(f32::total_cmp);
        let usual = gaps
            .get((BOUNDED_SHARE * gaps.len() as f32) as usize)
            .map_or(0.0, |gap| gap.min(MOST_SLACK));
        for (_, output) in &mut self.outputs {
            if let Output::Color { slack, .. } = output {
                *slack = usual;
            }
        }
    }

    /// Whether having a checkpoint right is the student's own doing.
    pub(super) fn is_earned(&self, key: &str) -> bool {
        !self.given_keys.contains(key) && !self.constant_keys.contains(key)
    }

    /// The step that pays for a fault in this one: itself, unless the starter does it.
    pub(super) fn charged(&self, step: usize) -> usize {
        let mut nearest = (step..self.steps.len()).chain((0..step).rev());
        nearest
            .find(|other| self.steps[*other].share > 0.0)
            .unwrap_or(step)
    }

    pub(super) fn answer(&self, stages: Vec<CheckedStage>) -> Result<Answer> {
        answer(&self.exercise, &self.scene, stages)
    }

    pub(super) fn reference(&self, answer: &Rc<Answer>, chunks: &[Chunk]) -> Reference {
        Reference::new(Trace::new(answer, chunks), &self.outputs)
    }

    /// The solution with the edits of these variants.
    pub(super) fn variant(&self, mut indices: Vec<usize>) -> Option<Rc<Answer>> {
        indices.sort_unstable();
        let read = || {
            own_answer(
                &self.exercise,
                &self.scene,
                &self.exercise.variant(&indices).ok()?,
            )
            .ok()
            .map(Rc::new)
        };
        self.variants
            .borrow_mut()
            .get_or_insert(indices.clone(), read)
            .clone()
    }

    /// None if a line of the work is not the starter's, and else whether the solution keeps it.
    pub(super) fn starter_line(&self, work: &Answer, stage: usize, line: u32) -> Option<bool> {
        let origin = work.bound.pass.stages[stage]
            .checked
            .origins
            .get(line.checked_sub(1)? as usize)?;
        self.starter_lines.get(&squeezed(&origin.source)).copied()
    }
}
