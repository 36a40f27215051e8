//! The stages of a pass joined together, and running them at points of a scene.

use std::collections::HashMap;
use std::rc::Rc;

use anyhow::Result;
use rspirv::spirv::{BuiltIn, Decoration};

use super::texture::Texture;
use super::{
    Cells, LANES, Lanes, Machine, Mask, Patches, Program, Scene, Shape, Triangle, VariableKind,
    cell,
};
use crate::course::{Exercise, Stream};
use crate::render::{Source, UniformInput};
use crate::scene::Vertex;
use crate::shader::spirv::Variable;
use crate::shader::{CheckedStage, Stage, unmangle, writer_of};

pub struct Pass {
    pub stages: Vec<PassStage>,
}

pub struct PassStage {
    pub checked: CheckedStage,
    pub program: Rc<Program>,
    /// The place of `gl_Position` among the program's outputs.
    pub position: Option<usize>,
    pub varyings: Vec<Varying>,
    attributes: Vec<(Cells, Stream)>,
    uniforms: Vec<(Cells, Shape, UniformInput)>,
}

/// An input, and the earlier stage's output that it reads.
pub struct Varying {
    pub variable: usize,
    pub output: usize,
    /// For each vertex in a geometry stage, and else just one.
    cells: Vec<Cells>,
    is_flat: bool,
    is_perspective: bool,
}

/// A place on a triangle of the scene, and the pixel that shows it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Point {
    pub item: usize,
    pub corners: [u32; 3],
    /// The triangle's number in its mesh, and then among those that a geometry stage makes of it.
    pub triangle: u32,
    pub emitted: usize,
    /// Of the corners, with perspective and without.
    pub weights: [f32; 3],
    pub screen_weights: [f32; 3],
    pub frag_coord: [f32; 4],
    pub faces_front: bool,
}

pub type Chunk = [Point; LANES];

/// A pass with the values and textures of each item of a scene.
pub struct Bound {
    pub pass: Rc<Pass>,
    pub scene: Rc<Scene>,
    textures: Rc<[Rc<Texture>]>,
    /// For each stage, item and uniform.
    values: Vec<Vec<Vec<Vec<f32>>>>,
}

/// The machines of a pass at one chunk. The vertex stage's is left as the first corner ran it.
#[derive(Clone)]
pub struct Run {
    pub chunk: Chunk,
    pub machines: Vec<Machine>,
    /// The vertex stage's outputs at each corner.
    pub corners: [Vec<Lanes>; 3],
}

/// Hears of each node of each stage.
pub type PassObserver<'a> = &'a mut dyn FnMut(usize, usize, &Machine, Mask);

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
            let program = Rc::new(Program::new(&checked.module)?);
            joined.push(PassStage::new(exercise, checked, program, joined.last()));
        }
        Ok(Pass { stages: joined })
    }

    pub fn has_derivatives(&self) -> bool {
        self.stages
            .iter()
            .any(|stage| stage.program.has_derivatives())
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
        let stream = |(location, input): (u32, &Variable)| {
            Some((
                cells_of(input),
                exercise.stream(&unmangle(&input.name), Some(location))?,
            ))
        };
        let varying = |input: &Variable| {
            let earlier = earlier?;
            let written =
                earlier.checked.interface.outputs[writer_of(input, &earlier.checked.interface)?].id;
            let (cells, count) = (
                cells_of(input),
                if checked.stage == Stage::Geometry {
                    3
                } else {
                    1
                },
            );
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
                cells: (0..count)
                    .map(|vertex| cells.part(vertex * cells.len / count, cells.len / count))
                    .collect(),
                is_flat: input.interpolation.contains(&Decoration::Flat),
                is_perspective: !input.interpolation.contains(&Decoration::NoPerspective),
            })
        };
        let mut varyings: Vec<_> = interface.inputs.iter().filter_map(varying).collect();
        let gl_in: Vec<_> = program
            .builtin(BuiltIn::Position, VariableKind::Input)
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
            attributes: interface
                .attributes()
                .into_iter()
                .filter(|_| earlier.is_none())
                .filter_map(stream)
                .collect(),
            checked: checked.clone(),
            program,
            varyings,
            uniforms,
        }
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
            .map(|(_, stream)| format!("{stream:?}"));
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

