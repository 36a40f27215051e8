//! Runs a pass at points of a scene.

use std::collections::HashMap;
use std::rc::Rc;

use anyhow::Result;

use super::{Chunk, LANES, Lanes, Machine, Mask, Pass, PassStage, Patches, Scene, Shape, Triangle};
use crate::render::Source;
use crate::scene::TextureData;
use crate::shader::Stage;

/// A pass with the values and textures of each item of a scene.
pub struct Bound {
    pub pass: Rc<Pass>,
    pub scene: Rc<Scene>,
    textures: Rc<[Rc<TextureData>]>,
    /// For each stage, item and uniform.
    values: Vec<Vec<Vec<Vec<f32>>>>,
}

/// The machines of a pass at one chunk. Each is left as the first corner ran it.
#[derive(Clone)]
pub struct Run {
    pub chunk: Chunk,
    pub machines: Vec<Machine>,
    /// For each stage that runs once for each corner, its outputs there.
    pub corners: Vec<[Vec<Lanes>; 3]>,
}

/// Hears of each node of each stage.
pub type PassObserver<'a> = &'a mut dyn FnMut(usize, usize, &Machine, Mask);

impl Bound {
    pub fn new(pass: Rc<Pass>, scene: Rc<Scene>) -> Result<Bound> {
        let mut textures = vec![Rc::new(TextureData::plain([0, 0, 0, 255]))];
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
            corners: vec![Default::default(); self.pass.stages.len()],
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
            let is_per_corner = stage.checked.stage < Stage::Geometry;
            run.machines[number].emitted.clear();
            // The first corner or invocation runs last, and so leaves its values.
            for corner in (0..if is_per_corner { 3 } else { invocations }).rev() {
                match stage.checked.stage {
                    Stage::Vertex => self.feed_vertex(run, corner),
                    Stage::Control | Stage::Evaluation | Stage::Geometry => {
                        self.feed_triangle(run, number, corner)
                    }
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
                if is_per_corner {
                    let outputs = stage
                        .program
                        .results
                        .iter()
                        .flat_map(|node| machine.value(&stage.program.nodes[*node], false));
                    run.corners[number][corner].clear();
                    run.corners[number][corner].extend(outputs);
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

    /// The first three outer levels of tessellation in one lane, and the first inner one.
    pub fn levels(&self, run: &Run, lane: usize) -> [f32; 4] {
        let Some(number) = self.pass.find(Stage::Control) else {
            return [1.0; 4];
        };
        let stage = &self.pass.stages[number];
        let level = |name: &str, at: usize| {
            stage.output(name).map_or(0.0, |output| {
                run.of_patch(number, stage.output_cells(output).start + at)[lane]
            })
        };
        let [a, b, c] = [0, 1, 2].map(|at| level("gl_TessLevelOuter", at));
        [a, b, c, level("gl_TessLevelInner", 0)]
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
}

impl Run {
    /// A cell of a control stage's outputs, from whichever invocation has written it.
    pub(super) fn of_patch(&self, stage: usize, cell: usize) -> Lanes {
        let written = |lane: usize| {
            self.corners[stage]
                .iter()
                .map(|corner| corner[cell][lane])
                .find(|value| value.to_bits() != 0)
        };
        std::array::from_fn(|lane| written(lane).unwrap_or(0.0))
    }
}
