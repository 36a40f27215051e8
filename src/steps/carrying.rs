//! Makes the solution go wrong as the work does, so that one fault is not charged again in later steps.

use super::checkpoints::{Goal, Reference, Standing};
use super::diagnosis::{Diagnosis, Fault};
use super::matching::{Expected, candidates};
use super::trace::{Site, Trace};
use crate::evaluate::Lanes;

/// Of the work's values, for one checkpoint.
const MOST_TRIED: usize = 60;
/// In nodes run.
const WORK_PER_CHECKPOINT: u64 = 300_000;

impl Diagnosis<'_> {
    /// Finds the work's own version of the first open checkpoint for which that explains a later one.
    pub fn carry_forward(&mut self) -> bool {
        let own = candidates(&self.reference.trace.answer);
        let is_carried = |at: &usize| {
            self.carried
                .iter()
                .any(|(key, _)| *key == self.reference.checkpoints[*at].key)
        };
        let mut open = self.reference.open(&self.standing);
        open.extend(
            (0..self.reference.checkpoints.len())
                .filter(is_carried)
                .filter(|at| !self.reference.checkpoints[*at].varies),
        );
        open.sort_unstable();
        let found = open
            .into_iter()
            .find_map(|at| Some((at, self.counterpart(at, &own)?)));
        let Some((at, (site, reference))) = found else {
            return false;
        };
        let (step, key) = (self.step_of(at), self.reference.checkpoints[at].key.clone());
        self.pairs.push((site, key.clone()));
        self.carried.retain(|(carried, _)| *carried != key);
        self.guessed.retain(|guessed| *guessed != key);
        self.carried.push((
            key,
            self.work.values(
                site,
                self.reference
                    .trace
                    .answer
                    .node(self.reference.checkpoints[at].sites[0])
                    .result
                    .len as usize,
            ),
        ));
        self.faults.push(Fault {
            step,
            place: self.place_of(self.first_stray(site).unwrap_or(site)),
            edit: None,
            mended: Vec::new(),
            mistake: None,
        });
        self.reference = reference;
        true
    }

    fn counterpart(&self, at: usize, own: &[Site]) -> Option<(Site, Reference)> {
        let checkpoint = &self.reference.checkpoints[at];
        let Goal::Value(expected) = &checkpoint.goal else {
            return None;
        };
        let (target, answer) = (checkpoint.sites[0], &self.work.answer);
        let fits = |site: &&Site| {
            answer.is_live(**site)
                && [expected.len, 4].contains(&(answer.node(**site).result.len as usize))
                && answer.node(**site).result.len as usize >= expected.len
        };
        let (mut trial, mut best) = (
            self.reference.trace.clone(),
            None::<((usize, i32), Site, Reference)>,
        );
        let open = self.reference.open(&self.standing);
        let later: Vec<_> = open
            .into_iter()
            .filter(|later| *later != at && self.reference.behind[*later][at])
            .collect();
        let affordable = WORK_PER_CHECKPOINT / self.reference.trace.longest_run().max(1);
        for &site in self
            .candidates
            .iter()
            .filter(fits)
            .take(MOST_TRIED.min(affordable as usize + 4))
        {
            trial.give(target, Some(&self.work.values(site, expected.len)));
            trial.run(0, target.stage);
            if !later.iter().any(|later| {
                self.reference.checkpoints[*later].may_be_met(
                    &trial,
                    &self.work,
                    &self.candidates,
                    Some(site),
                )
            }) {
                continue;
            }
            trial.run_all(target.stage);
            let reference = Reference::new(trial.clone(), &self.task.outputs);
            let standing = reference.standing(&self.work, &self.candidates);
            if let Some(gained) = self.evidence(&reference, &standing, own, Some(site)) {
                let rank = (gained, standing.closeness as i32);
                best = best
                    .filter(|(most, ..)| *most >= rank)
                    .or(Some((rank, site, reference)));
            }
        }
        best.map(|(_, site, reference)| (site, reference))
    }

    /// How many open checkpoints another reference has right. None if it explains nothing, or spoils what was right. `own` are the present
    /// reference's values, and `given` is one of the work's that the other was simply handed.
    pub(super) fn evidence(
        &self,
        other: &Reference,
        standing: &Standing,
        own: &[Site],
        given: Option<Site>,
    ) -> Option<usize> {
        let (was_open, is_open) = (
            self.reference.open_keys(&self.standing),
            other.open_keys(standing),
        );
        let was_right = |key: &&str| {
            self.reference.find(key).is_some_and(|at| {
                self.standing.is_right[at] && self.reference.checkpoints[at].varies
            })
        };
        if is_open.iter().any(was_right) {
            return None;
        }
        let is_new = |site: &Site| {
            let value = Expected::of(&self.work, *site);
            // Either may be the start of the other, as a texel's colour is of the texel.
            let is_given = given.is_some_and(|given| {
                Expected::of(&self.work, given).is_met_by(&self.work, *site)
                    || value.is_met_by(&self.work, given)
            });
            !is_given
                && !own.iter().any(|known| {
                    self.reference.trace.answer.node(*known).result.len as usize == value.len
                        && value.is_met_by(&self.reference.trace, *known)
                })
        };
        let was_met = |at: &usize| {
            self.reference
                .find(&other.checkpoints[*at].key)
                .is_some_and(|old| self.standing.is_met[old])
        };
        let newly_met: Vec<_> = (0..other.checkpoints.len())
            .filter(|at| standing.is_met[*at] && !was_met(at))
            .collect();
        let has_new = newly_met
            .iter()
            .filter_map(|at| standing.sites[*at].as_ref())
            .any(is_new);
        let is_telling = |at: &usize| {
            let output = &other.checkpoints[*at];
            let is_given = |given: Site| {
                output
                    .as_value(&other.trace)
                    .is_some_and(|value| Expected::of(&self.work, given).is_start_of(&value))
            };
            output.is_output()
                && !given.is_some_and(is_given)
                && (output.varies || self.ever_right.iter().any(|key| self.task.is_earned(key)))
        };
        let gained = was_open
            .iter()
            .filter(|key| other.find(key).is_some_and(|at| standing.is_right[at]))
            .count();
        (has_new || newly_met.iter().any(is_telling)).then_some(gained)
    }

    /// A reference from a trace that need not have run.
    pub(super) fn with_carried(&self, mut trace: Trace) -> Reference {
        for (key, site) in Reference::sites(&trace.answer) {
            let values = self
                .carried
                .iter()
                .find(|(carried, _)| *carried == key)
                .map(|(_, values)| &values[..]);
            let fits = |values: &&[Vec<Lanes>]| {
                values[0].len() == trace.answer.node(site).result.len as usize
            };
            trace.give(site, values.filter(fits));
        }
        self.task.set_constants(&mut trace, &self.constants);
        trace.most_work = trace.most_work.min(self.work.most_work);
        trace.run_all(0);
        Reference::new(trace, &self.task.outputs)
    }
}
