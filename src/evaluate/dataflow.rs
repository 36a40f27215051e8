//! Which nodes of a pass each node's value depends on, through variables, branches and varyings.

use std::ops::Range;

use super::{Operation, Pass, Place, Program};

/// Nodes are numbered through all stages in turn.
pub struct Dataflow {
    /// The number of each stage's first node.
    starts: Vec<usize>,
    inputs: Vec<Vec<usize>>,
    /// Whether something that the pass hands on depends on the node.
    pub is_live: Vec<bool>,
}

impl Dataflow {
    pub fn of(pass: &Pass) -> Dataflow {
        let (mut starts, mut inputs, mut roots) = (Vec::<usize>::new(), Vec::new(), Vec::new());
        for (number, stage) in pass.stages.iter().enumerate() {
            let (program, start) = (&*stage.program, inputs.len());
            let stores = stores_by_variable(program);
            for (at, node) in program.nodes.iter().enumerate() {
                let mut own = node.sources.clone();
                match &node.operation {
                    Operation::Load(place) => {
                        own.extend(reaching(program, &stores[place.variable], at, place))
                    }
                    Operation::Store(_)
                    | Operation::Discard
                    | Operation::Emit
                    | Operation::EndPrimitive
                    | Operation::Branch { .. } => {
                        own.extend(deciding(program, at));
                    }
                    _ => {}
                }
                let mut own: Vec<_> = own.into_iter().map(|node| start + node).collect();
                if let (Operation::Load(place), Some(earlier)) =
                    (&node.operation, number.checked_sub(1))
                {
                    let written = stage
                        .varyings
                        .iter()
                        .filter(|varying| varying.variable == place.variable);
                    let writers = written.flat_map(|varying| {
                        handed_on(&pass.stages[earlier].program, varying.output)
                    });
                    own.extend(writers.map(|node| starts[earlier] + node));
                }
                if matches!(
                    node.operation,
                    Operation::Discard | Operation::Emit | Operation::EndPrimitive
                ) {
                    roots.push(start + at);
                }
                inputs.push(own);
            }
            let is_root = |output: &usize| {
                number + 1 == pass.stages.len()
                    || Some(*output) == stage.position
                    || program.variables[program.outputs[*output].0]
                        .name
                        .starts_with("gl_TessLevel")
            };
            roots.extend(
                (0..program.results.len())
                    .filter(is_root)
                    .map(|output| start + program.results[output]),
            );
            starts.push(start);
        }
        let mut flow = Dataflow {
            starts,
            inputs,
            is_live: Vec::new(),
        };
        flow.is_live = flow.behind(roots, true, &[]);
        flow
    }

    pub fn inputs(&self, node: usize) -> &[usize] {
        &self.inputs[node]
    }

    pub fn number(&self, stage: usize, node: usize) -> usize {
        self.starts[stage] + node
    }

    /// For each node, whether it is one of `nodes` or depends on one.
    pub fn ahead(&self, nodes: impl Iterator<Item = usize>) -> Vec<bool> {
        let mut found = vec![false; self.inputs.len()];
        nodes.for_each(|node| found[node] = true);
        // Further rounds follow values round their loops.
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for node in 0..found.len() {
                if !found[node] && self.inputs[node].iter().any(|input| found[*input]) {
                    (found[node], has_grown) = (true, true);
                }
            }
        }
        found
    }

    /// For each node, whether one of `nodes` is it or depends on it. Without `around_loops`, only
    /// what their first visits depend on. Nothing is sought behind `ends`.
    pub fn behind(&self, mut nodes: Vec<usize>, around_loops: bool, ends: &[usize]) -> Vec<bool> {
        let mut found = vec![false; self.inputs.len()];
        while let Some(node) = nodes.pop() {
            if !std::mem::replace(&mut found[node], true) && !ends.contains(&node) {
                nodes.extend(
                    self.inputs[node]
                        .iter()
                        .filter(|input| around_loops || **input < node),
                );
            }
        }
        found
    }
}

