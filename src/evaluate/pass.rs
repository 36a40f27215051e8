//! The stages of a pass, joined by their varyings.

use std::rc::Rc;

use anyhow::Result;
use glam::Vec3;
use rspirv::spirv::{BuiltIn, Decoration};

use super::program::Detail;
use super::{Cells, LANES, Node, Operation, Program, Shape, VariableKind};
use crate::course::{Exercise, Stream, Uniform};
use crate::render::UniformInput;
use crate::shader::spirv::{DataType, Variable};
use crate::shader::{CheckedStage, Stage, unmangle, writer_of};

pub struct Pass {
    pub stages: Vec<PassStage>,
    /// It needs whole quads of pixels: for a derivative, or to choose among mipmaps.
    pub has_derivatives: bool,
}

pub struct PassStage {
    pub checked: CheckedStage,
    pub program: Rc<Program>,
    /// The place of `gl_Position` among the program's outputs.
    pub position: Option<usize>,
    pub varyings: Vec<Varying>,
    pub(super) attributes: Vec<(Cells, Stream)>,
    pub(super) uniforms: Vec<(Cells, Shape, UniformInput)>,
}

/// An input, and the earlier stage's output that it reads.
pub struct Varying {
    pub variable: usize,
    pub output: usize,
    /// For each vertex in a stage that reads triangles, and else just one.
    pub(super) cells: Vec<Cells>,
    pub(super) is_flat: bool,
    pub(super) is_perspective: bool,
}

/// A place on a triangle of the scene, and the pixel that shows it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Point {
    pub item: usize,
    pub corners: [u32; 3],
    /// The triangle's number in its mesh, and then among those that a geometry stage makes of it.
    pub triangle: u32,
    pub emitted: usize,
    /// For each corner of a triangle that tessellation makes, its place in the patch.
    pub in_patch: [Vec3; 3],
    /// Of the corners, with perspective and without.
    pub weights: [f32; 3],
    pub screen_weights: [f32; 3],
    pub frag_coord: [f32; 4],
    pub faces_front: bool,
}

pub type Chunk = [Point; LANES];

impl Pass {
    /// The error says what a stage uses that the evaluator lacks.
    pub fn new(exercise: &Exercise, stages: &[CheckedStage]) -> Result<Pass, String> {
        let mut joined: Vec<PassStage> = Vec::new();
        for checked in stages {
            if checked
                .interface
                .geometry
                .is_some_and(|geometry| geometry.output_vertices < 3)
            {
                return Err("a geometry stage that emits no triangles".to_owned());
            }
            if checked
                .interface
                .domain
                .is_some_and(|domain| domain != "triangles")
                || checked
                    .interface
                    .patch_vertices
                    .is_some_and(|count| count != 3)
            {
                return Err("patches that are not triangles".to_owned());
            }
            if checked.stage == Stage::Geometry && joined.len() > 1 {
                return Err("a geometry stage after tessellation".to_owned());
            }
            let program = Rc::new(Program::new(&checked.module)?);
            joined.push(PassStage::new(exercise, checked, program, joined.last()));
        }
        let has_derivatives = joined
            .iter()
            .any(|stage| stage.program.has_derivatives() || stage.chooses_mipmaps(exercise));
        Ok(Pass {
            stages: joined,
            has_derivatives,
        })
    }

    pub fn find(&self, stage: Stage) -> Option<usize> {
        self.stages
            .iter()
            .position(|each| each.checked.stage == stage)
    }
}

