//! The values of a solution that are sought in a student's work, and which of them are found.

use std::collections::{BTreeSet, HashMap};

use super::matching::Expected;
use super::outputs::{Handed, Output};
use super::trace::{Answer, Site, Trace};
use crate::evaluate::{LANES, Operation, VariableKind};
use crate::shader::unmangle;

/// Of an output's lanes. Right answers part on a few.
const STRAY_SHARE: f32 = 0.025;
const NOISY_SHARE: f32 = 0.08;

/// A solution, perhaps with variants made in it or values given to it, run at the sample.
#[derive(Clone)]
pub(super) struct Reference {
    pub trace: Trace,
    /// In the order in which they are computed, with the outputs last.
    pub checkpoints: Vec<Checkpoint>,
    /// For each, those that it depends on.
    pub behind: Vec<Vec<bool>>,
}

/// Every value that the solution stores in a variable or returns, and every output.
#[derive(Clone)]
pub(super) struct Checkpoint {
    /// The same in the solution and in its variants: `stage:function.variable#store`.
    pub key: String,
    /// Each with its function: a result that is stored in a variable has two.
    pub names: Vec<(String, String)>,
    /// The nodes that give it.
    pub sites: Vec<Site>,
    pub goal: Goal,
    /// It is more than a constant, which any number of values would match.
    pub varies: bool,
}

#[derive(Clone)]
pub(super) enum Goal {
    Value(Expected),
    /// With what each chunk hands on.
    Output(Output, Vec<Handed>),
}

/// How far a student's work meets a reference.
#[derive(Clone)]
pub(super) struct Standing {
    /// For each checkpoint, whether the work has that very value, and for a value, where.
    pub is_met: Vec<bool>,
    pub sites: Vec<Option<Site>>,
    /// It is met, or one that depends on it is: people fold steps together.
    pub is_right: Vec<bool>,
    /// How many lanes of the outputs agree.
    pub closeness: f32,
}

impl Reference {
    pub fn new(trace: Trace, outputs: &[(String, Output)]) -> Reference {
        let answer = trace.answer.clone();
        let mut checkpoints: Vec<_> = named_values(&answer)
            .into_iter()
            .map(|Named { key, names, site }| {
                Checkpoint::new(
                    key,
                    names,
                    vec![site],
                    Goal::Value(Expected::of(&trace, site)),
                )
            })
            .collect();
        for (name, output) in outputs {
            let handed = (0..trace.runs.len())
                .map(|chunk| output.read(&trace, chunk))
                .collect();
            let (sites, goal) = (output.sites(&trace), Goal::Output(output.clone(), handed));
            checkpoints.push(Checkpoint::new(
                format!("{output:?}"),
                vec![(String::new(), name.clone())],
                sites,
                goal,
            ));
        }
        let mut reference = Reference {
            trace,
            checkpoints,
            behind: Vec::new(),
        };
        let behind = |checkpoint: &Checkpoint| {
            let nodes = reference.nodes_behind(checkpoint);
            reference
                .checkpoints
                .iter()
                .map(|other| other.sites.iter().any(|site| nodes[answer.number(*site)]))
                .collect()
        };
        reference.behind = reference.checkpoints.iter().map(behind).collect();
        reference
    }

    /// The key and the node of each checkpoint that is no output.
    pub fn sites(answer: &Answer) -> Vec<(String, Site)> {
        named_values(answer)
            .into_iter()
            .map(|value| (value.key, value.site))
            .collect()
    }

    /// For each node, whether the checkpoint depends on it. A value that is given depends on nothing.
    pub fn nodes_behind(&self, checkpoint: &Checkpoint) -> Vec<bool> {
        let answer = &self.trace.answer;
        let machines = self.trace.runs[0].machines.iter().enumerate();
        let given: Vec<_> = machines
            .flat_map(|(stage, machine)| {
                machine
                    .given
                    .iter()
                    .map(move |(node, _)| answer.flow.number(stage, *node))
            })
            .collect();
        let is_settled = |site: &Site| !site.first || !answer.node(*site).is_in_loop;
        let numbers = checkpoint.sites.iter().map(|site| answer.number(*site));
        answer.flow.behind(
            numbers.collect(),
            checkpoint.sites.iter().all(is_settled),
            &given,
        )
    }

