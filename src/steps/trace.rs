//! One answer, run at every point of a sample.

use std::rc::Rc;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::evaluate::{
    Bound, Chunk, Dataflow, Lanes, Mask, Node, Pass, Patches, Program, Run, Scene,
};
use crate::shader::Stage;

/// An answer as the evaluator has it, with what does not depend on the sample.
pub(super) struct Answer {
    pub bound: Bound,
    pub flow: Dataflow,
    /// For each stage, whether it is the student's to write.
    pub is_students: Vec<bool>,
    /// In one of the course's answers, the node that gives each free constant.
    pub free: Vec<Option<Site>>,
    /// In an estimate, whether each node depends on one of those. Otherwise it is empty.
    pub is_sized: Vec<bool>,
    /// A later frame reads what it draws.
    pub is_fed_back: bool,
}

/// A node, at each lane's first visit or at its last.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Site {
    pub stage: usize,
    pub node: usize,
    pub first: bool,
}

#[derive(Clone)]
pub(super) struct Trace {
    pub answer: Rc<Answer>,
    pub runs: Vec<Run>,
    /// For each stage.
    pub patches: Vec<Patches>,
    /// A run is stopped after this many nodes.
    pub most_work: u64,
}

/// For a stage of an answer that has been drawn within its loop budget.
const MOST_WORK: u64 = 1 << 21;
const SLOWDOWN: u64 = 3;

/// An edit may make a loop endless. This is where it is stopped, given the longest run without it.
pub(super) fn most_work_of_edit(longest_run: u64) -> u64 {
    SLOWDOWN * longest_run + 2000
}

impl Answer {
    pub fn new(
        pass: Pass,
        scene: &Rc<Scene>,
        is_students: Vec<bool>,
        is_fed_back: bool,
    ) -> Result<Answer> {
        let flow = Dataflow::of(&pass);
        Ok(Answer {
            bound: Bound::new(Rc::new(pass), scene.clone())?,
            flow,
            is_students,
            free: Vec::new(),
            is_sized: Vec::new(),
            is_fed_back,
        })
    }

    pub fn program(&self, stage: usize) -> &Program {
        &self.bound.pass.stages[stage].program
    }

    pub fn node(&self, site: Site) -> &Node {
        &self.program(site.stage).nodes[site.node]
    }

    pub fn number(&self, site: Site) -> usize {
        self.flow.number(site.stage, site.node)
    }

    pub fn is_live(&self, site: Site) -> bool {
        self.flow.is_live[self.number(site)]
    }

    /// Whether a line of a stage's text is in one of the student's files. All of a binary is.
    pub fn is_own_line(&self, stage: usize, line: u32) -> bool {
        let origins = &self.bound.pass.stages[stage].checked.origins;
        let origin = line
            .checked_sub(1)
            .and_then(|line| origins.get(line as usize));
        self.is_students[stage] && (origins.is_empty() || origin.is_some_and(|origin| origin.own))
    }

    /// The student's line that a node comes from: its own, or that of the call which leads to it.
    pub fn own_line(&self, site: Site) -> Option<u32> {
        let (node, frames) = (self.node(site), &self.program(site.stage).frames);
        let calls = std::iter::successors(Some(&frames[node.frame]), |frame| {
            Some(&frames[frame.caller?])
        });
        let mut lines = [node.line]
            .into_iter()
            .chain(calls.map(|frame| frame.call_line));
        lines.find(|line| self.is_own_line(site.stage, *line))
    }

    /// Every node of the student's stages, at its first visit.
    pub fn sites(&self) -> impl Iterator<Item = Site> {
        let stages = (0..self.is_students.len()).filter(|stage| self.is_students[*stage]);
        stages.flat_map(|stage| {
            (0..self.program(stage).nodes.len()).map(move |node| Site {
                stage,
                node,
                first: true,
            })
        })
    }
}

impl Trace {
    pub fn new(answer: &Rc<Answer>, chunks: &[Chunk]) -> Trace {
        let mut trace = Trace::unrun(answer, chunks);
        trace.run_all(0);
        trace
    }

    pub fn unrun(answer: &Rc<Answer>, chunks: &[Chunk]) -> Trace {
        Trace {
            runs: chunks
                .iter()
                .map(|chunk| answer.bound.start(*chunk))
                .collect(),
            patches: vec![Patches::default(); answer.is_students.len()],
            answer: answer.clone(),
            most_work: MOST_WORK,
        }
    }

    /// Runs the stages from `first` on, and gives the work that took.
    pub fn run(&mut self, chunk: usize, first: usize) -> u64 {
        let run = &mut self.runs[chunk];
        self.answer.bound.run(
            run,
            first..self.patches.len(),
            &self.patches,
            self.most_work,
            None,
        );
        let repeats = |stage: usize| {
            if self.answer.bound.pass.stages[stage].checked.stage < Stage::Geometry {
                3
            } else {
                1
            }
        };
        (first..self.patches.len())
            .map(|stage| repeats(stage) * run.machines[stage].work)
            .sum()
    }

    pub fn run_all(&mut self, first: usize) {
        for chunk in 0..self.runs.len() {
            self.run(chunk, first);
        }
    }

    /// The most that one stage took at any chunk.
    pub fn longest_run(&self) -> u64 {
        self.runs
            .iter()
            .flat_map(|run| &run.machines)
            .map(|machine| machine.work)
            .max()
            .unwrap_or(0)
    }

    /// With the lanes that have it.
    pub fn value(&self, site: Site, chunk: usize) -> (&[Lanes], Mask) {
        let machine = &self.runs[chunk].machines[site.stage];
        (
            machine.value(self.answer.node(site), site.first),
            machine.reached[site.node],
        )
    }

    /// For each chunk, the first `len` components.
    pub fn values(&self, site: Site, len: usize) -> Vec<Vec<Lanes>> {
        (0..self.runs.len())
            .map(|chunk| self.value(site, chunk).0[..len].to_vec())
            .collect()
    }

    /// Has a node give these values from now on, or its own again. It runs nothing.
    pub fn give(&mut self, site: Site, values: Option<&[Vec<Lanes>]>) {
        for (chunk, run) in self.runs.iter_mut().enumerate() {
            let given = &mut run.machines[site.stage].given;
            given.retain(|(node, _)| *node != site.node);
            given.extend(values.map(|values| (site.node, values[chunk].clone())));
        }
    }
}
