//! Takes the steps that the work leaves out from the solution too, so that later steps can still be right.

use super::checkpoints::{Goal, Reference, Standing};
use super::diagnosis::Diagnosis;
use super::trace::Site;
use crate::evaluate::{Function, LANES, Node, Operation};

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
                let values = vec![vec![[neutral; LANES]; expected.len]; self.chunks.len()];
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

    fn swap_guess(&mut self, key: &str) {
        for (_, values) in self.carried.iter_mut().filter(|(other, _)| other == key) {
            (values.iter_mut().flatten().flatten()).for_each(|value| *value = 1.0 - *value);
        }
    }

    /// Whether another reference has a value right only because it multiplies that by 0.
    fn hides(&self, other: &Reference, standing: &Standing) -> bool {
        self.reference.open(&self.standing).into_iter().any(|at| {
            let checkpoint = &other.checkpoints[at];
            checkpoint.varies
                && standing.is_right[at]
                && !standing.is_met[at]
                && !self.moves_output(&other.trace, &checkpoint.sites, 0.6)
        })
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
