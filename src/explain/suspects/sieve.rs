//! Narrows a batch down to the few changes that are worth a full check.

use anyhow::Result;

use super::Search;
use crate::explain::batch::{Batch, Quad, Trial, View};
use crate::explain::changes::{Change, Slip};
use crate::shader::Stage;

/// Wrong quads that every change gets at first.
const FIRST_QUADS: usize = 3;
/// Wrong quads, and as many right ones, that survivors get in each view of each later round.
const LATER_QUADS: [usize; 2] = [12, 160];
/// The most survivors that go into each of those rounds.
const SURVIVORS: [usize; 2] = [400, 40];
/// A stage before the fragment stage is tried on a patch this many quads from its middle.
const PATCH_REACH: u32 = 6;
/// Added to the cost of a number that the exercise does not state.
const UNSTATED_COST: i32 = 3;

#[derive(Clone, Copy)]
pub(super) struct Candidate<'c> {
    pub change: &'c Change,
    pub value: f64,
    pub cost: i32,
    /// Its sample suggests a picture that is only just right, if at all.
    pub doubtful: bool,
}

impl Search<'_> {
    pub(super) fn sieve<'c>(&mut self, batch: &Batch<'c>) -> Result<Vec<Candidate<'c>>> {
        let view = &self.views[0];
        let deck = telling_quads(view, batch.stage);
        let share = if batch.stage == Stage::Fragment {
            FIRST_QUADS.min(deck.len())
        } else {
            deck.len()
        };
        let mut dealt = deck.iter().copied().cycle();
        let mut trials = Vec::new();
        for (number, change) in batch.changes.iter().enumerate() {
            let many = batch.stage == Stage::Fragment || change.price.slip != Slip::Missing;
            for value in change
                .free
                .map_or(vec![0.0], |free| self.numbers.tries(free, many))
            {
                trials.push(Trial {
                    change: number,
                    value,
                    view: 0,
                    quads: dealt.by_ref().take(share).collect(),
                });
            }
        }
        let colors = self.instrumenter.run(batch, self.views, &trials)?;
        let mut alive: Vec<(usize, f64)> = self.fit(batch, &deck, &trials, &colors)?;
        for (trial, colors) in trials.iter().zip(&colors) {
            let wrong = |colors| {
                view.faults(&trial.quads, colors)
                    .into_iter()
                    .filter(|fault| *fault)
                    .count()
            };
            if 2 * wrong(colors) <= wrong(&view.unchanged(&trial.quads)) {
                alive.push((trial.change, trial.value));
            }
        }

        let mut candidates: Vec<_> = alive
            .into_iter()
            .map(|(change, value)| (change, self.candidate(batch.changes[change], value)))
            .collect();
        candidates.sort_by_key(|(_, candidate)| candidate.cost);
        // A draw of an earlier stage costs the same for any number of quads.
        for round in usize::from(batch.stage != Stage::Fragment)..LATER_QUADS.len() {
            candidates.truncate(
                SURVIVORS[if batch.stage == Stage::Fragment {
                    round
                } else {
                    0
                }],
            );
            for view in 0..self.views.len() {
                candidates = self.sample(batch, view, LATER_QUADS[round], candidates)?;
            }
        }
        Ok(candidates
            .into_iter()
            .map(|(_, candidate)| candidate)
            .collect())
    }

    /// The tries for a change that has to be compiled by itself.
    pub(super) fn lone_candidates<'c>(&self, change: &'c Change) -> Vec<Candidate<'c>> {
        let values = change
            .free
            .map_or(vec![0.0], |free| self.numbers.tries(free, false));
        values
            .into_iter()
            .take(3)
            .map(|value| self.candidate(change, value))
            .collect()
    }

    fn candidate<'c>(&self, change: &'c Change, value: f64) -> Candidate<'c> {
        let extra = change.free.map_or(0, |free| {
            let is_natural =
                self.numbers.is_stated(value) || free.whole && (value - free.written).abs() == 1.0;
            UNSTATED_COST * i32::from(!is_natural) + self.numbers.trust(free.written)
        });
        Candidate {
            change,
            value,
            cost: change.price.cost + extra,
            doubtful: false,
        }
    }

    /// Keeps the candidates that could pass a view, judging by `count` wrong and right quads each.
    fn sample<'c>(
        &mut self,
        batch: &Batch,
        number: usize,
        count: usize,
        candidates: Vec<(usize, Candidate<'c>)>,
    ) -> Result<Vec<(usize, Candidate<'c>)>> {
        let view = &self.views[number];
        // Where few quads are wrong, candidates would queue for them, one draw each.
        let fair_share = if batch.stage == Stage::Fragment {
            (4 * view.wrong.len() / candidates.len().max(1)).max(2)
        } else {
            count
        };
        let wrong_count = count.min(fair_share).min(view.wrong.len());
        let right_count = count.min(view.right.len());
        let (mut wrong, mut right) = (
            view.wrong.iter().rev().copied().cycle(),
            view.right.iter().copied().cycle(),
        );
        let trial = |(change, candidate): &(usize, Candidate)| {
            let quads = wrong
                .by_ref()
                .take(wrong_count)
                .chain(right.by_ref().take(right_count))
                .collect();
            Trial {
                change: *change,
                value: candidate.value,
                view: number,
                quads,
            }
        };
        let trials: Vec<_> = candidates.iter().map(trial).collect();
        let colors = self.instrumenter.run(batch, self.views, &trials)?;

        let allowed = self.instrumenter.exercise.threshold * view.drawn_pixels as f64;
        let mut kept = Vec::new();
        for ((trial, colors), (change, mut candidate)) in trials.iter().zip(colors).zip(candidates)
        {
            let faults = view.faults(&trial.quads, &colors);
            let (unmended, spoiled) = faults.split_at(4 * wrong_count);
            // Right answers differ on a few pixels, and a small sample may well hit some.
            let estimate = |faults: &[bool], quads: usize, slack: usize| {
                let seen = faults
                    .iter()
                    .filter(|fault| **fault)
                    .count()
                    .saturating_sub(slack);
                4.0 * quads as f64 * seen as f64 / faults.len().max(1) as f64
            };
            let pixels = |slack| {
                estimate(unmended, view.wrong.len(), slack)
                    + estimate(spoiled, view.right.len(), slack)
            };
            candidate.doubtful |= count > LATER_QUADS[0] && pixels(1) > 2.0 * allowed;
            if pixels(5) <= 10.0 * allowed {
                kept.push((change, candidate));
            }
        }
        Ok(kept)
    }
}

/// The wrong quads that a change is least likely to mend by luck.
fn telling_quads(view: &View, stage: Stage) -> Vec<Quad> {
    let mut errors: Vec<_> = view
        .wrong
        .iter()
        .map(|&quad| (view.least_error(quad), quad))
        .collect();
    let third = errors.len() / 3;
    let least = *errors
        .iter()
        .map(|(error, _)| *error)
        .collect::<Vec<_>>()
        .select_nth_unstable(third)
        .1;
    errors.retain(|(error, _)| *error >= least);
    let quads: Vec<_> = errors.into_iter().map(|(_, quad)| quad).collect();
    if stage == Stage::Fragment {
        return quads;
    }
    // A patch of bare background would be mended by any change that draws nothing.
    let around = |middle: Quad| {
        quads.iter().copied().filter(move |quad| {
            quad.x.abs_diff(middle.x).max(quad.y.abs_diff(middle.y)) <= PATCH_REACH
        })
    };
    let worth = |middle: &&Quad| around(**middle).filter(|&quad| view.is_drawn(quad)).count();
    quads
        .iter()
        .take(24)
        .max_by_key(worth)
        .map(|&middle| around(middle).collect())
        .unwrap_or_default()
}
