//! The variables in scope at a node, and the edits that put one in place of a value.

use super::list::Lister;
use super::{Slip, Term};
use crate::evaluate::{Function, Node, Operation, Program, Shape, VariableKind};

/// People seldom compute a value that is not needed, so its only use is seldom the slip.
const ONLY_USE_COST: i32 = 5;
/// Of a uniform or a struct.
const MOST_PARTS: usize = 16;

/// A variable in scope, or a member of one.
#[derive(Clone)]
pub(super) struct Name {
    pub term: Term,
    pub len: u32,
    pub shape: Shape,
    /// What an edit that brings it in costs less, if the student has it and never uses it.
    pub discount: i32,
}

pub(super) fn names_at(
    program: &Program,
    node: &Node,
    is_set: &dyn Fn(usize) -> bool,
    is_read: &[bool],
) -> Vec<Name> {
    let is_global = |kind| {
        matches!(
            kind,
            VariableKind::Global
                | VariableKind::Uniform
                | VariableKind::Input
                | VariableKind::Output
        )
    };
    let globals = program
        .variables
        .iter()
        .enumerate()
        .filter(|(_, variable)| is_global(variable.kind));
    let all = globals
        .map(|(at, variable)| (variable.id, at))
        .chain(program.frames[node.frame].names.iter().copied());
    let mut names = Vec::new();
    for (id, at) in all {
        let variable = &program.variables[at];
        if !is_set(at) && !matches!(variable.kind, VariableKind::Uniform | VariableKind::Input) {
            continue;
        }
        let whole = [(0, variable.cells.len, variable.shape)];
        let parts = variable
            .parts
            .iter()
            .map(|(cells, shape)| (cells.start, cells.len, *shape));
        for (offset, len, shape) in whole
            .into_iter()
            .filter(|_| variable.parts.is_empty())
            .chain(parts)
            .take(MOST_PARTS)
        {
            let is_unused = variable.kind != VariableKind::Output
                && !is_read[variable.cells.part(offset, len).range()].contains(&true);
            let discount = match variable.kind {
                _ if !is_unused => 0,
                VariableKind::Local | VariableKind::Argument | VariableKind::Global => 5,
                _ => 3,
            };
            names.extend((shape != Shape::Other && len > 0).then_some(Name {
                term: Term::Variable {
                    id,
                    offset,
                    len,
                    shape,
                },
                len,
                shape,
                discount,
            }));
        }
    }
    names
}

impl Lister<'_> {
    /// Another variable, member or component in place of one that is read, or of a number.
    pub(super) fn other_names(&mut self) {
        let (node, len) = (self.node, self.node.result.len);
        let cost = match &node.operation {
            Operation::Load(place)
                if self.program.variables[place.variable].kind == VariableKind::Result =>
            {
                19
            }
            Operation::Load(place) if self.is_only_use(place.variable) => 12 + ONLY_USE_COST,
            Operation::Load(_) => 12,
            Operation::Constant(_) => 15,
            Operation::Pick(_) if node.sources.iter().all(|source| *source == node.sources[0]) => {
                15
            }
            _ if len > 0 => 23,
            _ => return,
        };
        for name in self.names.clone() {
            let cost = cost - name.discount;
            match (name.shape, node.shape) {
                (theirs, ours) if theirs == ours && name.len == len => {
                    self.offer(Slip::Variable, cost, name.term)
                }
                (Shape::FLOAT, Shape::FLOAT) if name.len > len && len > 1 => {
                    self.offer(Slip::Variable, cost + 2, name.term.swizzled(0..len))
                }
                (Shape::FLOAT, Shape::FLOAT) if len == 1 && cost < 16 => {
                    (0..name.len).for_each(|at| {
                        self.offer(Slip::Variable, cost + 4, name.term.clone().swizzled([at]))
                    });
                }
                (Shape::INT, Shape::FLOAT) if len == 1 => self.offer(
                    Slip::Variable,
                    cost + 2,
                    Term::apply(Function::ToFloat, [name.term]),
                ),
                _ => {}
            }
        }
        // A component that is read straight from its variable.
        let Operation::Load(place) = &node.operation else {
            return;
        };
        let whole = self.program.variables[place.variable].cells;
        for name in self.names.clone().into_iter().filter(|name| {
            len == 1 && name.len > 1 && name.shape == node.shape && place.indices.is_empty()
        }) {
            if let Term::Variable { id, offset, .. } = name.term
                && self.is_named(id, place.variable)
                && whole
                    .part(offset, name.len)
                    .range()
                    .contains(&(place.cells.start as usize))
            {
                (0..name.len).for_each(|at| {
                    self.offer(Slip::Component, 11, name.term.clone().swizzled([at]))
                });
            }
        }
    }

    fn is_only_use(&self, variable: usize) -> bool {
        let reads_elsewhere = |other: &Node| {
            other.origin != self.node.origin
                && matches!(&other.operation, Operation::Load(place) if place.variable == variable)
        };
        self.program.variables[variable].kind == VariableKind::Local
            && !self.program.nodes.iter().any(reads_elsewhere)
    }

    fn is_named(&self, id: u32, variable: usize) -> bool {
        self.program.variables[variable].id == id
            || self.program.frames[self.node.frame]
                .names
                .contains(&(id, variable))
    }
}