    /// Whether another reference lacks a checkpoint of this one, or gives it another value.
    pub fn differs_in(&self, at: usize, other: &Reference) -> bool {
        let checkpoint = &self.checkpoints[at];
        other
            .find(&checkpoint.key)
            .is_none_or(|theirs| match &checkpoint.goal {
                Goal::Value(expected) => {
                    checkpoint.varies
                        && !expected.is_met_by(&other.trace, other.checkpoints[theirs].sites[0])
                }
                Goal::Output(output, handed) => handed.iter().enumerate().any(|(chunk, handed)| {
                    output
                        .agreement(handed, &output.read(&other.trace, chunk))
                        .1
                        != 0
                }),
            })
    }

    /// Whether a checkpoint is no more than another name for a uniform.
    pub fn is_uniform(&self, at: usize) -> bool {
        let (answer, checkpoint) = (&self.trace.answer, &self.checkpoints[at]);
        let is_read = |site: &Site| {
            let (place, program) = (answer.node(*site).place(), answer.program(site.stage));
            place.is_some_and(|place| {
                program.variables[place.variable].kind == VariableKind::Uniform
            })
        };
        !checkpoint.is_output() && checkpoint.sites.iter().all(is_read)
    }

    /// What [`Standing::closeness`] is when all agrees.
    pub fn output_lanes(&self) -> f32 {
        (self
            .checkpoints
            .iter()
            .filter(|checkpoint| checkpoint.is_output())
            .count()
            * self.trace.runs.len()
            * LANES) as f32
    }

    pub fn find(&self, key: &str) -> Option<usize> {
        self.checkpoints
            .iter()
            .position(|checkpoint| checkpoint.key == key)
    }

    pub fn standing(&self, work: &Trace, candidates: &[Site]) -> Standing {
        let count = self.checkpoints.len();
        let mut standing = Standing {
            is_met: vec![false; count],
            sites: vec![None; count],
            is_right: vec![false; count],
            closeness: 0.0,
        };
        for (at, checkpoint) in self.checkpoints.iter().enumerate() {
            standing.is_met[at] = match &checkpoint.goal {
                Goal::Value(expected) => {
                    standing.sites[at] = candidates
                        .iter()
                        .copied()
                        .find(|site| expected.is_met_by(work, *site));
                    standing.sites[at].is_some() || expected.is_met_by_components(work, candidates)
                }
                Goal::Output(output, handed) => {
                    let agreement =
                        |(chunk, handed)| output.agreement(handed, &output.read(work, chunk)).0;
                    let agreed: f32 = handed.iter().enumerate().map(agreement).sum();
                    standing.closeness += agreed;
                    let is_noisy = checkpoint.is_noisy();
                    agreed
                        >= (1.0 - if is_noisy { NOISY_SHARE } else { STRAY_SHARE })
                            * (handed.len() * LANES) as f32
                }
            };
        }
        for at in (0..count).filter(|&at| standing.is_met[at]) {
            let implies = self.checkpoints[at].varies && !self.checkpoints[at].is_noisy();
            for (other, is_right) in standing.is_right.iter_mut().enumerate() {
                *is_right |= other == at || implies && self.behind[at][other];
            }
        }
        standing
    }

    /// The checkpoints that are not right, and could be told if they were.
    pub fn open(&self, standing: &Standing) -> Vec<usize> {
        let count = self.checkpoints.len();
        let is_needed = |at: usize| {
            (0..count).any(|output| self.checkpoints[output].is_output() && self.behind[output][at])
        };
        let is_open = |at: &usize| {
            !standing.is_right[*at]
                && (self.checkpoints[*at].is_output()
                    || self.checkpoints[*at].varies && is_needed(*at))
        };
        (0..self.checkpoints.len()).filter(is_open).collect()
    }

    pub fn open_keys(&self, standing: &Standing) -> BTreeSet<&str> {
        self.open(standing)
            .into_iter()
            .map(|at| &*self.checkpoints[at].key)
            .collect()
    }

    pub fn outputs_are_met(&self, standing: &Standing) -> bool {
        self.checkpoints
            .iter()
            .zip(&standing.is_met)
            .all(|(checkpoint, is_met)| *is_met || !checkpoint.is_output())
    }
}

impl Checkpoint {
    pub fn is_output(&self) -> bool {
        matches!(self.goal, Goal::Output(..))
    }

    /// It is the colour of an estimate, which much that is wrong comes near to.
    fn is_noisy(&self) -> bool {
        matches!(self.goal, Goal::Output(Output::Color { noise, .. }, _) if noise > 0.0)
    }

