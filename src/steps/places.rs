//! Finds the line of a fault that no edit mends.

use super::checkpoints::Reference;
use super::diagnosis::Diagnosis;
use super::matching::{Expected, candidates};
use super::trace::{Site, Trace};
use crate::evaluate::Operation;

impl Diagnosis<'_> {
    /// Where the work first leaves the reference on its way to a value: the earliest node that gives
    /// something which the reference has nowhere, and that leads to nothing right.
    pub fn first_stray(&self, toward: Site) -> Option<Site> {
        let (answer, own) = (&self.work.answer, candidates(&self.reference.trace.answer));
        let met = self
            .standing
            .sites
            .iter()
            .flatten()
            .filter(|site| !answer.node(**site).is_in_loop)
            .map(|site| answer.number(*site));
        let leads_to_right = answer.flow.behind(met.collect(), true, &[]);
        let leads_there = answer.flow.behind(vec![answer.number(toward)], true, &[]);
        let is_stray = |site: &Site| {
            let (node, value) = (answer.node(*site), Expected::of(&self.work, *site));
            let is_same = |other: &Site| {
                self.reference.trace.answer.node(*other).result.len >= node.result.len
                    && value.equals(&self.reference.trace, *other)
            };
            let is_computed =
                node.place().is_none() && !matches!(node.operation, Operation::Pick(_));
            is_computed
                && answer.is_own_line(site.stage, node.line)
                && !self.is_given(*site)
                && value.varies()
                && !own.iter().any(is_same)
        };
        let on_the_way = self.candidates.iter().filter(|site| {
            site.first
                && leads_there[answer.number(**site)]
                && !leads_to_right[answer.number(**site)]
        });
        on_the_way.copied().find(is_stray)
    }

    /// The first value of the work that another reference has, and the present one has not.
    pub(super) fn first_shared_with(&self, other: &Reference) -> Option<Site> {
        let (own, theirs) = (
            candidates(&self.reference.trace.answer),
            candidates(&other.trace.answer),
        );
        let answer = &self.work.answer;
        let is_shared = |site: &Site| {
            let value = Expected::of(&self.work, *site);
            let is_in = |trace: &Trace, sites: &[Site]| {
                sites.iter().any(|other| {
                    trace.answer.node(*other).result.len as usize == value.len
                        && value.equals(trace, *other)
                })
            };
            is_in(&other.trace, &theirs) && !is_in(&self.reference.trace, &own)
        };
        let is_computed = |site: &Site| {
            answer.is_live(*site)
                && (answer.node(*site).place().is_none() || answer.node(*site).is_in_loop)
        };
        let (computed, loaded): (Vec<_>, Vec<_>) =
            self.candidates.iter().copied().partition(is_computed);
        computed.into_iter().chain(loaded).find(is_shared)
    }

    /// The work's last computed value on the way to an output.
    pub fn last_own_value(&self) -> Option<Site> {
        let answer = &self.work.answer;
        let computes = |site: &&Site| {
            answer.is_live(**site)
                && answer.node(**site).function().is_some()
                && answer.is_own_line(site.stage, answer.node(**site).line)
        };
        self.candidates.iter().rfind(computes).copied()
    }

    /// Whether its line is one that the starter gave, and that the solution keeps.
    pub fn is_given(&self, site: Site) -> bool {
        let answer = &self.work.answer;
        self.task
            .starter_line(answer, site.stage, answer.node(site).line)
            == Some(true)
    }

    pub fn place_of(&self, site: Site) -> Option<(usize, u32)> {
        Some((site.stage, self.work.answer.own_line(site)?))
    }
}
