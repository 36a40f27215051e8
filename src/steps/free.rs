//! Runs the solution with other values for its free constants, and finds those that a work has chosen.
//!
//! A fit to the picture makes up for a fault as far as it can, and so gives the wrong values for wrong
//! work. The numbers that the work itself holds are told apart by what each does to its colours.

use std::rc::Rc;

use super::checkpoints::Reference;
use super::diagnosis::Diagnosis;
use super::reading::own_answer;
use super::task::Task;
use super::trace::{Answer, Site, Trace};
use crate::course::{Exercise, FreeConstant};
use crate::evaluate::{Chunk, LANES, Lanes, Operation, Point, Scene, Shape, lanes_of};
use crate::fit::{Precision, fit};
use crate::shader::unmangle;

/// A number is nudged by this factor to see what it does.
const NUDGE: f32 = 0.95;
/// The cosine between two effects up to which they say nothing, from which they may be of one constant, and
/// from which they are.
const UNRELATED: f32 = 0.15;
const ALIKE: f32 = 0.5;
const SAME: f32 = 0.995;
const MOST_NUMBERS: usize = 64;

/// The solution's colours at some pixels, for any values of its free constants.
pub struct Predictor {
    trace: Trace,
    task: Rc<Task>,
    /// For each pixel, its place among all lanes, if the solution draws it.
    lanes: Vec<Option<usize>>,
}

/// A value of the work that is the same at every point.
struct Number {
    values: Vec<f32>,
    effect: Vec<f32>,
}

impl Predictor {
    /// Each pixel comes with its view. `scene` replaces the task's where the variants change an earlier
    /// pass. None if they cannot be made together.
    pub fn new(
        task: &Rc<Task>,
        variants: &[usize],
        scene: Option<Rc<Scene>>,
        pixels: &[(usize, [u32; 2])],
    ) -> Option<Predictor> {
        let answer = match scene {
            Some(scene) => {
                let files = task.exercise.variant(variants).ok()?;
                Rc::new(own_answer(&task.exercise, &scene, &files).ok()?)
            }
            None if variants.is_empty() => task.solution.clone(),
            None => task.variant(variants.to_vec())?,
        };
        let mut points = Vec::new();
        let lane = |&(view, pixel): &(usize, [u32; 2])| {
            let start = points.len();
            if answer.bound.pass.has_derivatives {
                let (quad, lane) = task.visibility.quad(view, pixel)?;
                points.extend(quad);
                return Some(start + lane);
            }
            points.push(task.visibility.point(view, pixel)?);
            Some(start)
        };
        let lanes = pixels.iter().map(lane).collect();
        let chunks: Vec<Chunk> = Point::chunks(points.into_iter())
            .map(|(chunk, _)| chunk)
            .collect();
        Some(Predictor {
            trace: Trace::new(&answer, &chunks),
            task: task.clone(),
            lanes,
        })
    }

    /// NaN where there is none.
    pub fn colors(&mut self, constants: &[f32]) -> Vec<[f32; 3]> {
        let colors = self.task.colors_with(&mut self.trace, constants);
        self.lanes
            .iter()
            .map(|lane| lane.map_or([f32::NAN; 3], |lane| colors.as_chunks().0[lane]))
            .collect()
    }
}

/// The node that gives each free constant its value, unless a variant has changed it.
pub(super) fn sites(exercise: &Exercise, answer: &Answer) -> Vec<Option<Site>> {
    let site = |free: &FreeConstant| {
        answer.sites().find_map(|site| {
            let (program, node) = (answer.program(site.stage), answer.node(site));
            let Operation::Store(place) = &node.operation else {
                return None;
            };
            let is_it =
                program.nodes[node.sources[0]].operation == Operation::Constant(free.value.clone());
            (is_it && unmangle(&program.variables[place.variable].name) == free.constant).then_some(
                Site {
                    node: node.sources[0],
                    ..site
                },
            )
        })
    };
    exercise.free.iter().map(site).collect()
}

impl Task {
    /// Gives the first stage that this changes. It runs nothing.
    pub(super) fn set_constants(&self, trace: &mut Trace, constants: &[f32]) -> usize {
        let (answer, mut first) = (trace.answer.clone(), trace.patches.len());
        trace
            .patches
            .iter_mut()
            .for_each(|patches| patches.replaced.clear());
        for (site, (_, values)) in answer
            .free
            .iter()
            .zip(self.exercise.split_constants(constants))
        {
            let Some(site) = *site else { continue };
            let mut node = answer.node(site).clone();
            node.operation = Operation::Constant(values.to_vec());
            trace.patches[site.stage]
                .replaced
                .push((site.node, vec![node]));
            trace.patches[site.stage]
                .replaced
                .sort_by_key(|(node, _)| *node);
            first = first.min(site.stage);
        }
        first
    }

