//! Lists a program's edits, by asking for those of each kind at each node.

use std::collections::HashSet;

use super::names::{Name, names_at};
use super::{Change, Edit, Numbers, Slip, Term};
use crate::evaluate::{Node, Operation, Program, Shape};
use crate::steps::trace::{Answer, Site};

/// A program with more is too large to search, and its later lines are left out.
const MOST_EDITS: usize = 30_000;
/// Code that the starter gave is seldom where the slip is.
const GIVEN_LINE_COST: i32 = 4;

pub(super) struct Lister<'a> {
    pub program: &'a Program,
    pub numbers: &'a Numbers,
    pub node: &'a Node,
    pub names: Vec<Name>,
    /// The node that takes this one's result.
    pub user: Option<&'a Node>,
    pub site: Site,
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

impl Lister<'_> {
    pub fn offer(&mut self, slip: Slip, cost: i32, term: Term) {
        self.change(slip, cost, Change::Value(term));
    }

    pub fn change(&mut self, slip: Slip, cost: i32, change: Change) {
        let is_in_header = self
            .program
            .nodes
            .iter()
            .any(|other| other.line == self.node.line && self.program.is_loop_test(other));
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
}
