//! One pass of an exercise under one seed, ready to hold any student's work against: its answers and its steps.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::num::NonZeroUsize;
use std::rc::Rc;

use anyhow::{Context, Result, anyhow};
use lru::LruCache;

use super::checkpoints::Reference;
use super::edits::Numbers;
use super::outputs::Output;
use super::plan::{self, Step};
use super::sample::{self, Pixels};
use super::trace::{Answer, Trace};
use super::{constants, free};
use crate::course::{Exercise, Role};
use crate::evaluate::{Chunk, LANES, Pass, Scene, Visibility, lanes_of};
use crate::render::read_stages;
use crate::shader::{CheckedStage, Stage, Submission, unmangle};

const VARIANTS_KEPT: NonZeroUsize = NonZeroUsize::new(256).unwrap();
/// A right variant that differs on fewer lanes than this only marks where right answers part.
const LOCAL_SHARE: f32 = 0.3;
/// How much noisier one pixel of an estimate is than the means that are compared.
const NOISE: f32 = 2.0;
/// Between the evaluator and the driver, in the picture's units.
const AGREEMENT: f32 = 3.0 / 255.0;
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
    pub(super) constant_keys: HashSet<String>,
    given_keys: HashSet<String>,
    pub(super) numbers: Numbers,
    pub(super) starter: Rc<Answer>,
    /// Without their spaces: the starter's lines, and whether the solution keeps each.
    starter_lines: HashMap<String, bool>,
    /// None where the edits overlap, or do not compile together.
    variants: RefCell<LruCache<Vec<usize>, Option<Rc<Answer>>>>,
}

/// The points that a work is compared at.
pub(super) struct Sample {
    pub chunks: Vec<Chunk>,
    /// The evaluator's colours for the work are not the driver's.
    pub is_doubtful: bool,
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

    /// How many pixels are run together.
    fn group(&self, work: &Answer) -> usize {
        if work.bound.pass.has_derivatives || self.solution.bound.pass.has_derivatives {
            4
        } else {
            1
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

    /// Leaves out the points where the evaluator and the driver differ, and those where right answers do.
    pub(super) fn sample(
        &self,
        work: &Rc<Answer>,
        views: &[Pixels],
        is_drawn: bool,
    ) -> Result<Sample> {
        let group = self.group(work);
        let chunks = sample::choose(&self.visibility, views, group);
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
        let chunks = sample::without(&chunks, group, &unfit);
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

/// One of the course's own, whose free constants are variables.
pub(super) fn own_answer(
    exercise: &Exercise,
    scene: &Rc<Scene>,
    files: &Submission,
) -> Result<Answer> {
    if exercise.free.is_empty() || !exercise.passes[scene.pass].draws_picture() {
        return answer(
            exercise,
            scene,
            read_stages(exercise, scene.pass, files, "")?,
        );
    }
    let mut own = answer(
        exercise,
        scene,
        constants::read_stages(exercise, scene.pass, files)?,
    )?;
    own.free = free::sites(exercise, &own);
    if exercise.estimate.is_some() {
        own.is_sized = own
            .flow
            .ahead(own.free.iter().flatten().map(|site| own.number(*site)));
    }
    Ok(own)
}

/// A given fragment stage is left out after a stage of the student's that makes triangles: those are compared.
pub(super) fn answer(
    exercise: &Exercise,
    scene: &Rc<Scene>,
    mut stages: Vec<CheckedStage>,
) -> Result<Answer> {
    let is_students = |stage: Stage| exercise.passes[scene.pass].asks_for(stage);
    if (is_students(Stage::Geometry) || is_students(Stage::Evaluation))
        && !is_students(Stage::Fragment)
    {
        stages.pop();
    }
    let pass = Pass::new(exercise, &stages).map_err(|what| anyhow!("it uses {what}"))?;
    Answer::new(
        pass,
        scene,
        stages
            .iter()
            .map(|stage| is_students(stage.stage))
            .collect(),
        scene.pass < exercise.fed_back_passes(),
    )
}

pub(super) fn outputs(exercise: &Exercise, solution: &Answer) -> Vec<(String, Output)> {
    let (stages, mut outputs) = (&solution.bound.pass.stages, Vec::new());
    let position = || "gl_Position".to_owned();
    for (number, stage) in stages.iter().enumerate().filter(|(number, stage)| {
        solution.is_students[*number] || stage.checked.stage == Stage::Fragment
    }) {
        let interface = &stage.checked.interface;
        match stage.checked.stage {
            Stage::Vertex if stages[number + 1].checked.stage == Stage::Fragment => {
                outputs.push((position(), Output::Position))
            }
            Stage::Vertex => {}
            Stage::Control => outputs.push(("gl_TessLevelOuter".to_owned(), Output::Levels)),
            Stage::Evaluation => {
                let is_last = number + 1 == stages.len();
                let own = interface
                    .outputs
                    .iter()
                    .filter(|output| is_last && output.is_used)
                    .map(|output| unmangle(&output.name));
                outputs.extend(
                    own.chain([position()])
                        .map(|name| (name.clone(), Output::Evaluated(name))),
                );
            }
            Stage::Geometry => {
                let own = interface
                    .outputs
                    .iter()
                    .filter(|output| output.is_used)
                    .map(|output| (unmangle(&output.name), output.location));
                let emitted = |(name, location): (String, _)| {
                    (name.clone(), Output::Emitted { name, location })
                };
                outputs.extend([(position(), None)].into_iter().chain(own).map(emitted));
            }
            Stage::Fragment => {
                let pass = &exercise.passes[solution.bound.scene.pass];
                let targets = (pass.targets.len() as u32).max(pass.draws_picture().into());
                for (first, output) in interface.color_outputs() {
                    let color = |target| {
                        (
                            unmangle(&output.name),
                            Output::Color {
                                target,
                                is_picture: pass.draws_picture() && !pass.blends(),
                                is_fed_back: solution.is_fed_back,
                                noise: exercise
                                    .estimate
                                    .map_or(0.0, |estimate| NOISE * estimate.tolerance),
                                srgb: exercise.srgb,
                                slack: 0.0,
                            },
                        )
                    };
                    outputs.extend((first..targets.min(first + output.ty.locations())).map(color));
                }
            }
        }
    }
    outputs
}
