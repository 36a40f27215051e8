//! Runs a program on eight lanes, with a mask for those that control flow has reached.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::math::matrix_product;
use super::{Cells, Node, Operation, Place, Program, int};
use crate::scene::TextureData;

/// Two quads of pixels.
pub const LANES: usize = 8;
pub type Lanes = [f32; LANES];
/// One bit for each lane.
pub type Mask = u8;
const ALL_LANES: Mask = Mask::MAX;

/// Hears of each node just after it has run, with the lanes that ran it.
pub type Observer<'a> = &'a mut dyn FnMut(usize, &Machine, Mask);

/// Nodes that run in place of one of the program's. The last of them gives its result.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Patches {
    /// Sorted by the node that each replaces.
    pub replaced: Vec<(usize, Vec<Node>)>,
    /// The cells that they need after the program's.
    pub cells: u32,
    /// For a geometry stage, in place of the one that it states.
    pub max_vertices: Option<u32>,
}

#[derive(Clone)]
pub struct Machine {
    /// Each holds what its lane last wrote.
    pub cells: Vec<Lanes>,
    /// For the results of nodes in loops, what each lane wrote first.
    pub first: Vec<Lanes>,
    /// For each node, the lanes that have run it.
    pub reached: Vec<Mask>,
    /// The arguments of each `Emit` in turn, and nothing for an `EndPrimitive`. An entry
    /// without lanes starts an invocation.
    pub emitted: Vec<(Mask, Vec<Lanes>)>,
    pub discarded: Mask,
    /// The nodes that the last run went through.
    pub work: u64,
    /// Values that stand in for the results of some nodes, at every visit.
    pub given: Vec<(usize, Vec<Lanes>)>,
    pub textures: Rc<[Rc<TextureData>]>,
    /// The lanes that wait at each node.
    waiting: Vec<(usize, Mask)>,
    scratch: Vec<Lanes>,
}

pub fn lanes_of(mask: Mask) -> impl Iterator<Item = usize> {
    (0..LANES).filter(move |lane| mask >> lane & 1 == 1)
}

#[inline(always)]
fn blend(to: &mut [Lanes], from: &[Lanes], mask: Mask) {
    if mask == ALL_LANES {
        return to.copy_from_slice(from);
    }
    let kept: [u32; LANES] =
        std::array::from_fn(|lane| u32::from(mask >> lane & 1).wrapping_sub(1));
    for (to, from) in to.iter_mut().zip(from) {
        for lane in 0..LANES {
            to[lane] = f32::from_bits(
                to[lane].to_bits() & kept[lane] | from[lane].to_bits() & !kept[lane],
            );
        }
    }
}

impl Machine {
    pub(super) fn new(program: &Program, textures: Rc<[Rc<TextureData>]>) -> Machine {
        let cells = vec![[0.0; LANES]; program.cells as usize];
        Machine {
            first: if program.loops.is_empty() {
                Vec::new()
            } else {
                cells.clone()
            },
            cells,
            reached: vec![0; program.nodes.len()],
            emitted: Vec::new(),
            discarded: 0,
            work: 0,
            given: Vec::new(),
            textures,
            waiting: Vec::new(),
            scratch: Vec::new(),
        }
    }

    /// Whether every lane ended within `most_work`. Lanes that have parted wait for each other,
    /// because the earliest node always runs first.
    pub(super) fn run(
        &mut self,
        program: &Program,
        patches: &Patches,
        most_work: u64,
        mut observer: Option<Observer>,
    ) -> bool {
        let needed = (program.cells + patches.cells) as usize;
        self.cells
            .resize(needed.max(self.cells.len()), [0.0; LANES]);
        self.reached.fill(0);

        self.waiting.clear();
        (self.discarded, self.work) = (0, 0);
        let mut next = Some((0, ALL_LANES));
        while let Some((start, mask)) = next.filter(|_| self.work <= most_work) {
            let mut patched =
                &patches.replaced[patches.replaced.partition_point(|(at, _)| *at < start)..];
            for (at, node) in program.nodes.iter().enumerate().skip(start) {
                let ends_block = match patched.first().filter(|(replaced, _)| *replaced == at) {
                    Some((_, nodes)) => {
                        patched = &patched[1..];
                        nodes.iter().fold(false, |_, node| self.step(node, mask))
                    }
                    None => self.step(node, mask),
                };
                if let Some((_, values)) = self.given.iter().find(|(given, _)| *given == at) {
                    blend(&mut self.cells[node.result.range()], values, mask);
                }
                let fresh = mask & !self.reached[at];
                if node.is_in_loop && fresh != 0 {
                    blend(
                        &mut self.first[node.result.range()],
                        &self.cells[node.result.range()],
                        fresh,
                    );
                }
                self.reached[at] |= mask;
                self.work += 1;
                if let Some(observer) = &mut observer {
                    observer(at, self, mask);
                }
                if ends_block {
                    break;
                }
            }
            let earliest = (0..self.waiting.len()).min_by_key(|&at| self.waiting[at].0);
            next = earliest.map(|at| self.waiting.swap_remove(at));
        }
        next.is_none()
    }

