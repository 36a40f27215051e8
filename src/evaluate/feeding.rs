//! Gives each stage its inputs, from the mesh or from the stage before it.

use rspirv::spirv::BuiltIn;

use super::{Bound, LANES, Patches, Run, VariableKind, cell};
use crate::shader::Stage;

impl Bound {
    pub(super) fn feed_vertex(&self, run: &mut Run, corner: usize) {
        let (stage, cells) = (&self.pass.stages[0], &mut run.machines[0].cells);
        let numbered = [BuiltIn::VertexId, BuiltIn::VertexIndex]
            .map(|id| stage.program.builtin(id, VariableKind::Input).next());
        let instanced = [BuiltIn::InstanceId, BuiltIn::InstanceIndex]
            .map(|id| stage.program.builtin(id, VariableKind::Input).next());
        for (lane, point) in run.chunk.iter().enumerate() {
            for id in instanced.iter().flatten() {
                cells[id.start as usize][lane] = cell(self.scene.items[point.item].instance as i32);
            }
            let vertex =
                &self.scene.items[point.item].part().vertices[point.corners[corner] as usize];
            for (attribute, stream) in &stage.attributes {
                let values = stream.of(vertex);
                for (component, cell) in cells[attribute.range()].iter_mut().enumerate() {
                    cell[lane] = values.get(component).copied().unwrap_or(if component == 3 {
                        stream.w()
                    } else {
                        0.0
                    });
                }
            }
            numbered
                .iter()
                .flatten()
                .for_each(|id| cells[id.start as usize][lane] = cell(point.corners[corner] as i32));
        }
    }

    pub(super) fn feed_triangle(&self, run: &mut Run, number: usize, invocation: usize) {
        let (stage, earlier) = (&self.pass.stages[number], &self.pass.stages[number - 1]);
        let mut cells = std::mem::take(&mut run.machines[number].cells);
        for varying in &stage.varyings {
            let written = earlier.output_cells(varying.output);
            for (corner, to) in varying.cells.iter().enumerate() {
                let is_patch = earlier.checked.stage == Stage::Control;
                let start = written.start
                    + if is_patch {
                        corner * written.len() / 3
                    } else {
                        0
                    };
                for (to, from) in to.range().zip(start..written.end) {
                    cells[to] = if is_patch {
                        run.of_patch(number - 1, from)
                    } else {
                        run.corners[number - 1][corner][from]
                    };
                }
            }
        }
        for place in stage
            .program
            .builtin(BuiltIn::TessCoord, VariableKind::Input)
        {
            for (axis, to) in place.range().enumerate() {
                cells[to] = run.chunk.map(|point| point.in_patch[invocation][axis]);
            }
        }
        for count in stage
            .program
            .builtin(BuiltIn::PatchVertices, VariableKind::Input)
        {
            cells[count.start as usize] = [cell(3); LANES];
        }
        for (builtin, first) in [(BuiltIn::TessLevelOuter, 0), (BuiltIn::TessLevelInner, 3)] {
            let levels = stage
                .program
                .builtin(builtin, VariableKind::Input)
                .flat_map(|levels| levels.range());
            for (to, at) in levels.zip(first..3 + first / 3) {
                cells[to] = std::array::from_fn(|lane| self.levels(run, lane)[at]);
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
        run.machines[number].cells = cells;
        run.machines[number].emitted.push((0, Vec::new()));
    }

    pub(super) fn feed_fragment(&self, run: &mut Run, number: usize, patches: &[Patches]) {
        let (stage, earlier) = (&self.pass.stages[number], &self.pass.stages[number - 1]);
        let emitted: [_; LANES] = std::array::from_fn(|lane| {
            (earlier.checked.stage == Stage::Geometry).then(|| {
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
                        None => run.corners[number - 1][corner][from][lane],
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
