//! Tells whether a wrong picture that comes without steps is worth a person's look.

use anyhow::Result;
use multiversion::multiversion;

use super::answers::Answers;
use super::distance::Samples;
use super::frame::steps;
use super::{Answer, Compared};
use crate::course::Exercise;

/// A failed picture that scores under this in every view is a near miss.
const NEAR_MISS_SCORE: f64 = 0.05;
/// So is one whose drawn pixels are off by less than this on average, in steps of 1/1020.
const NEAR_MISS_STEPS: f64 = 16.0;

pub(super) fn has_merit(
    answers: &mut Answers,
    exercise: &Exercise,
    views: &[Compared],
) -> Result<bool> {
    Ok(views.iter().all(is_near) || has_left_the_starter(answers, exercise, views)?)
}

/// Whether the picture is nearer to the reference than to the starter's: work that deserves a look.
fn has_left_the_starter(
    answers: &mut Answers,
    exercise: &Exercise,
    views: &[Compared],
) -> Result<bool> {
    let (mut to_reference, mut to_starter) = (0, 0);
    for view in views {
        let samples = Samples::of(view);
        let starter = answers.frame(exercise, &Answer::Starter, &view.spec)?;
        to_reference += samples.error(&samples.reference);
        to_starter += starter.map_or(0, |starter| samples.error(&samples.take(&starter)));
    }
    Ok(to_reference < to_starter)
}

fn is_near(view: &Compared) -> bool {
    view.score < NEAR_MISS_SCORE
        || (total_error(&view.yours.texels, &view.reference.texels) as f64)
            < NEAR_MISS_STEPS * view.drawn_pixels as f64
}

/// Each pixel adds the steps of its worst channel.
#[multiversion(targets("x86_64+avx2"))]
fn total_error(yours: &[u32], expected: &[u32]) -> u64 {
    let mut total = 0;
    for (&yours, &expected) in yours.iter().zip(expected) {
        let ([r, g, b], [red, green, blue]) = (steps(yours), steps(expected));
        total += u64::from(r.abs_diff(red).max(g.abs_diff(green)).max(b.abs_diff(blue)));
    }
    total
}
