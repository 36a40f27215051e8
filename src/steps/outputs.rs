//! Compares what two answers hand on: colours, clip positions, and a geometry stage's triangles.

use super::trace::{Answer, Site, Trace};
use crate::course::Exercise;
use crate::evaluate::{LANES, Mask, handed_on};
use crate::shader::{Stage, unmangle};

/// The comparator's, in the picture's own units.
const COLOR_TOLERANCE: f32 = 1.5 / 255.0;
const RELATIVE: f32 = 2e-3;
/// The most that the right channels of a wrong colour count for.
const CHANNELS_SHARE: f32 = 0.9;
/// How much noisier one pixel of an estimate is than the means that are compared.
const NOISE: f32 = 2.0;
pub(super) const FED_BACK_RELATIVE: f32 = 2e-5;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Output {
    /// What goes to the target of this number. The picture's is clamped, and encoded if it is sRGB.
    Color {
        target: u32,
        is_picture: bool,
        srgb: bool,
        /// How far a right estimate may be off in one pixel.
        noise: f32,
        /// How far a right answer with other steps may be off there.
        slack: f32,
        /// A later frame reads it, so the least error adds up.
        is_fed_back: bool,
    },
    /// `gl_Position` of a vertex stage, at all three corners.
    Position,
    /// The levels that a control stage asks for.
    Levels,
    /// The output of this name of an evaluation stage, at all three corners.
    Evaluated(String),
    /// One output of a geometry stage, over all triangles in any order. It goes by its name, or else its location.
    Emitted { name: String, location: Option<u32> },
}

/// For each lane of a chunk: one colour, or the corners of each triangle laid end to end.
pub(super) type Handed = [Vec<Vec<f32>>; LANES];

/// Those that the work is held to, each with its name in the solution.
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

impl Output {
    /// The stage, and the place among its outputs with the first cell there.
    pub fn find(&self, trace: &Trace) -> Option<(usize, usize, usize)> {
        let stages = &trace.answer.bound.pass.stages;
        let wanted = match self {
            Output::Color { .. } => Stage::Fragment,
            Output::Position => Stage::Vertex,
            Output::Levels => Stage::Control,
            Output::Evaluated(_) => Stage::Evaluation,
            Output::Emitted { .. } => Stage::Geometry,
        };
        let number = stages
            .iter()
            .position(|stage| stage.checked.stage == wanted)?;
        let (stage, program) = (&stages[number], &stages[number].program);
        let by_id = |id| {
            program
                .outputs
                .iter()
                .position(|(variable, _)| program.variables[*variable].id == id)
        };
        let interface = &stage.checked.interface;
        Some(match self {
            &Output::Color { target, .. } => {
                let (first, output) =
                    interface
                        .color_outputs()
                        .into_iter()
                        .find(|(first, output)| {
                            (*first..first + output.ty.locations()).contains(&target)
                        })?;
                let place = by_id(output.id)?;
                (
                    number,
                    place,
                    ((target - first) * program.outputs[place].1.len / output.ty.locations())
                        as usize,
                )
            }
            Output::Emitted { name, location } if name != "gl_Position" => {
                let is_it = |output: &&crate::shader::spirv::Variable| {
                    location
                        .zip(output.location)
                        .map_or(unmangle(&output.name) == *name, |(a, b)| a == b)
                };
                (number, by_id(interface.outputs.iter().find(is_it)?.id)?, 0)
            }
            Output::Levels => (number, stage.output("gl_TessLevelOuter")?, 0),
            Output::Evaluated(name) => (number, stage.output(name)?, 0),
            _ => (number, stage.position?, 0),
        })
    }

    /// The nodes that read it.
    pub fn sites(&self, trace: &Trace) -> Vec<Site> {
        let Some((stage, output, _)) = self.find(trace) else {
            return Vec::new();
        };
        let inner = trace.answer.bound.pass.stages[stage]
            .output("gl_TessLevelInner")
            .filter(|_| *self == Output::Levels);
        [output]
            .into_iter()
            .chain(inner)
            .flat_map(|output| handed_on(trace.answer.program(stage), output))
            .map(|node| Site {
                stage,
                node,
                first: false,
            })
            .collect()
    }