/// The nodes that read an output for the next stage.
pub fn handed_on(program: &Program, output: usize) -> Vec<usize> {
    let emits = program
        .nodes
        .iter()
        .filter(|node| node.operation == Operation::Emit);
    let emitted: Vec<_> = emits.map(|emit| emit.sources[output]).collect();
    if emitted.is_empty() {
        vec![program.results[output]]
    } else {
        emitted
    }
}

fn stores_by_variable(program: &Program) -> Vec<Vec<usize>> {
    let mut stores = vec![Vec::new(); program.variables.len()];
    for (at, node) in program.nodes.iter().enumerate() {
        if let Operation::Store(place) | Operation::Clear(place) = &node.operation {
            stores[place.variable].push(at);
        }
    }
    stores
}

/// The stores that a load may read: back to one that surely replaces all, and those later in its loops.
fn reaching(program: &Program, stores: &[usize], load: usize, read: &Place) -> Vec<usize> {
    let place = |at: usize| program.nodes[at].place().unwrap_or(read);
    let is_fixed = |written: &Place| written.indices.is_empty() && read.indices.is_empty();
    let overlaps = |at: &usize| {
        let (ours, theirs) = (read.cells.range(), place(*at).cells.range());
        !is_fixed(place(*at)) || ours.start < theirs.end && theirs.start < ours.end
    };
    let replaces = |at: usize| {
        let (ours, theirs) = (read.cells.range(), place(at).cells.range());
        is_fixed(place(at))
            && theirs.start <= ours.start
            && ours.end <= theirs.end
            && !can_be_passed(program, at, load)
    };
    let (earlier, later) = stores.split_at(stores.partition_point(|at| *at < load));
    let mut found = Vec::new();
    let mut replaced_at = 0;
    for at in earlier.iter().copied().rev().filter(overlaps) {
        found.push(at);
        if earlier.len() == 1 || replaces(at) {
            replaced_at = at;
            break;
        }
    }
    let comes_round = |at: &usize| {
        program
            .loops
            .iter()
            .any(|run| run.contains(at) && run.contains(&load) && replaced_at < run.start.max(1))
    };
    found.extend(later.iter().copied().filter(overlaps).filter(comes_round));
    found
}

/// Whether control can go from before a store to after it, and on to a load.
fn can_be_passed(program: &Program, store: usize, load: usize) -> bool {
    let lands = |to: &usize| (store + 1..=load).contains(to);
    program.nodes[..store]
        .iter()
        .any(|node| match &node.operation {
            Operation::Jump(to) => lands(to),
            Operation::Branch { then, otherwise } => lands(then) || lands(otherwise),
            Operation::Switch { cases, default } => {
                lands(default) || cases.iter().any(|(_, to)| lands(to))
            }
            _ => false,
        })
}

/// The branches that decide whether, and how often, a node runs.
fn deciding(program: &Program, at: usize) -> Vec<usize> {
    let around = |run: &&Range<usize>| run.contains(&at);
    let mut found: Vec<_> = program
        .branches
        .iter()
        .filter(around)
        .map(|run| run.start - 1)
        .collect();
    if let Some(innermost) = program
        .loops
        .iter()
        .filter(around)
        .min_by_key(|run| run.len())
    {
        let leaves = |node: &usize| match program.nodes[*node].operation {
            Operation::Branch { otherwise, .. } => otherwise >= innermost.end,
            _ => false,
        };
        // A `break` or a `return` is a jump out, inside a branch.
        let jumps_out = |run: &&Range<usize>| {
            innermost.contains(&run.start)
                && program.nodes[(*run).clone()]
                    .iter()
                    .any(|node| matches!(node.operation, Operation::Jump(to) if to > run.end))
        };
        found.extend(innermost.clone().filter(leaves));
        found.extend(
            program
                .branches
                .iter()
                .filter(jumps_out)
                .map(|run| run.start - 1),
        );
        // The loop's own test is decided by the loops around it.
        let outer = program
            .loops
            .iter()
            .filter(|run| around(run) && *run != innermost);
        found.extend(outer.flat_map(|run| run.clone().filter(move |node| matches!(program.nodes[*node].operation, Operation::Branch { otherwise, .. } if otherwise == run.end))));
    }
    found
}
