//! Tells whether the work's right values reach its output.

use super::checkpoints::{Reference, Standing};
use super::diagnosis::Diagnosis;
use super::matching;
use super::outputs::Output;
use super::trace::{Site, Trace};

/// With this many times the solution's values lying unused, one that is right is a guess.
const GUESSES: usize = 3;

impl Diagnosis<'_> {
    /// For each step that only unused values of the work have right, one of them.
    pub(super) fn unused_steps(&mut self) -> Vec<Option<Site>> {
        let answer = self.work.answer.clone();
        let live: Vec<_> = self
            .candidates
            .iter()
            .copied()
            .filter(|site| answer.is_live(*site))
            .collect();
        let in_use = self.reference.standing(&self.work, &live);
        if self.candidates.len() - live.len()
            > GUESSES * matching::candidates(&self.task.solution).len()
        {
            (self.candidates, self.standing) = (live, in_use.clone());
            self.ever_right.retain(|key| {
                self.reference
                    .find(key)
                    .is_some_and(|at| in_use.is_right[at])
            });
        }
        let unused = |step: usize| {
            let values: Vec<_> = self.task.steps[step]
                .keys
                .iter()
                .filter_map(|key| self.reference.find(key))
                .collect();
            let is_unused = self.is_right(step) && values.iter().all(|at| !in_use.is_right[*at]);
            let shows = |other: &usize| values.iter().any(|at| self.reference.behind[*other][*at]);
            (0..in_use.is_right.len())
                .filter(shows)
                .find_map(|other| self.standing.sites[other])
                .filter(|_| is_unused)
        };
        (0..self.task.steps.len()).map(unused).collect()
    }

    /// Whether changing the values that the work has right changes any output, if it has some.
    pub(super) fn reaches_output(&self) -> bool {
        let earned = (0..self.standing.sites.len())
            .filter(|at| self.task.is_earned(&self.reference.checkpoints[*at].key));
        let sites: Vec<_> = earned.filter_map(|at| self.standing.sites[at]).collect();
        let moves = |sites: &[Site], factor: f32| self.moves_output(&self.work, sites, factor);
        // Values that are only compared keep their order when all change alike.
        sites.is_empty()
            || moves(&sites, 0.6)
            || sites
                .chunks(1)
                .any(|one| moves(one, 4.0) || moves(one, -4.0))
    }

    /// Whether another reference has an open value right only because it has no effect there, as under a factor of 0.
    pub(super) fn hides(&self, other: &Reference, standing: &Standing) -> bool {
        let open = self.reference.open_keys(&self.standing).into_iter();
        open.filter_map(|key| other.find(key)).any(|at| {
            standing.is_right[at]
                && !standing.is_met[at]
                && !self.moves_output(&other.trace, &other.checkpoints[at].sites, 0.6)
        })
    }

    /// Whether any output changes when these values are scaled and shifted.
    pub(super) fn moves_output(&self, trace: &Trace, sites: &[Site], factor: f32) -> bool {
        let mut changed = trace.clone();
        for site in sites {
            let mut values = trace.values(*site, trace.answer.node(*site).result.len as usize);
            (values.iter_mut().flatten().flatten())
                .for_each(|value| *value = factor * *value + 0.23);
            changed.give(*site, Some(&values));
        }
        changed.run_all(0);
        (0..self.chunks.len()).any(|chunk| {
            self.task.outputs.iter().any(|(_, output)| {
                let [before, after] = [trace, &changed].map(|trace| output.read(trace, chunk));
                output.agreement(&before, &after).1 != 0
            })
        })
    }

    /// Whether the work gives one colour everywhere.
    pub(super) fn is_flat(&self, work: &Trace) -> bool {
        let mut colors = self
            .task
            .outputs
            .iter()
            .filter(|(_, output)| matches!(output, Output::Color { .. }))
            .peekable();
        colors.peek().is_some()
            && colors.all(|(_, output)| {
                let first = std::array::from_fn(|_| output.read(work, 0)[0].clone());
                (0..self.chunks.len())
                    .all(|chunk| output.agreement(&first, &output.read(work, chunk)).1 == 0)
            })
    }
}