impl Bound {
    pub fn new(pass: Rc<Pass>, scene: Rc<Scene>) -> Result<Bound> {
        let mut textures = vec![Rc::new(Texture::plain([0.0, 0.0, 0.0, 1.0]))];
        let (mut numbers, mut values) = (HashMap::new(), Vec::new());
        for stage in &pass.stages {
            let mut items = Vec::new();
            for item in &scene.items {
                let mut uniforms = Vec::new();
                for (_, shape, input) in &stage.uniforms {
                    let words = match (&input.source, shape) {
                        (Source::Named(name), Shape::Sampler) => {
                            Vec::from_iter(scene.texture(item, name)?.map(|texture| {
                                *numbers.entry(Rc::as_ptr(&texture)).or_insert_with(|| {
                                    textures.push(texture);
                                    textures.len() as u32 - 1
                                })
                            }))
                        }
                        _ => input
                            .words(&item.draw, item.part().color)
                            .unwrap_or_default(),
                    };
                    let number = |word: u32| {
                        if *shape == Shape::BOOL {
                            f32::from(word != 0)
                        } else {
                            f32::from_bits(word)
                        }
                    };
                    uniforms.push(words.into_iter().map(number).collect());
                }
                items.push(uniforms);
            }
            values.push(items);
        }
        Ok(Bound {
            pass,
            scene,
            textures: textures.into(),
            values,
        })
    }

    /// With the uniforms in place, and nothing run yet.
    pub fn start(&self, chunk: Chunk) -> Run {
        let machine = |stage: &PassStage| {
            let mut machine = Machine::new(&stage.program, self.textures.clone());
            for variable in &stage.program.variables {
                let cells = machine.cells[variable.cells.range()].iter_mut();
                cells
                    .zip(&variable.default)
                    .for_each(|(cell, value)| *cell = [*value; LANES]);
            }
            machine
        };
        let mut run = Run {
            chunk,
            machines: self.pass.stages.iter().map(machine).collect(),
            corners: Default::default(),
        };
        (0..LANES).for_each(|lane| self.set_uniforms(&mut run, lane));
        run
    }

    /// Moves a run to another chunk.
    pub fn reuse(&self, run: &mut Run, chunk: Chunk) {
        let old = std::mem::replace(&mut run.chunk, chunk);
        (0..LANES)
            .filter(|&lane| old[lane].item != chunk[lane].item)
            .for_each(|lane| self.set_uniforms(run, lane));
    }

    fn set_uniforms(&self, run: &mut Run, lane: usize) {
        for ((stage, machine), items) in self
            .pass
            .stages
            .iter()
            .zip(&mut run.machines)
            .zip(&self.values)
        {
            for ((cells, ..), values) in stage.uniforms.iter().zip(&items[run.chunk[lane].item]) {
                machine.cells[cells.range()]
                    .iter_mut()
                    .zip(values)
                    .for_each(|(cell, value)| cell[lane] = *value);
            }
        }
    }

    /// Runs some stages, each with its patches, on what the earlier ones last gave. False if one is
    /// stopped at `most_work`.
    pub fn run(
        &self,
        run: &mut Run,
        stages: std::ops::Range<usize>,
        patches: &[Patches],
        most_work: u64,
        mut observer: Option<PassObserver>,
    ) -> bool {
        let (none, mut has_ended) = (Patches::default(), true);
        for number in stages {
            let (stage, own) = (
                &self.pass.stages[number],
                patches.get(number).unwrap_or(&none),
            );
            let invocations = stage
                .checked
                .interface
                .geometry
                .map_or(1, |geometry| geometry.invocations as usize);
            run.machines[number].emitted.clear();
            // The first corner or invocation runs last, and so leaves its values.
            for corner in (0..if number == 0 { 3 } else { invocations }).rev() {
                match stage.checked.stage {
                    Stage::Vertex => self.feed_vertex(run, corner),
                    Stage::Geometry => self.feed_geometry(run, number, corner),
                    Stage::Fragment => self.feed_fragment(run, number, patches),
                }
                let machine = &mut run.machines[number];
                has_ended &= match &mut observer {
                    Some(observer) => machine.run(
                        &stage.program,
                        own,
                        most_work,
                        Some(&mut |node, machine, mask| observer(number, node, machine, mask)),
                    ),
                    None => machine.run(&stage.program, own, most_work, None),
                };
                if number == 0 {
                    let outputs = stage
                        .program
                        .results
                        .iter()
                        .flat_map(|node| machine.value(&stage.program.nodes[*node], false));
                    run.corners[corner].clear();
                    run.corners[corner].extend(outputs);
                }
            }
        }
        has_ended
    }

    /// Runs the vertex stage on each lane's first corner alone.
    pub fn run_vertices(&self, run: &mut Run, most_work: u64, observer: Option<super::Observer>) {
        self.feed_vertex(run, 0);
        run.machines[0].run(
            &self.pass.stages[0].program,
            &Patches::default(),
            most_work,
            observer,
        );
    }

