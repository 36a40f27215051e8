//! Finds the variants that the work shares wrong values with, and makes them in the solution too.

use super::checkpoints::{Checkpoint, Reference, Standing};
use super::diagnosis::{Diagnosis, Fault};
use super::matching::candidates;
use super::trace::Trace;
use crate::course::Role;

/// A variant that the work shares a wrong value with.
pub(super) struct Known {
    pub index: usize,
    pub reference: Reference,
    pub standing: Standing,
    /// The checkpoints of the present reference that it changes, other than through earlier ones.
    pub roots: Vec<usize>,
    /// The work has the variant's own values for those.
    pub has_its_values: bool,
    /// It makes a value constant or leaves it without effect, so that faults in that do not show.
    pub hides_more: bool,
    /// How many of its values the work lacks.
    pub unmet: usize,
    /// Another variant gives the same outputs at the sampled points.
    pub has_rivals: bool,
}

impl Diagnosis<'_> {
    /// The variant that, made in the reference too, explains the most of the work.
    pub fn likeliest_variant(&self) -> Option<Known> {
        let named: Vec<_> = self
            .faults
            .iter()
            .filter_map(|fault| fault.mistake)
            .collect();
        let open = (0..self.task.exercise.variants.len())
            .filter(|index| !self.adopted.contains(index) && !named.contains(index));
        let own = candidates(&self.reference.trace.answer);
        let known = open.filter_map(|index| {
            let answer = self.task.variant([&self.adopted[..], &[index]].concat())?;
            let reference = self.with_carried(Trace::unrun(&answer, self.chunks));
            let standing = reference.standing(&self.work, &self.candidates);
            let unmet = (reference.checkpoints.iter().zip(&standing.is_met))
                .filter(|(checkpoint, is_met)| {
                    !**is_met && (checkpoint.varies || checkpoint.is_output())
                })
                .count();
            // Work that has every value of a variant needs no further evidence.
            let gained = if unmet == 0 {
                0
            } else {
                self.evidence(&reference, &standing, &own, None)?
            };
            let is_changed = |at: &usize| self.reference.differs_in(*at, &reference);
            let changed: Vec<_> = (0..self.reference.checkpoints.len())
                .filter(|at| !self.standing.is_right[*at])
                .filter(is_changed)
                .collect();
            let is_root = |at: &usize| {
                changed
                    .iter()
                    .all(|earlier| earlier >= at || !self.reference.behind[*at][*earlier])
            };
            let (mut roots, later): (Vec<_>, Vec<_>) = changed.iter().copied().partition(is_root);
            // A constant that a variant leaves unused does not say which step that is in.
            roots.sort_by_key(|at| !self.reference.checkpoints[*at].varies);
            let theirs = |at: &usize| reference.find(&self.reference.checkpoints[*at].key);
            let spoils =
                |at: usize| self.standing.is_met[at] && self.reference.differs_in(at, &reference);
            let has_its_values = !(0..self.reference.checkpoints.len()).any(spoils)
                && roots
                    .iter()
                    .filter_map(theirs)
                    .all(|at| standing.is_right[at] || !reference.checkpoints[at].varies);
            let hides_more = unmet > 0
                && later
                    .iter()
                    .filter_map(theirs)
                    .any(|at| !reference.checkpoints[at].varies);
            Some((
                gained,
                Known {
                    index,
                    reference,
                    standing,
                    roots,
                    has_its_values,
                    hides_more,
                    unmet,
                    has_rivals: false,
                },
            ))
        });
        let is_accepted = |known: &Known| self.task.exercise.variants[known.index].is_accepted();
        let rank = |(gained, known): &(usize, Known)| {
            let closes = known.reference.outputs_are_met(&known.standing);
            (
                closes,
                known.unmet == 0,
                if closes { 0 } else { *gained },
                (8.0 * known.standing.closeness) as i32,
                known.standing.is_met.iter().filter(|is| **is).count(),
                is_accepted(known),
                usize::MAX - known.index,
            )
        };
        let known: Vec<_> = known.collect();
        let closing = known.iter().filter(|found| rank(found).0).count();
        let best = known.into_iter().max_by_key(rank);
        best.map(|(_, known)| Known {
            has_rivals: closing > 1,
            hides_more: known.hides_more
                || known.unmet > 0 && self.hides(&known.reference, &known.standing),
            ..known
        })
    }

    /// Starts from a whole variant if the work has more of its values than of the solution's.
    pub fn choose_whole_variant(&mut self) {
        let met = |standing: &Standing| standing.is_met.iter().filter(|is_met| **is_met).count();
        for (index, _) in self
            .task
            .exercise
            .accepted_variants()
            .filter(|(_, variant)| variant.role == Role::Whole)
        {
            let Some(answer) = self.task.variant(vec![index]) else {
                continue;
            };
            let reference = self.task.reference(&answer, self.chunks);
            let standing = reference.standing(&self.work, &self.candidates);
            if met(&standing) > met(&self.standing) {
                (self.adopted, self.reference, self.standing) = (vec![index], reference, standing);
            }
        }
    }

    pub fn adopt(&mut self, known: Known) {
        if !self.task.exercise.variants[known.index].is_accepted() {
            let step = known
                .roots
                .first()
                .map_or(self.task.steps.len() - 1, |at| self.step_of(*at));
            for key in known
                .roots
                .iter()
                .map(|at| &self.reference.checkpoints[*at].key)
            {
                let own = known
                    .reference
                    .find(key)
                    .and_then(|at| known.standing.sites[at]);
                self.pairs.extend(own.map(|site| (site, key.clone())));
            }
            let site = self
                .first_shared_with(&known.reference)
                .or_else(|| self.last_own_value());
            // A value that is only handed on wrongly is first computed with in the next stage.
            let is_new = |(checkpoint, _): &(&Checkpoint, _)| {
                (self.reference.find(&checkpoint.key)).is_some_and(|at| !self.standing.is_right[at])
            };
            let earlier = (known
                .reference
                .checkpoints
                .iter()
                .zip(&known.standing.sites))
            .filter(is_new)
            .find_map(|(_, own)| own.filter(|own| site.is_some_and(|site| own.stage < site.stage)));
            let site = earlier.or(site);
            self.faults.push(Fault {
                step,
                place: site.and_then(|site| self.place_of(site)),
                edit: None,
                mended: Vec::new(),
                mistake: Some(known.index),
            });
        }
        self.adopted.push(known.index);
        self.reference = known.reference;
    }

    /// A variant that changes nothing, given the others, was only a part of one of them.
    pub fn drop_needless_mistakes(&mut self) {
        for index in self.adopted.clone().into_iter().rev() {
            let others: Vec<_> = self
                .adopted
                .iter()
                .copied()
                .filter(|other| *other != index)
                .collect();
            let Some(answer) = self.task.variant(others.clone()) else {
                continue;
            };
            let without = self.with_carried(Trace::unrun(&answer, self.chunks));
            let mut outputs =
                (0..without.checkpoints.len()).filter(|at| without.checkpoints[*at].is_output());
            if !others.is_empty() && !outputs.any(|at| without.differs_in(at, &self.reference)) {
                self.faults.retain(|fault| fault.mistake != Some(index));
                self.standing = without.standing(&self.work, &self.candidates);
                (self.adopted, self.reference) = (others, without);
            }
        }
    }
}
