//! Lists a program's edits: those of numbers, names and statements. `rewrites` has the rest.

use std::collections::HashSet;

use super::{Change, Edit, Slip, Term};
use crate::evaluate::{Function, Node, Operation, Program, Shape, VariableKind, cell, int};
use crate::shader::spirv::Scalar;
use crate::steps::trace::{Answer, Site};

/// A program with more is too large to search, and its later lines are left out.
const MOST_EDITS: usize = 30_000;
/// Code that the starter gave is seldom where the slip is.
const GIVEN_LINE_COST: i32 = 4;
/// People seldom compute a value that is not needed, so its only use is seldom the slip.
const ONLY_USE_COST: i32 = 5;
/// Of a uniform or a struct.
const MOST_PARTS: usize = 16;

/// The numbers that the solution uses.
pub struct Numbers {
    pub floats: Vec<f32>,
    pub ints: Vec<i32>,
}

/// A variable in scope, or a member of one.
#[derive(Clone)]
pub(super) struct Name {
    pub term: Term,
    pub len: u32,
    pub shape: Shape,
    /// What an edit that brings it in costs less, if the student has it and never uses it.
    pub discount: i32,
}

pub(super) struct Lister<'a> {
    pub program: &'a Program,
    pub numbers: &'a Numbers,
    pub node: &'a Node,
    pub names: Vec<Name>,
    /// The node that takes this one's result.
    pub user: Option<&'a Node>,
    site: Site,
    base_cost: i32,
    edits: &'a mut Vec<Edit>,
}

/// Every edit of the student's own lines that could change an output, cheapest first. `is_given`
/// tells a line of a stage that is still the starter's.
pub fn list(
    answer: &Answer,
    numbers: &Numbers,
    is_given: &dyn Fn(usize, u32) -> bool,
) -> Vec<Edit> {
    let (mut edits, mut seen) = (Vec::new(), HashSet::new());
    for stage in (0..answer.is_students.len()).filter(|stage| answer.is_students[*stage]) {
        let program = answer.program(stage);
        let (mut users, mut is_read) = (
            vec![None; program.nodes.len()],
            vec![false; program.cells as usize],
        );
        let mut first_stores = vec![usize::MAX; program.variables.len()];
        for (at, node) in program.nodes.iter().enumerate() {
            node.sources
                .iter()
                .for_each(|source| users[*source] = Some(node));
            match &node.operation {
                Operation::Load(place) => is_read[place.cells.range()].fill(true),
                Operation::Store(place) => {
                    first_stores[place.variable] = first_stores[place.variable].min(at)
                }
                _ => {}
            }
        }
        for (at, node) in program.nodes.iter().enumerate() {
            let site = Site {
                stage,
                node: at,
                first: true,
            };
            // A branch or a store that now changes nothing may be just what is wrong.
            let matters = answer.is_live(site) || node.result.len == 0 || node.shape == Shape::BOOL;
            if !matters
                || program.results.contains(&at)
                || !answer.is_own_line(stage, node.line)
                || edits.len() > MOST_EDITS
                || !seen.insert((stage, node.origin))
            {
                continue;
            }
            let names = names_at(
                program,
                node,
                &|variable| first_stores[variable] < at,
                &is_read,
            );
            let base_cost = if is_given(stage, node.line) {
                GIVEN_LINE_COST
            } else {
                0
            };
            let mut lister = Lister {
                program,
                numbers,
                node,
                names,
                user: users[at],
                site,
                base_cost,
                edits: &mut edits,
            };
            lister.numbers();
            lister.other_names();
            lister.statements();
            lister.arguments();
            lister.rewrites();
        }
        if let Some(geometry) = answer.bound.pass.stages[stage]
            .checked
            .interface
            .geometry
            .filter(|geometry| geometry.max_vertices < u32::MAX)
        {
            let text = &answer.bound.pass.stages[stage].checked.text;
            let line = text
                .lines()
                .position(|line| line.contains("max_vertices"))
                .map_or(0, |at| at as u32 + 1);
            let site = Site {
                stage,
                node: 0,
                first: true,
            };
            edits.push(Edit {
                slip: Slip::Emission,
                cost: 8 + i32::from(geometry.max_vertices > 9),
                site,
                line,
                change: Change::MoreVertices,
            });
        }
    }
    edits.sort_by_key(|edit| edit.cost);
    edits
}