    /// Those that the geometry stage of this number has emitted in one lane.
    pub fn triangles(
        &self,
        run: &Run,
        number: usize,
        lane: usize,
        patches: &[Patches],
    ) -> Vec<Triangle> {
        let stated = self.pass.stages[number]
            .checked
            .interface
            .geometry
            .map(|geometry| geometry.max_vertices);
        let most = patches
            .get(number)
            .and_then(|patches| patches.max_vertices)
            .or(stated);
        run.machines[number].triangles(lane, most.unwrap_or(0))
    }

    fn feed_vertex(&self, run: &mut Run, corner: usize) {
        let (stage, cells) = (&self.pass.stages[0], &mut run.machines[0].cells);
        let numbered = [BuiltIn::VertexId, BuiltIn::VertexIndex]
            .map(|id| stage.program.builtin(id, VariableKind::Input).next());
        for (lane, point) in run.chunk.iter().enumerate() {
            let vertex =
                &self.scene.items[point.item].part().vertices[point.corners[corner] as usize];
            for (attribute, stream) in &stage.attributes {
                let values = stream_of(vertex, *stream);
                for (component, cell) in cells[attribute.range()].iter_mut().enumerate() {
                    cell[lane] = values
                        .get(component)
                        .copied()
                        .unwrap_or(f32::from(component == 3));
                }
            }
            numbered
                .iter()
                .flatten()
                .for_each(|id| cells[id.start as usize][lane] = cell(point.corners[corner] as i32));
        }
    }

    fn feed_geometry(&self, run: &mut Run, number: usize, invocation: usize) {
        run.machines[number].emitted.push((0, Vec::new()));
        let (stage, cells) = (&self.pass.stages[number], &mut run.machines[number].cells);
        for varying in &stage.varyings {
            let written = self.pass.stages[0].output_cells(varying.output);
            for (to, corner) in varying.cells.iter().zip(&run.corners) {
                cells[to.range()]
                    .iter_mut()
                    .zip(&corner[written.clone()])
                    .for_each(|(to, from)| *to = *from);
            }
        }
        for id in stage
            .program
            .builtin(BuiltIn::InvocationId, VariableKind::Input)
        {
            cells[id.start as usize] = [cell(invocation as i32); LANES];
        }
        for id in stage
            .program
            .builtin(BuiltIn::PrimitiveId, VariableKind::Input)
        {
            cells[id.start as usize] = run.chunk.map(|point| cell(point.triangle as i32));
        }
    }

    fn feed_fragment(&self, run: &mut Run, number: usize, patches: &[Patches]) {
        let (stage, earlier) = (&self.pass.stages[number], &self.pass.stages[number - 1]);
        let emitted: [_; LANES] = std::array::from_fn(|lane| {
            (number > 1).then(|| {
                self.triangles(run, 1, lane, patches)
                    .get(run.chunk[lane].emitted)
                    .copied()
            })
        });
        let (before, own) = run.machines.split_at_mut(number);
        let cells = &mut own[0].cells;
        for varying in &stage.varyings {
            for (to, from) in varying.cells[0]
                .range()
                .zip(earlier.output_cells(varying.output))
            {
                for (lane, point) in run.chunk.iter().enumerate() {
                    let [a, b, c] = [0, 1, 2].map(|corner| match emitted[lane] {
                        None => run.corners[corner][from][lane],
                        Some(triangle) => triangle.map_or(0.0, |triangle| {
                            before[1].emitted[triangle[corner]].1[from][lane]
                        }),
                    });
                    let [u, v, w] = if varying.is_perspective {
                        point.weights
                    } else {
                        point.screen_weights
                    };
                    cells[to][lane] = if varying.is_flat || a == b && b == c {
                        c
                    } else {
                        u * a + v * b + w * c
                    };
                }
            }
        }
        for &(builtin, _, at) in &stage.program.builtins {
            for (lane, point) in run.chunk.iter().enumerate() {
                let values = match builtin {
                    BuiltIn::FragCoord => point.frag_coord,
                    BuiltIn::FrontFacing => [f32::from(point.faces_front); 4],
                    BuiltIn::PrimitiveId => [cell(point.triangle as i32); 4],
                    _ => continue,
                };
                cells[at.range()]
                    .iter_mut()
                    .zip(values)
                    .for_each(|(cell, value)| cell[lane] = value);
            }
        }
    }
}

fn stream_of(vertex: &Vertex, stream: Stream) -> &[f32] {
    match stream {
        Stream::Position => &vertex.position,
        Stream::Normal => &vertex.normal,
        Stream::Tangent => &vertex.tangent,
        Stream::Binormal => &vertex.binormal,
        Stream::Uv => &vertex.uv,
        Stream::Color => &vertex.color,
    }
}