    fn new(key: String, names: Vec<(String, String)>, sites: Vec<Site>, goal: Goal) -> Checkpoint {
        let varies = match &goal {
            Goal::Value(expected) => expected.varies(),
            Goal::Output(output, handed) => {
                let first = std::array::from_fn(|_| handed[0][0].clone());
                handed
                    .iter()
                    .any(|other| output.agreement(&first, other).1 != 0)
            }
        };
        Checkpoint {
            key,
            names,
            sites,
            goal,
            varies,
        }
    }

    /// A colour too, as the solution writes it.
    pub fn as_value(&self, trace: &Trace) -> Option<Expected> {
        match &self.goal {
            Goal::Value(expected) => Some(expected.clone()),
            Goal::Output(Output::Color { .. }, _) => {
                Some(Expected::of(trace, *self.sites.first()?))
            }
            Goal::Output(..) => None,
        }
    }

    /// Whether the work has this checkpoint of `solution` on the first chunk, other than at `except`.
    pub fn may_be_met(
        &self,
        solution: &Trace,
        work: &Trace,
        candidates: &[Site],
        except: Option<Site>,
    ) -> bool {
        match &self.goal {
            Goal::Value(_) => {
                let expected = Expected::of_first_chunk(solution, self.sites[0]);
                candidates.iter().any(|site| {
                    Some(*site) != except && expected.fits_chunk(0, work.value(*site, 0))
                })
            }
            Goal::Output(output, _) => {
                output
                    .agreement(&output.read(solution, 0), &output.read(work, 0))
                    .0
                    > 0.7 * LANES as f32
            }
        }
    }
}

struct Named {
    key: String,
    names: Vec<(String, String)>,
    site: Site,
}

/// Of the calls that a host makes, only the first counts.
fn named_values(answer: &Answer) -> Vec<Named> {
    let (mut values, mut counts) = (Vec::<Named>::new(), HashMap::new());
    let mut entries = HashMap::new();
    for site in answer.sites().filter(|site| answer.is_live(*site)) {
        let (program, node) = (answer.program(site.stage), answer.node(site));
        let Some(variable) = node.place().map(|place| &program.variables[place.variable]) else {
            continue;
        };
        let is_stored_in_loop = || {
            program.nodes.iter().any(|other| other.is_in_loop && matches!(&other.operation, Operation::Store(place) if Some(place.variable) == node.place().map(|own| own.variable)))
        };
        let (value, line) = match (&node.operation, variable.kind) {
            (
                Operation::Store(_),
                VariableKind::Local | VariableKind::Global | VariableKind::Output,
            ) => (node.sources[0], node.line),
            (Operation::Load(_), VariableKind::Result) => {
                (site.node, program.nodes[site.node - 1].line)
            }
            // What a loop leaves behind, and what the earlier stage hands over.
            (Operation::Load(_), VariableKind::Local)
                if !node.is_in_loop && is_stored_in_loop() =>
            {
                (site.node, node.line)
            }
            (Operation::Load(_), VariableKind::Input)
                if site.stage > 0 && answer.is_students[site.stage - 1] =>
            {
                (site.node, node.line)
            }
            _ => continue,
        };
        let frame = if variable.kind == VariableKind::Result {
            variable.frame
        } else {
            node.frame
        };
        let mut callers = std::iter::successors(Some(frame), |frame| program.frames[*frame].caller);
        let entry = callers
            .find(|frame| !answer.is_own_line(site.stage, program.frames[*frame].call_line))
            .unwrap_or(0);
        let value = Site {
            node: value,
            ..site
        };
        let is_own = answer.is_own_line(site.stage, line)
            || variable.kind == VariableKind::Result && answer.is_own_line(site.stage, node.line);

        let is_color =
            variable.kind == VariableKind::Output && site.stage + 1 == answer.is_students.len();
        if !is_own
            || is_color
            || variable.name.starts_with("gl_")
            || !answer.node(value).shape.is_float()
            || answer.node(value).result.len > 16
        {
            continue;
        }
        if *entries
            .entry((site.stage, &program.frames[entry].function))
            .or_insert(entry)
            == entry
        {
            let (name, function) = (
                unmangle(&variable.name),
                unmangle(&program.frames[frame].function),
            );
            if let Some(same) = values.iter_mut().find(|other| other.site == value) {
                same.names.push((function, name));
                continue;
            }
            let count = counts
                .entry((site.stage, function.clone(), name.clone()))
                .or_insert(0);
            *count += 1;
            let key = format!("{}:{function}.{name}#{count}", site.stage);
            values.push(Named {
                key,
                names: vec![(function, name)],
                site: value,
            });
        }
    }
    values
}
