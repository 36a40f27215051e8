//! Runs a pass at points of a scene.

use super::texture::Texture;
use super::{Chunk, Pass, PassStage};
use super::{LANES, Lanes, Machine, Mask, Patches, Scene, Shape, Triangle, VariableKind, cell};
use crate::course::Stream;
use crate::render::Source;
use crate::scene::Vertex;
use crate::shader::Stage;
use anyhow::Result;
use rspirv::spirv::BuiltIn;
use std::collections::HashMap;
use std::rc::Rc;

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