    pub fn read(&self, trace: &Trace, chunk: usize) -> Handed {
        let Some((number, output, start)) = self.find(trace) else {
            return Default::default();
        };
        let (bound, run) = (&trace.answer.bound, &trace.runs[chunk]);
        let (stage, machine) = (&bound.pass.stages[number], &run.machines[number]);
        let cells = stage.output_cells(output);
        std::array::from_fn(|lane| match self {
            Output::Color { .. } if machine.discarded >> lane & 1 == 1 => Vec::new(),
            &Output::Color {
                is_picture, srgb, ..
            } => {
                let result = stage.program.results[output];
                let has_ended = machine.reached[result] >> lane & 1 == 1;
                let values = machine.value(&stage.program.nodes[result], false)[start..]
                    .iter()
                    .take(if is_picture { 3 } else { 4 });
                let shown = |value: f32| match value {
                    _ if !has_ended || !value.is_finite() => f32::NAN,
                    _ if !is_picture => value,
                    _ if srgb => crate::render::encode_srgb(value.clamp(0.0, 1.0)),
                    _ => value.clamp(0.0, 1.0),
                };
                vec![values.map(|value| shown(value[lane])).collect()]
            }
            Output::Levels => vec![bound.levels(run, lane).map(f32::ceil).into()],
            Output::Evaluated(name) if name != "gl_Position" => {
                let corners = run.corners[number]
                    .iter()
                    .flat_map(|corner| &corner[cells.clone()]);
                vec![corners.map(|cell| cell[lane]).collect()]
            }
            Output::Position | Output::Evaluated(_) => {
                let corners = run.corners[number]
                    .iter()
                    .map(|corner| std::array::from_fn(|axis| corner[cells.start + axis][lane]));
                vec![corners.flat_map(on_screen).collect()]
            }
            Output::Emitted { name, .. } => {
                let at = |vertex: usize, cells: std::ops::Range<usize>| {
                    machine.emitted[vertex].1[cells]
                        .iter()
                        .map(move |cell| cell[lane])
                };
                let position = |vertex: usize| {
                    stage
                        .position
                        .map(|output| at(vertex, stage.output_cells(output)).collect::<Vec<_>>())
                };
                let triangles = bound
                    .triangles(run, number, lane, &trace.patches)
                    .into_iter();
                let has_area = |triangle: &[usize; 3]| {
                    (0..3).all(|corner| {
                        position(triangle[corner]) != position(triangle[(corner + 1) % 3])
                    })
                };
                let corner = |vertex: usize| match at(vertex, cells.clone()).collect::<Vec<_>>() {
                    clip if name == "gl_Position" => {
                        on_screen([clip[0], clip[1], clip[2], clip[3]]).to_vec()
                    }
                    values => values,
                };
                triangles
                    .filter(has_area)
                    .map(|triangle| triangle.into_iter().flat_map(corner).collect())
                    .collect()
            }
        })
    }

    /// How much of a chunk agrees, from 0 to `LANES`, and the lanes that differ at all.
    pub fn agreement(&self, expected: &Handed, found: &Handed) -> (f32, Mask) {
        let (mut agreed, mut differing) = (0.0, 0);
        for (lane, (expected, found)) in expected.iter().zip(found).enumerate() {
            let mut unused: Vec<_> = found.iter().collect();
            let is_found = |wanted: &&Vec<f32>| {
                let at = unused.iter().position(|other| self.is_same(wanted, other));
                at.map(|at| unused.swap_remove(at)).is_some()
            };
            let same = expected.iter().filter(is_found).count();
            let most = expected.len().max(found.len());
            agreed += match (self, &expected[..], &found[..]) {
                _ if most == 0 => 1.0,
                // The channels of a simulation are quantities of their own, each with its own slips.
                (
                    Output::Color {
                        is_fed_back: true, ..
                    },
                    [expected],
                    [found],
                ) if same == 0 => {
                    let channels = expected
                        .iter()
                        .zip(found)
                        .filter(|(a, b)| self.is_same(&[**a], &[**b]));
                    CHANNELS_SHARE * channels.count() as f32 / expected.len() as f32
                }
                _ => same as f32 / most as f32,
            };
            differing |= Mask::from(same < most) << lane;
        }
        (agreed, differing)
    }

    fn is_same(&self, expected: &[f32], found: &[f32]) -> bool {
        let size = |values: &[f32]| values.iter().map(|value| value * value).sum::<f32>().sqrt();
        let within = |a: &[f32], b: &[f32], scale: f32, tolerance: f32| {
            a.len() == b.len()
                && a.iter()
                    .zip(b)
                    .all(|(a, b)| (a - scale * b).abs() <= tolerance || a.is_nan() && b.is_nan())
        };
        match self {
            Output::Color {
                is_picture: true,
                noise,
                slack,
                ..
            } => within(expected, found, 1.0, COLOR_TOLERANCE + noise + slack),
            Output::Color {
                is_fed_back: true, ..
            } => within(
                expected,
                found,
                1.0,
                FED_BACK_RELATIVE * size(expected).max(1.0),
            ),
            Output::Color { .. } | Output::Position | Output::Levels | Output::Evaluated(_) => {
                within(expected, found, 1.0, RELATIVE * size(expected).max(1.0))
            }
            Output::Emitted { .. } => {
                let (ours, theirs): (Vec<_>, Vec<_>) = (
                    expected.chunks(expected.len() / 3).collect(),
                    found.chunks(found.len() / 3).collect(),
                );
                // A direction that the next stage makes unit again may have any length.
                let is_corner = |a: &[f32], b: &[f32]| {
                    let scale = if (size(a) - 1.0).abs() < 1e-5 {
                        size(b).recip()
                    } else {
                        1.0
                    };
                    within(a, b, scale, RELATIVE * size(a).max(1.0))
                };
                let orders = [
                    [0, 1, 2],
                    [1, 2, 0],
                    [2, 0, 1],
                    [0, 2, 1],
                    [1, 0, 2],
                    [2, 1, 0],
                ];
                orders.iter().any(|order| {
                    (0..3).all(|corner| is_corner(ours[corner], theirs[order[corner]]))
                })
            }
        }
    }
}

/// Any positive multiple of a clip position is the same place.
fn on_screen([x, y, z, w]: [f32; 4]) -> [f32; 4] {
    [x / w, y / w, z / w, w.signum()]
}
