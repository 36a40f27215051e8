//! Adds compared views up to a verdict: points, named mistakes and pictures.

use anyhow::Result;
use multiversion::multiversion;
use serde::{Deserialize, Serialize};

use super::answers::Answers;
use super::distance::Samples;
use super::frame::steps;
use super::mistakes::{self, Match};
use super::{Answer, Compared, Comparison, Detail, Signature, appearance};
use crate::course::Exercise;
use crate::verdict::{Failure, Finding, Kind, Outcome, Part, Verdict, count, round_points};

/// A failed picture that scores under this in every view is a near miss.
const NEAR_MISS_SCORE: f64 = 0.05;
/// So is one whose drawn pixels are off by less than this on average, in steps of 1/1020.
const NEAR_MISS_STEPS: f64 = 16.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Marked {
    pub verdict: Verdict,
    pub pictures: Vec<Comparison>,
    /// Only a wrong picture has one.
    pub signature: Option<Signature>,
    /// What can be seen in a wrong picture that matches no known mistake.
    pub appearance: Option<String>,
}

pub(super) fn conclude(
    answers: &mut Answers,
    exercise: &Exercise,
    views: &[Compared],
    detail: Detail,
) -> Result<Marked> {
    let passes = |view: &Compared| view.score <= exercise.threshold;
    let passed = views.iter().all(passes);
    let matched = if passed || detail == Detail::Outcome {
        None
    } else {
        mistakes::identify(answers, exercise, views)?
    };
    let credit = matched
        .as_ref()
        .map_or(0.0, |matched| matched.credit(exercise));
    let part = |view: &Compared| {
        let max_points = exercise.views[exercise.view_index(&view.spec.setup.view)?].points;
        let untouched = matches!(
            matched,
            Some(Match {
                answer: Answer::Starter,
                ..
            })
        );
        let share = if passes(view) && !untouched {
            1.0
        } else {
            credit
        };
        let (name, score) = (view.spec.setup.view.clone(), Some(view.score));
        Ok(Part {
            name,
            passed: passes(view),
            points: round_points(share * max_points),
            max_points,
            score,
        })
    };
    let parts = views.iter().map(part).collect::<Result<Vec<_>>>()?;
    let mut findings = Vec::from_iter(nan_finding(views));
    findings.extend(
        matched
            .iter()
            .flat_map(|matched| matched.findings(exercise)),
    );
    let review = match &matched {
        _ if passed || detail == Detail::Outcome => false,
        Some(matched) => !matched.exact || matched.around_nan,
        None => views.iter().all(is_near) || has_left_the_starter(answers, exercise, views)?,
    };
    let verdict = Verdict {
        exercise: exercise.name.clone(),
        outcome: if passed { Outcome::Pass } else { Outcome::Fail },
        points: round_points(parts.iter().map(|part| part.points).sum()),
        max_points: round_points(parts.iter().map(|part| part.max_points).sum()),
        renderer: answers.driver().to_owned(),
        seed: views.first().map_or(0, |view| view.spec.setup.seed),
        parts,
        findings,
        review,
        unverified: false,
    };
    let shown = views
        .iter()
        .enumerate()
        .filter(|(index, view)| if passed { *index == 0 } else { !passes(view) });
    let pictures = shown
        .filter(|_| detail == Detail::Pictures)
        .map(|(_, view)| answers.pictures.of(view, passed));
    Ok(Marked {
        verdict,
        pictures: pictures.collect::<Result<_>>()?,
        signature: (!passed && detail != Detail::Outcome).then(|| Signature::new(views)),
        appearance: (matched.is_none() && detail == Detail::Pictures)
            .then(|| appearance(views, exercise.threshold))
            .flatten(),
    })
}

/// The verdict on work that drew nothing.
pub fn unmarked(exercise: &Exercise, failure: Failure, renderer: &str, seed: u64) -> Verdict {
    let part = |(name, max_points)| Part {
        name,
        passed: false,
        points: 0.0,
        max_points,
        score: None,
    };
    Verdict {
        exercise: exercise.name.clone(),
        outcome: failure.outcome,
        points: 0.0,
        max_points: exercise.max_points(),
        renderer: renderer.to_owned(),
        seed,
        parts: exercise
            .views
            .iter()
            .map(|view| part((view.name.clone(), view.points)))
            .collect(),
        findings: failure.findings,
        review: false,
        unverified: false,
    }
}

impl From<Verdict> for Marked {
    fn from(verdict: Verdict) -> Marked {
        Marked {
            verdict,
            pictures: Vec::new(),
            signature: None,
            appearance: None,
        }
    }
}

fn nan_finding(views: &[Compared]) -> Option<Finding> {
    let counts = views
        .iter()
        .map(|view| (view.yours.nan_pixels(), &view.spec.setup.view));
    let (pixels, view) = counts.max().filter(|(pixels, _)| *pixels > 0)?;
    Some(Finding::new(
        Kind::Nan,
        format!(
            "the colour is NaN or infinite on {} of the view `{view}`",
            count(pixels, "pixel")
        ),
    ))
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