    /// A node's result at each lane's first visit, or at its last.
    pub fn value(&self, node: &Node, first: bool) -> &[Lanes] {
        &(if first && node.is_in_loop {
            &self.first
        } else {
            &self.cells
        })[node.result.range()]
    }

    /// Where a place is in one lane. An index that is out of range is brought into it.
    pub fn locate(&self, place: &Place, indices: &[Cells], lane: usize) -> usize {
        let offset = |(&(stride, count), index): (&(u32, u32), &Cells)| {
            stride * int(self.cells[index.start as usize][lane]).clamp(0, count as i32 - 1) as u32
        };
        (place.cells.start + place.indices.iter().zip(indices).map(offset).sum::<u32>()) as usize
    }

    /// Whether the node ends its block.
    fn step(&mut self, node: &Node, mask: Mask) -> bool {
        let arguments = &node.arguments[..];
        match &node.operation {
            Operation::Store(place) if place.indices.is_empty() && mask == ALL_LANES => {
                self.cells
                    .copy_within(arguments[0].range(), place.cells.start as usize);
            }
            Operation::Load(place) if place.indices.is_empty() && mask == ALL_LANES => {
                self.cells
                    .copy_within(place.cells.range(), node.result.start as usize);
            }
            Operation::Store(place) => {
                for lane in lanes_of(mask) {
                    let start = self.locate(place, &arguments[1..], lane);
                    for (to, from) in (start..).zip(arguments[0].range()) {
                        self.cells[to][lane] = self.cells[from][lane];
                    }
                }
            }
            Operation::Clear(place) => {
                for cell in &mut self.cells[place.cells.range()] {
                    blend(std::slice::from_mut(cell), &[[0.0; LANES]], mask);
                }
            }
            Operation::Emit | Operation::EndPrimitive => {
                let values = arguments
                    .iter()
                    .flat_map(|argument| &self.cells[argument.range()]);
                self.emitted.push((mask, values.copied().collect()));
            }
            Operation::Nothing => {}
            Operation::Jump(_)
            | Operation::Branch { .. }
            | Operation::Switch { .. }
            | Operation::Discard => {
                self.go_on(node, mask);
                return true;
            }
            _ => {
                let mut scratch = std::mem::take(&mut self.scratch);
                let len = node.result.len as usize;
                scratch.resize(len.max(scratch.len()), [0.0; LANES]);
                self.compute(node, mask, &mut scratch[..len]);
                blend(&mut self.cells[node.result.range()], &scratch[..len], mask);
                self.scratch = scratch;
            }
        }
        false
    }

    fn compute(&self, node: &Node, mask: Mask, out: &mut [Lanes]) {
        let (cells, arguments) = (&self.cells[..], &node.arguments[..]);
        match &node.operation {
            Operation::Apply(function) => function.apply(cells, arguments, out),
            Operation::Constant(values) => out
                .iter_mut()
                .zip(values)
                .for_each(|(out, value)| *out = [*value; LANES]),
            Operation::Pick(picks) => {
                for (out, (argument, component)) in out.iter_mut().zip(picks) {
                    *out = cells[(arguments[*argument].start + component) as usize];
                }
            }
            Operation::MatrixProduct { rows } => {
                matrix_product(
                    &cells[arguments[0].range()],
                    &cells[arguments[1].range()],
                    *rows as usize,
                    out,
                );
            }
            Operation::Load(place) if place.indices.is_empty() => {
                out.copy_from_slice(&cells[place.cells.range()])
            }
            Operation::Load(place) => {
                for lane in lanes_of(mask) {
                    let start = self.locate(place, arguments, lane);
                    out.iter_mut()
                        .zip(&cells[start..])
                        .for_each(|(out, cell)| out[lane] = cell[lane]);
                }
            }
            _ => {
                for lane in lanes_of(mask) {
                    let texel = self.read_texture(node, lane);
                    out.iter_mut()
                        .zip(texel)
                        .for_each(|(out, value)| out[lane] = value);
                }
            }
        }
    }

    fn go_on(&mut self, node: &Node, mask: Mask) {
        let tested = node
            .arguments
            .first()
            .map_or([0.0; LANES], |cells| self.cells[cells.start as usize]);
        match &node.operation {
            Operation::Jump(to) => self.wait(*to, mask),
            Operation::Branch { then, otherwise } => {
                let taken = (0..LANES).fold(0, |taken, lane| {
                    taken | Mask::from(tested[lane] != 0.0) << lane
                });
                self.wait(*then, mask & taken);
                self.wait(*otherwise, mask & !taken);
            }
            Operation::Switch { cases, default } => {
                for lane in lanes_of(mask) {
                    let case = cases.iter().find(|(label, _)| *label == int(tested[lane]));
                    self.wait(case.map_or(*default, |(_, to)| *to), 1 << lane);
                }
            }
            _ => self.discarded |= mask,
        }
    }

    fn wait(&mut self, at: usize, mask: Mask) {
        match self.waiting.iter_mut().find(|(node, _)| *node == at) {
            Some((_, waiting)) => *waiting |= mask,
            None if mask != 0 => self.waiting.push((at, mask)),
            None => {}
        }
    }
}