impl PassStage {
    fn new(
        exercise: &Exercise,
        checked: &CheckedStage,
        program: Rc<Program>,
        earlier: Option<&PassStage>,
    ) -> PassStage {
        let interface = &checked.interface;
        let cells_of = |variable: &Variable| {
            program
                .global(variable.id)
                .map_or(Cells::default(), |found| found.cells)
        };
        let mut uniforms = Vec::new();
        for (place, uniform) in interface.uniforms.iter().enumerate() {
            let parts = program
                .global(uniform.id)
                .map_or(&[][..], |found| &found.parts);
            for (leaf, (cells, shape)) in checked.module.uniform_leaves(uniform).iter().zip(parts) {
                uniforms.push((
                    cells_of(uniform).part(cells.start, cells.len),
                    *shape,
                    UniformInput::new(exercise, checked, place, leaf),
                ));
            }
        }
        // The debugger also shows the attributes that nothing reads yet.
        let placed = interface.attributes();
        let stream = |input: &Variable| {
            let read = placed.iter().find(|(_, other)| other.id == input.id);
            let location = read.map(|(location, _)| *location).or(input.location);
            Some((
                cells_of(input),
                exercise.stream(&unmangle(&input.name), location)?,
            ))
        };
        let varying = |input: &Variable| {
            let earlier = earlier?;
            let written =
                earlier.checked.interface.outputs[writer_of(input, &earlier.checked.interface)?].id;
            let (cells, count) = match input.ty {
                DataType::Array(_, count) if checked.stage.reads_triangles() && !input.is_patch => {
                    (cells_of(input), count)
                }
                _ => (cells_of(input), 1),
            };
            Some(Varying {
                variable: program
                    .variables
                    .iter()
                    .position(|variable| variable.id == input.id)?,
                output: earlier
                    .program
                    .outputs
                    .iter()
                    .position(|(variable, _)| earlier.program.variables[*variable].id == written)?,
                cells: (0..count.min(3))
                    .map(|vertex| cells.part(vertex * cells.len / count, cells.len / count))
                    .collect(),
                is_flat: input.interpolation.contains(&Decoration::Flat),
                is_perspective: !input.interpolation.contains(&Decoration::NoPerspective),
            })
        };
        let mut varyings: Vec<_> = interface.inputs.iter().filter_map(varying).collect();
        let gl_in: Vec<_> = program
            .builtin(BuiltIn::Position, VariableKind::Input)
            .take(3)
            .collect();
        let holder = program.variables.iter().position(|variable| {
            gl_in
                .first()
                .is_some_and(|first| first.start == variable.cells.start)
        });
        if let Some((variable, output)) = holder.zip(earlier.and_then(|earlier| earlier.position)) {
            varyings.push(Varying {
                variable,
                output,
                cells: gl_in,
                is_flat: false,
                is_perspective: true,
            });
        }
        PassStage {
            position: program
                .outputs
                .iter()
                .position(|(variable, _)| program.variables[*variable].name == "gl_Position"),
            attributes: (interface.inputs.iter())
                .filter(|_| earlier.is_none())
                .filter_map(stream)
                .collect(),
            checked: checked.clone(),
            program,
            varyings,
            uniforms,
        }
    }

    fn chooses_mipmaps(&self, exercise: &Exercise) -> bool {
        let chooses = |node: &Node| {
            let is_implicit = matches!(node.operation, Operation::Sample(how) if matches!(how.detail, Detail::Implicit | Detail::Biased));
            let sampler = || self.supplied_name(self.program.nodes[node.sources[0]].place()?.cells);
            let has_mipmaps = |uniform: &Uniform| match uniform {
                Uniform::Texture(file) => file.has_mipmaps(),
                Uniform::Target(read) => read.has_mipmaps,
                _ => false,
            };
            let in_some_pass = |name: String| {
                exercise
                    .passes
                    .iter()
                    .filter_map(|pass| exercise.uniform_of(Some(pass), &name))
                    .any(has_mipmaps)
            };
            is_implicit && sampler().is_some_and(in_some_pass)
        };
        self.checked.stage == Stage::Fragment && self.program.nodes.iter().any(chooses)
    }

    /// The place among its outputs of the one of this name.
    pub fn output(&self, name: &str) -> Option<usize> {
        let is_it = |(variable, _): &(usize, Cells)| {
            unmangle(&self.program.variables[*variable].name) == name
        };
        self.program.outputs.iter().position(is_it)
    }

    /// Where an output lies among all the stage's outputs, laid end to end.
    pub fn output_cells(&self, output: usize) -> std::ops::Range<usize> {
        let lens = self
            .program
            .outputs
            .iter()
            .map(|(_, cells)| cells.len as usize);
        let start = lens.take(output).sum();
        start..start + self.program.outputs[output].1.len as usize
    }

    /// The exercise's name for the uniform or the stream that some cells hold.
    pub fn supplied_name(&self, cells: Cells) -> Option<String> {
        let holds = |whole: &Cells| whole.range().contains(&(cells.start as usize));
        let stream = self
            .attributes
            .iter()
            .find(|(whole, _)| holds(whole))
            .map(|(_, stream)| format!("{stream:?}").replace("Direction", ""));
        stream.or_else(|| {
            self.uniforms
                .iter()
                .find(|(whole, ..)| holds(whole))?
                .2
                .source
                .name()
                .map(str::to_owned)
        })
    }
}