fn names_at(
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
        let whole = [(variable.cells.part(0, variable.cells.len), variable.shape)]
            .map(|(cells, shape)| (0, cells.len, shape));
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
    pub fn offer(&mut self, slip: Slip, cost: i32, term: Term) {
        self.change(slip, cost, Change::Value(term));
    }

    fn change(&mut self, slip: Slip, cost: i32, change: Change) {
        let is_in_header = self.program.nodes.iter().any(|other| {
            other.line == self.node.line && matches!(other.operation, Operation::Branch { otherwise, .. } if self.program.loops.iter().any(|run| run.end == otherwise))
        });
        let slip = if matches!(slip, Slip::Constant | Slip::Condition) && is_in_header {
            Slip::LoopBounds
        } else {
            slip
        };
        self.edits.push(Edit {
            slip,
            cost: cost + self.base_cost,
            site: self.site,
            line: self.node.line,
            change,
        });
    }

    fn numbers(&mut self) {
        let (Operation::Constant(values), shape) = (&self.node.operation, self.node.shape) else {
            return;
        };
        let is_even = values
            .iter()
            .all(|value| value.to_bits() == values[0].to_bits());
        let places = is_even.then_some(None).into_iter().chain(
            (0..values.len())
                .filter(|_| (2..=4).contains(&values.len()))
                .map(Some),
        );
        for place in places {
            let old = values[place.unwrap_or(0)];
            let news: Vec<(f32, i32)> = match shape {
                Shape::BOOL => vec![(1.0 - old, 12)],
                Shape::Vector(Scalar::Int | Scalar::Uint) => {
                    let near = [1, -1, 2, -2]
                        .map(|step| (cell(int(old).wrapping_add(step)), 8 + 2 * step.abs()));
                    let far = [
                        (cell(int(old).wrapping_mul(10)), 13),
                        (cell(int(old).wrapping_mul(2)), 14),
                        (cell(int(old) / 2), 15),
                        (cell(0), 13),
                    ];
                    near.into_iter()
                        .chain(self.numbers.ints.iter().map(|number| (cell(*number), 10)))
                        .chain(far)
                        .collect()
                }
                _ => {
                    // A number that the solution has too is seldom the wrong one.
                    let trust = 2 * i32::from(
                        self.numbers.floats.contains(&old.abs())
                            && ![0.0, 1.0].contains(&old.abs()),
                    );
                    let stated = self
                        .numbers
                        .floats
                        .iter()
                        .map(|number| (number.copysign(old), 10));
                    let simple = [
                        (0.0, 10),
                        (1.0, 10),
                        (-old, 11),
                        (0.5, 13),
                        (2.0, 13),
                        (old * 10.0, 13),
                        (old / 10.0, 13),
                        (old * 2.0, 14),
                        (old / 2.0, 14),
                        (old.recip(), 15),
                        (old.to_radians(), 14),
                        (1.0 - old, 17),
                    ];
                    stated
                        .chain(simple)
                        .map(|(number, cost)| (number, cost + trust))
                        .collect()
                }
            };
            let mut tried = HashSet::from([old.to_bits()]);
            for (new, cost) in news
                .into_iter()
                .filter(|(new, _)| tried.insert(new.to_bits()))
            {
                let changed = (0..values.len()).map(|at| {
                    if place.is_none_or(|place| place == at) {
                        new
                    } else {
                        values[at]
                    }
                });
                self.offer(
                    Slip::Constant,
                    cost + i32::from(is_even && place.is_some()),
                    Term::Number(changed.collect(), shape),
                );
            }
        }
        for (a, b) in (0..values.len().min(4))
            .flat_map(|b| (0..b).map(move |a| (a, b)))
            .filter(|(a, b)| values[*a] != values[*b])
        {
            let mut swapped = values.clone();
            swapped.swap(a, b);
            self.offer(Slip::Order, 13, Term::Number(swapped, shape));
        }
    }

    /// Another variable, member or component in place of one that is read, or of a number.
    fn other_names(&mut self) {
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

    /// The arguments of a call are stored one after another, just before its body.
    fn arguments(&mut self) {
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

    fn statements(&mut self) {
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
