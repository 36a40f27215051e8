//! Edits of a statement: a call's arguments, an assignment, a branch, a jump or an emitted vertex.

use super::list::Lister;
use super::{Change, Slip, Term};
use crate::evaluate::{Function, Node, Operation, Shape, VariableKind};

impl Lister<'_> {
    /// The arguments of a call are stored one after another, just before its body.
    pub(super) fn arguments(&mut self) {
        let program = self.program;
        let passed = |node: &Node| match &node.operation {
            Operation::Store(place)
                if program.variables[place.variable].kind == VariableKind::Argument
                    && program.frames[node.frame].names.iter().all(|(id, named)| {
                        *named != place.variable || *id == program.variables[*named].id
                    }) =>
            {
                Some((place.cells.len, program.variables[place.variable].shape))
            }
            _ => None,
        };
        let Some(own) = passed(self.node) else { return };
        let later = program.nodes[self.site.node..]
            .iter()
            .take_while(|other| (other.frame, other.line) == (self.node.frame, self.node.line));
        let distances: Vec<_> = later
            .enumerate()
            .skip(1)
            .filter(|(_, other)| passed(other) == Some(own))
            .map(|(distance, _)| distance)
            .collect();
        distances
            .into_iter()
            .for_each(|distance| self.change(Slip::Order, 10, Change::Swap(distance)));
    }

    pub(super) fn statements(&mut self) {
        let (program, node) = (self.program, self.node);
        match &node.operation {
            Operation::Store(place)
                if matches!(
                    program.variables[place.variable].kind,
                    VariableKind::Local
                        | VariableKind::Global
                        | VariableKind::Output
                        | VariableKind::Argument
                ) =>
            {
                let (variable, value) = (
                    &program.variables[place.variable],
                    &program.nodes[node.sources[0]],
                );
                let is_first = program.nodes[..self.site.node].iter().all(|other| !matches!(&other.operation, Operation::Store(earlier) if earlier.variable == place.variable));
                if is_first {
                    return;
                }
                self.change(Slip::Extra, 16, Change::Remove);
                let own = program.frames[node.frame]
                    .names
                    .iter()
                    .find(|(_, named)| *named == place.variable)
                    .map_or(variable.id, |(id, _)| *id);
                let old = Term::Variable {
                    id: own,
                    offset: place.cells.start - variable.cells.start,
                    len: place.cells.len,
                    shape: value.shape,
                };
                let functions: &[_] = match value.shape {
                    _ if !place.indices.is_empty() => &[],
                    Shape::FLOAT => &[
                        (Function::Add, 12),
                        (Function::Multiply, 13),
                        (Function::Subtract, 15),
                        (Function::Min, 18),
                        (Function::Max, 18),
                    ],
                    Shape::BOOL => &[(Function::Or, 13), (Function::And, 16)],
                    _ => &[],
                };
                for (function, cost) in functions {
                    self.offer(
                        Slip::Assignment,
                        *cost,
                        Term::apply(*function, [old.clone(), Term::Itself]),
                    );
                }
            }
            Operation::Branch { .. } => {
                self.offer(
                    Slip::Condition,
                    15,
                    Term::apply(Function::Not, [Term::Itself]),
                );
                [0.0, 1.0].into_iter().for_each(|always| {
                    self.offer(Slip::Flow, 20, Term::Number(vec![always], Shape::BOOL))
                });
            }
            Operation::Jump(_)
                if node.is_in_loop
                    && program.branches.iter().any(|run| {
                        run.contains(&self.site.node) && program.nodes[run.start].is_in_loop
                    }) =>
            {
                [Change::Break, Change::Continue, Change::GoOn]
                    .into_iter()
                    .for_each(|change| self.change(Slip::Flow, 14, change));
            }
            Operation::Emit => {
                self.change(Slip::Emission, 18, Change::Remove);
                self.change(Slip::Emission, 14, Change::EndPrimitiveAfter);
            }
            Operation::EndPrimitive => self.change(Slip::Emission, 13, Change::Remove),
            _ => {}
        }
    }
}
