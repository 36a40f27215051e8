//! Takes the steps that the work leaves out from the solution too, so that later steps can still be right.

use super::checkpoints::{Goal, Reference, Standing};
use super::diagnosis::Diagnosis;
use super::trace::Site;
use crate::evaluate::{Function, LANES, Lanes, Node, Operation};

/// Of the steps that are tried together, each in three ways.
const MOST_LEFT_OUT: usize = 4;

impl Diagnosis<'_> {
    /// False if that changes nothing.
    pub fn leave_out(&mut self, is_missing: Vec<bool>) -> bool {
        let (before, own) = (self.carried.len(), Reference::sites(&self.work.answer));
        let missing = (self.task.steps.iter().zip(is_missing)).filter(|(_, is)| *is);
        for key in missing.flat_map(|(step, _)| &step.keys) {
            let is_carried = self.carried.iter().any(|(carried, _)| carried == key);
            let Some(at) = self.reference.find(key).filter(|_| !is_carried) else {
                continue;
            };
            let checkpoint = &self.reference.checkpoints[at];
            let Goal::Value(expected) = &checkpoint.goal else {
                continue;
            };
            // The starter's stand-in for the value may still be there, under the same name.
            let is_kept = |(other, site): &&(String, Site)| {
                other == key && self.work.answer.node(*site).result.len as usize == expected.len
            };
            if let Some((_, site)) = own.iter().find(is_kept) {
                (self.carried).push((key.clone(), self.work.values(*site, expected.len)));
            } else if let Some(neutral) = self.neutral(checkpoint.sites[0]) {
                let values = self.everywhere(neutral, checkpoint.sites[0]);
                self.carried.push((key.clone(), values));
                self.guessed.push(key.clone());
            }
        }
        let has_more = self.carried.len() > before;
        if has_more {
            self.reference = self.with_carried(self.reference.trace.clone());
        }
        has_more
    }

    /// A missing factor may have gone alone, or with its whole term. Keeps what the work agrees with more.
    pub fn revise_guesses(&mut self) {
        let agreement = |standing: &Standing| {
            let met = standing.is_met.iter().filter(|is_met| **is_met).count();
            (met, standing.closeness as usize / LANES)
        };
        for key in self.guessed.clone() {
            self.swap_guess(&key);
            let other = self.with_carried(self.reference.trace.clone());
            let standing = other.standing(&self.work, &self.candidates);
            if agreement(&standing) > agreement(&self.standing) && !self.hides(&other, &standing) {
                (self.reference, self.standing) = (other, standing);
            } else {
                self.swap_guess(&key);
            }
        }
    }

    /// Takes out the fewest steps without which the solution has the work's outputs, if there are such. Their
    /// ingredients may be in the work for the sake of other steps.
    pub fn leave_out_steps_without_effect(&mut self) -> bool {
        let is_open = |key: &String| {
            let checkpoint = self
                .reference
                .find(key)
                .map(|at| &self.reference.checkpoints[at]);
            !self.ever_right.contains(key)
                && self.carried.iter().all(|(carried, _)| carried != key)
                && checkpoint.is_some_and(|checkpoint| !checkpoint.is_output())
        };
        let open = (self.task.steps.iter()).filter(|step| step.keys.iter().all(is_open));
        // For each way, the steps that go, each with what stands for it.
        let mut ways = vec![Vec::new()];
        for step in open.take(MOST_LEFT_OUT) {
            let with = |way: &Vec<_>| [0.0, 1.0].map(|value| [&way[..], &[(step, value)]].concat());
            ways.extend(ways.clone().iter().flat_map(with));
        }
        ways.sort_by_key(Vec::len);
        let kept = self.carried.len();
        for way in &ways[1..] {
            let mut trial = self.reference.trace.clone();
            for (key, value) in (way.iter())
                .flat_map(|(step, value)| step.keys.iter().map(move |key| (key, *value)))
            {
                let Some(site) = self
                    .reference
                    .find(key)
                    .map(|at| self.reference.checkpoints[at].sites[0])
                else {
                    continue;
                };
                let values = self.everywhere(value, site);
                trial.give(site, Some(&values));
                self.carried.push((key.clone(), values));
            }
            trial.run(0, 0);
            let mut outputs = self
                .reference
                .checkpoints
                .iter()
                .filter(|checkpoint| checkpoint.is_output());
            if outputs.all(|output| output.may_be_met(&trial, &self.work, &[], None)) {
                let other = self.with_carried(trial);
                let standing = other.standing(&self.work, &self.candidates);
                if other.outputs_are_met(&standing) && !self.hides(&other, &standing) {
                    self.reference = other;
                    return true;
                }
            }
            self.carried.truncate(kept);
        }
        false
    }

    /// One number in place of a value of the reference.
    fn everywhere(&self, number: f32, site: Site) -> Vec<Vec<Lanes>> {
        let len = self.reference.trace.answer.node(site).result.len as usize;
        vec![vec![[number; LANES]; len]; self.chunks.len()]
    }

    fn swap_guess(&mut self, key: &str) {
        for (_, values) in self.carried.iter_mut().filter(|(other, _)| other == key) {
            (values.iter_mut().flatten().flatten()).for_each(|value| *value = 1.0 - *value);
        }
    }

    /// What leaves a value of the solution without effect: 1 for a factor, and 0 for a term or a test.
    fn neutral(&self, site: Site) -> Option<f32> {
        let nodes = &self.reference.trace.answer.program(site.stage).nodes;
        let user = |of: usize| nodes.iter().position(|node| node.sources.contains(&of));
        let mut at = user(site.node)?;
        if let Operation::Store(place) = &nodes[at].operation {
            let is_load = |node: &Node| matches!(&node.operation, Operation::Load(read) if read.variable == place.variable);
            at = user(at + nodes[at..].iter().position(is_load)?)?;
        }
        let is_scalar = nodes[site.node].result.len == 1;
        let is_sum = |at: usize| {
            matches!(
                nodes[at].function(),
                Some(Function::Add | Function::Subtract)
            )
        };
        let is_number = |at: &usize| matches!(nodes[*at].operation, Operation::Constant(_));
        match (&nodes[at].operation, nodes[at].function()) {
            _ if is_sum(at) => Some(0.0),
            (_, Some(Function::Multiply)) => {
                let is_weighted_term =
                    nodes[at].sources.iter().any(is_number) && user(at).is_some_and(is_sum);
                Some(f32::from(is_scalar && !is_weighted_term))
            }
            (Operation::Pick(_) | Operation::Branch { .. }, _) | (_, Some(Function::Select))
                if is_scalar =>
            {
                Some(0.0)
            }
            _ => None,
        }
    }
}
