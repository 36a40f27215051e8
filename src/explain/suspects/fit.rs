//! Fits all the open numbers of a batch at once, by secant steps, each on quads of its own.

use anyhow::Result;

use super::Search;
use crate::explain::batch::{Batch, Color, Quad, Trial, View};
use crate::grade::TOLERANCE_STEPS;
use crate::shader::Stage;

const QUADS: usize = 8;
const STEPS: usize = 9;
/// A fit that has not halved the error after this many steps never will.
const PATIENCE: usize = 5;

/// The errors that one value leaves.
struct Point {
    value: f64,
    errors: Vec<f64>,
}

struct Fit {
    /// Holds the value to try next.
    trial: Trial,
    /// The best first.
    points: Vec<Point>,
    second_guess: f64,
    first_error: f64,
    is_open: bool,
}

impl Search<'_> {
    /// The changes whose fitted value mends its quads. `tries` and their `colors` give a first guess.
    pub(super) fn fit(
        &mut self,
        batch: &Batch,
        deck: &[Quad],
        tries: &[Trial],
        colors: &[Vec<Color>],
    ) -> Result<Vec<(usize, f64)>> {
        let view = &self.views[0];
        let share = if batch.stage == Stage::Fragment {
            QUADS.min(deck.len())
        } else {
            deck.len()
        };
        let mut dealt = deck.iter().rev().copied().cycle();
        let mut fits = Vec::new();
        for (change, free) in batch
            .changes
            .iter()
            .enumerate()
            .filter_map(|(number, change)| Some((number, change.free?)))
        {
            let left = |(trial, colors): (&Trial, &Vec<Color>)| {
                let error = |colors| point(view, trial, colors).error();
                (
                    error(colors) / error(&view.unchanged(&trial.quads)).max(1.0),
                    trial.value,
                )
            };
            let tried: Vec<_> = tries
                .iter()
                .zip(colors)
                .filter(|(trial, _)| trial.change == change)
                .map(left)
                .collect();
            let has_effect = tried.iter().any(|(left, _)| *left != 1.0);
            let Some(&(_, guess)) = tried
                .iter()
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .filter(|_| has_effect && !free.whole)
            else {
                continue;
            };
            let trial = Trial {
                change,
                value: free.written,
                view: 0,
                quads: dealt.by_ref().take(share).collect(),
            };
            let first_error = point(view, &trial, &view.unchanged(&trial.quads)).error();
            fits.push(Fit {
                trial,
                points: Vec::new(),
                second_guess: guess,
                first_error,
                is_open: true,
            });
        }
        for step in 0..STEPS {
            let trials: Vec<_> = fits
                .iter()
                .filter(|fit| fit.is_open)
                .map(|fit| fit.trial.clone())
                .collect();
            let colors = self.instrumenter.run(batch, self.views, &trials)?;
            for (fit, colors) in fits.iter_mut().filter(|fit| fit.is_open).zip(colors) {
                fit.advance(point(view, &fit.trial, &colors), step);
            }
        }
        let best = |fit: &Fit| {
            let Point { value, errors } = fit.points.first()?;
            let close = errors
                .iter()
                .filter(|error| error.abs() <= TOLERANCE_STEPS.into())
                .count();
            (10 * close >= 8 * errors.len()).then_some((fit.trial.change, *value))
        };
        Ok(fits.iter().filter_map(best).collect())
    }
}

fn point(view: &View, trial: &Trial, colors: &[Color]) -> Point {
    let errors = view
        .errors(&trial.quads, colors)
        .into_iter()
        .flatten()
        .map(f64::from)
        .collect();
    Point {
        value: trial.value,
        errors,
    }
}

impl Point {
    /// The mean, so that one pixel on an edge cannot outvote the rest.
    fn error(&self) -> f64 {
        self.errors.iter().map(|error| error.abs()).sum::<f64>() / self.errors.len().max(1) as f64
    }
}

impl Fit {
    fn advance(&mut self, point: Point, step: usize) {
        let tried = point.value;
        self.points.push(point);
        self.points.sort_by(|a, b| a.error().total_cmp(&b.error()));
        let [best, other, ..] = &self.points[..] else {
            self.trial.value = self.second_guess;
            return;
        };
        let slopes = || {
            best.errors
                .iter()
                .zip(&other.errors)
                .map(|(at_best, at_other)| (at_best, at_best - at_other))
        };
        let along = slopes().map(|(error, slope)| error * slope).sum::<f64>()
            / slopes().map(|(_, slope)| slope * slope).sum::<f64>();
        let secant = best.value - along * (best.value - other.value);
        // A step that taught nothing would be taken again, so go half as far.
        let is_new = secant.is_finite() && (tried == best.value || tried == other.value);
        let next = if is_new {
            secant
        } else {
            0.5 * (best.value + tried)
        };
        let is_hopeless = step >= PATIENCE && best.error() > 0.5 * self.first_error;
        self.is_open = best.error() > 0.2
            && !is_hopeless
            && self
                .points
                .iter()
                .all(|point| point.value as f32 != next as f32);
        self.trial.value = next;
    }
}