    fn colors_with(&self, trace: &mut Trace, constants: &[f32]) -> Vec<f32> {
        let first = self.set_constants(trace, constants);
        trace.run_all(first);
        self.colors(trace)
    }

    /// Red, green and blue of each lane in turn.
    fn colors(&self, trace: &Trace) -> Vec<f32> {
        let of_chunk = |chunk| {
            self.picture()
                .map(|picture| picture.read(trace, chunk))
                .unwrap_or_default()
        };
        let channels = |lane: Vec<Vec<f32>>| {
            [0, 1, 2].map(|at| {
                lane.first()
                    .and_then(|color| color.get(at))
                    .copied()
                    .unwrap_or(f32::NAN)
            })
        };
        (0..trace.runs.len())
            .flat_map(of_chunk)
            .flat_map(channels)
            .collect()
    }
}

impl Diagnosis<'_> {
    /// Gives the reference the work's constants, as far as they can be told by now.
    pub fn choose_constants(&mut self) {
        let exercise = &self.task.exercise;
        if self.reference.trace.answer.free.is_empty() {
            return;
        }
        let written = exercise
            .estimate
            .is_none()
            .then(|| self.written_constants());
        if written
            .clone()
            .is_some_and(|written| self.take_constants(written))
        {
            return;
        }
        let (mut trace, wanted) = (self.reference.trace.clone(), self.task.colors(&self.work));
        let mut residuals =
            |values: &[f32]| difference(&self.task.colors_with(&mut trace, values), &wanted);
        let precision = if written.is_some() {
            Precision::Exact
        } else {
            Precision::Noisy
        };
        let fitted = fit(
            &exercise.constant_ranges(),
            &self.constants,
            precision,
            &mut residuals,
        );
        // Constants that make a term too faint to see would excuse any fault in it.
        let is_sound = self.take_constants(fitted.values.clone())
            && (0..fitted.values.len()).all(|at| {
                let mut halved = fitted.values.clone();
                halved[at] /= 2.0;
                written.is_none() || fitted.values[at].abs() < 0.02 || !self.take_constants(halved)
            });
        if is_sound {
            self.take_constants(fitted.values);
        } else if let Some(written) = written {
            self.take_constants(written);
        }
    }

    /// Whether the outputs then agree.
    fn take_constants(&mut self, constants: Vec<f32>) -> bool {
        self.constants = constants;
        self.reference = self.with_carried(self.reference.trace.clone());
        self.standing = self.reference.standing(&self.work, &self.candidates);
        self.is_closed()
    }

    fn written_constants(&self) -> Vec<f32> {
        let (exercise, numbers) = (&self.task.exercise, self.numbers());
        let mut trace = self.reference.trace.clone();
        // One that is not written out is left out: 0 for a term, and 1 for a factor.
        let unwritten = |[low, high]: [f32; 2]| {
            [0.0, 1.0]
                .into_iter()
                .find(|value| (low..=high).contains(value))
        };
        let mut chosen: Vec<Vec<f32>> = exercise
            .free
            .iter()
            .map(|free| {
                unwritten(free.range)
                    .map_or(free.value.clone(), |value| vec![value; free.value.len()])
            })
            .collect();
        // What any other does depends on its size, so it is first sought by the values that it makes right.
        for (at, free) in exercise
            .free
            .iter()
            .enumerate()
            .filter(|(_, free)| unwritten(free.range).is_none())
        {
            let met = |values: &Vec<f32>| {
                let mut tried = chosen.clone();
                tried[at] = values.clone();
                self.task.colors_with(&mut trace, &tried.concat());
                let standing = Reference::new(trace.clone(), &self.task.outputs)
                    .standing(&self.work, &self.candidates);
                (
                    standing.is_met.iter().filter(|is_met| **is_met).count(),
                    (free.range[0]..=free.range[1]).contains(&values[0]),
                )
            };
            let options = numbers.iter().filter_map(|number| number.as_value_of(free));
            let best = [free.value.clone()]
                .into_iter()
                .chain(options)
                .collect::<Vec<_>>()
                .into_iter()
                .max_by_key(met);
            chosen[at] = best.unwrap_or_default();
        }
        let mut pairs = Vec::new();
        for (at, free) in exercise
            .free
            .iter()
            .enumerate()
            .filter(|(_, free)| unwritten(free.range).is_some())
        {
            let mut effect_of = |values: &[f32]| {
                let (largest, middle) = (
                    values
                        .iter()
                        .fold(f32::MIN_POSITIVE, |most, value| value.abs().max(most)),
                    (free.range[0] + free.range[1]) / 2.0,
                );
                let [less, more] = [NUDGE, 1.0].map(|factor| {
                    let mut tried = chosen.clone();
                    tried[at] = values
                        .iter()
                        .map(|value| factor * middle * value / largest)
                        .collect();
                    self.task.colors_with(&mut trace, &tried.concat())
                });
                difference(&less, &more)
            };
            for (place, number) in numbers.iter().enumerate() {
                let Some(values) = number.as_value_of(free) else {
                    continue;
                };
                let effect = effect_of(&values);
                let likeness = cosine(&effect, &number.effect);
                // Of the factors of one term, the last is the product of those before.
                let rank = (
                    (50.0 * likeness).round() as i32,
                    values.iter().any(|value| *value != 1.0),
                    place,
                );
                // A fault may hide or distort a term, and then only its range speaks for a number.
                let is_plausible = likeness > -UNRELATED
                    && values.iter().all(|value| {
                        *value != 1.0 && *value > free.range[0] && *value < free.range[1]
                    });
                pairs.extend((likeness >= ALIKE || is_plausible).then_some((rank, at, values)));
            }
        }
        pairs.sort_by_key(|(rank, ..)| std::cmp::Reverse(*rank));
        let mut taken: Vec<(usize, usize)> = Vec::new();
        for ((.., place), at, values) in pairs {
            if taken.iter().all(|&(other, number)| {
                other != at
                    && number != place
                    && cosine(&numbers[number].effect, &numbers[place].effect) < SAME
            }) {
                taken.push((at, place));
                chosen[at] = values;
            }
        }
        chosen.concat()
    }

    /// Those that lead to its colours, in the order in which they are computed.
    fn numbers(&self) -> Vec<Number> {
        let (answer, plain) = (&self.work.answer, self.task.colors(&self.work));
        let (mut trace, mut numbers) = (self.work.clone(), Vec::new());
        let is_number = |site: &Site| {
            let node = answer.node(*site);
            answer.is_live(*site)
                && node.shape == Shape::FLOAT
                && (1..=4).contains(&node.result.len)
                && answer.is_own_line(site.stage, node.line)
        };
        for site in answer.sites().filter(is_number) {
            let all = (0..self.chunks.len()).map(|chunk| self.work.value(site, chunk));
            let mut all = all.flat_map(|(cells, mask)| {
                lanes_of(mask)
                    .map(move |lane| cells.iter().map(|cell| cell[lane]).collect::<Vec<_>>())
            });
            let Some(values) = all.next().filter(|first| all.all(|other| other == *first)) else {
                continue;
            };
            let nudged: Vec<Lanes> = values.iter().map(|value| [value * NUDGE; LANES]).collect();
            trace.give(site, Some(&vec![nudged; self.chunks.len()]));
            trace.run_all(0);
            trace.give(site, None);
            let effect = difference(&self.task.colors(&trace), &plain);
            numbers.push(Number { values, effect });
            if numbers.len() == MOST_NUMBERS {
                break;
            }
        }
        numbers
    }
}

impl Number {
    /// One number stands for a grey, and a grey for one number.
    fn as_value_of(&self, free: &FreeConstant) -> Option<Vec<f32>> {
        // Any code is full of ones.
        let is_one = self.values.iter().all(|value| *value == 1.0);
        let (len, [low, high]) = (
            free.value.len(),
            if is_one {
                free.range
            } else {
                free.wide_range()
            },
        );
        let own = &self.values[..self.values.len().min(len.max(3))];
        let values = match own.iter().all(|value| *value == own[0]) {
            true => vec![own[0]; len],
            false => own.to_vec(),
        };
        (values.len() == len && values.iter().all(|value| (low..=high).contains(value)))
            .then_some(values)
    }
}

fn difference(a: &[f32], b: &[f32]) -> Vec<f32> {
    a.iter()
        .zip(b)
        .map(|(a, b)| if (a - b).is_finite() { a - b } else { 0.0 })
        .collect()
}

fn cosine(a: &[f32], b: &[f32]) -> f32 {
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt().max(f32::MIN_POSITIVE)
}
