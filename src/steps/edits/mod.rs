//! The small edits that could undo a slip, as changes to single nodes of a program.

mod list;
mod names;
mod numbers;
mod rewrites;
mod slip;
mod statements;
mod term;
mod wrappings;

pub use list::list;
pub use numbers::Numbers;
pub use slip::Slip;
pub use term::Term;

use super::trace::{Answer, Site};
use crate::evaluate::{Node, Operation, Patches};

#[derive(Clone, Debug)]
pub struct Edit {
    pub slip: Slip,
    /// About 10 for the commonest slips and 30 for the rarest. Cheap edits are tried first, and of
    /// two that mend as much the cheaper is believed.
    pub cost: i32,
    /// The first inlined copy of the node. Every copy is changed alike.
    pub site: Site,
    /// Of the stage's text.
    pub line: u32,
    pub change: Change,
}

#[derive(Clone, Debug)]
pub enum Change {
    /// The node gives this instead, or stores it, or branches on it.
    Value(Term),
    /// An argument changes places with the one that is passed this many nodes later.
    Swap(usize),
    /// A statement is taken out.
    Remove,
    /// A jump goes to the end of its loop, or to its next pass, or just on.
    Break,
    Continue,
    GoOn,
    EndPrimitiveAfter,
    MoreVertices,
}

impl Edit {
    /// False if it does not fit the program.
    pub fn apply(&self, answer: &Answer, copies: &[usize], patches: &mut Patches) -> bool {
        let program = answer.program(self.site.stage);
        if let Change::MoreVertices = self.change {
            return patches.max_vertices.replace(u32::MAX).is_none();
        }
        for &at in copies {
            let node = &program.nodes[at];
            let with = |operation| Node {
                operation,
                arguments: Vec::new(),
                ..node.clone()
            };
            let around = |runs: &[std::ops::Range<usize>]| {
                runs.iter()
                    .filter(|run| run.contains(&at))
                    .min_by_key(|run| run.len())
                    .cloned()
            };
            // A loop ends in its continue block, whose last node jumps back.
            let next_pass = |run: std::ops::Range<usize>| {
                let is_end = |at: &usize| {
                    matches!(
                        program.nodes[*at].operation,
                        Operation::Jump(_) | Operation::Branch { .. }
                    )
                };
                (run.start..run.end - 1).rfind(is_end).map(|end| end + 1)
            };
            let jump = |to: Option<usize>| Some(vec![with(Operation::Jump(to?))]);
            if let Change::Swap(distance) = self.change {
                for (own, other) in [(at, at + distance), (at + distance, at)] {
                    let swapped = Node {
                        operation: program.nodes[other].operation.clone(),
                        ..program.nodes[own].clone()
                    };
                    if !replace(patches, own, vec![swapped]) {
                        return false;
                    }
                }
                continue;
            }
            let nodes = match &self.change {
                Change::Value(term) => term.in_place_of(program, at, &mut patches.cells),
                Change::Remove => Some(vec![with(Operation::Nothing)]),
                Change::Break => jump(around(&program.loops).map(|run| run.end)),
                Change::Continue => jump(around(&program.loops).and_then(next_pass)),
                Change::GoOn => jump(around(&program.branches).map(|run| run.end)),
                _ => Some(vec![node.clone(), with(Operation::EndPrimitive)]),
            };
            let Some(nodes) = nodes else { return false };
            if !replace(patches, at, nodes) {
                return false;
            }
        }
        true
    }
}

/// False if another edit has replaced the node already.
fn replace(patches: &mut Patches, at: usize, nodes: Vec<Node>) -> bool {
    let found = patches
        .replaced
        .binary_search_by_key(&at, |(node, _)| *node);
    let Err(place) = found else { return false };
    patches.replaced.insert(place, (at, nodes));
    true
}
