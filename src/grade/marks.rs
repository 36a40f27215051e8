//! Adds compared views up to a verdict: points, steps, findings and pictures.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::credit::{Credit, Loss};
use super::frame::pixel_at;
use super::{
    Choices, Clues, Compared, Comparison, Detail, Grader, Signature, ViewPixel, appearance,
};
use crate::course::Exercise;
use crate::shader::Submission;
use crate::verdict::{
    Failure, Finding, Kind, Outcome, Part, StepResult, StepState, Verdict, count, round_points,
};

/// A mark with a step that is partly right is a whole number of this many parts of all the points.
const FINEST: f64 = 200.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Marked {
    pub verdict: Verdict,
    pub pictures: Vec<Comparison>,
    /// Only a wrong picture has one.
    pub signature: Option<Signature>,
    /// What can be seen in a wrong picture that matches no known mistake.
    pub appearance: Option<String>,
    /// For the sanitizer to start at.
    pub nan_pixels: Vec<ViewPixel>,
    /// The student's, as far as they can be told.
    pub choices: Option<Choices>,
    pub clues: Option<Clues>,
}

impl Grader {
    pub(super) fn conclude(
        &mut self,
        exercise: &Exercise,
        views: &[Compared],
        detail: Detail,
        work: Option<&Submission>,
    ) -> Result<Marked> {
        let passes = |view: &Compared| view.score <= exercise.threshold;
        let (passed, seed) = (
            views.iter().all(passes),
            views.first().map_or(0, |view| view.spec.setup.seed),
        );
        let mut credit = if passed || detail == Detail::Outcome {
            Credit {
                choices: views.first().map(|view| view.choices.clone()),
                ..Credit::NOTHING
            }
        } else {
            self.credit(exercise, views, work)?
        };
        if passed && work.is_some() && exercise.pack_seed.is_none() {
            // A pass needs no steps. The audit tells the author why there are none.
            credit.steps = self.steps(exercise, seed).unwrap_or_default();
        }
        let part = |view: &Compared| {
            let max_points = exercise.views[exercise.view_index(&view.spec.setup.view)?].points;
            let (name, score) = (view.spec.setup.view.clone(), Some(view.score));
            Ok(Part {
                name,
                passed: passes(view),
                points: max_points,
                max_points,
                score,
            })
        };
        let mut parts = views.iter().map(part).collect::<Result<Vec<_>>>()?;
        deduct(&mut parts, credit.loss, &credit.steps);
        let points = round_points(parts.iter().map(|part| part.points).sum());
        make_add_up(&mut credit.steps, points);
        let is_explained = credit
            .findings
            .iter()
            .any(|finding| finding.kind != Kind::Unsure || finding.help.is_some());
        let verdict = Verdict {
            exercise: exercise.name.clone(),
            outcome: if passed { Outcome::Pass } else { Outcome::Fail },
            points,
            max_points: round_points(parts.iter().map(|part| part.max_points).sum()),
            renderer: self.answers.driver().to_owned(),
            seed,
            parts,
            steps: credit.steps,
            constants: credit
                .choices
                .as_ref()
                .map(|choices| choices.shown(exercise))
                .unwrap_or_default(),
            findings: nan_finding(views)
                .into_iter()
                .chain(credit.findings)
                .collect(),
            review: credit.is_unsure,
            unverified: false,
        };
        let worst = (0..views.len()).max_by(|a, b| views[*a].score.total_cmp(&views[*b].score));
        let shown = views
            .iter()
            .enumerate()
            .filter(|(index, view)| match detail {
                Detail::Pictures if passed => *index == 0,
                Detail::Pictures => !passes(view),
                _ => detail == Detail::Worst && Some(*index) == worst,
            });
        let pictures = shown.map(|(_, view)| {
            self.answers
                .pictures
                .of(view, passed && detail != Detail::Worst)
        });
        Ok(Marked {
            verdict,
            choices: credit.choices,
            clues: (detail == Detail::Clues)
                .then(|| Clues::new(views, passed, credit.corrections))
                .flatten(),
            nan_pixels: nan_pixels(views),
            pictures: pictures.collect::<Result<_>>()?,
            signature: (!passed && detail != Detail::Outcome).then(|| Signature::new(views)),
            appearance: (!is_explained && detail == Detail::Pictures)
                .then(|| appearance(views, exercise.threshold))
                .flatten(),
        })
    }
}

/// The views that fail bear the loss. One that passes loses only what they cannot bear, since a
/// view in which a missing step does not show is no proof of that step.
fn deduct(parts: &mut [Part], loss: Loss, steps: &[StepResult]) {
    let sum = |passed: bool| {
        parts
            .iter()
            .filter(|part| part.passed == passed)
            .map(|part| part.max_points)
            .sum::<f64>()
    };
    let (failed, passed) = (sum(false), sum(true));
    let lost = match loss {
        Loss::OfAll(share) if !steps.is_empty() && steps.iter().all(is_all_or_nothing) => {
            share * (failed + passed)
        }
        Loss::OfAll(share) => (share * FINEST).round() / FINEST * (failed + passed),
        Loss::OfFailed(share) => share * failed,
    };
    // What rounding takes from one view goes to the next.
    let mut left_over = 0.0;
    for part in parts.iter_mut().filter(|part| part.max_points > 0.0) {
        let share = if part.passed {
            (lost - failed) / passed
        } else {
            lost / failed
        };
        let exact = part.max_points * (1.0 - share.clamp(0.0, 1.0));
        let is_rounded = matches!(loss, Loss::OfAll(_)) && share > 0.0 && share < 1.0;
        part.points = round_points(if is_rounded {
            (exact + left_over).clamp(0.0, part.max_points)
        } else {
            exact
        });
        left_over += exact - part.points;
    }
}

/// Rounding, or an author's credit, may have moved the mark away from the sum of the steps.
fn make_add_up(steps: &mut [StepResult], points: f64) {
    let mut gap = points - steps.iter().map(|step| step.points).sum::<f64>();
    let mut faulty_first: Vec<_> = steps.iter_mut().rev().collect();
    faulty_first.sort_by_key(|step| (is_all_or_nothing(step), step.points == step.max_points));
    for step in faulty_first {
        let moved = round_points((step.points + gap).clamp(0.0, step.max_points));
        (gap, step.points) = (gap - (moved - step.points), moved);
    }
}

fn is_all_or_nothing(step: &StepResult) -> bool {
    matches!(step.state, StepState::Right | StepState::Missing)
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
        steps: Vec::new(),
        constants: Vec::new(),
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
            nan_pixels: Vec::new(),
            choices: None,
            clues: None,
        }
    }
}

/// A few of each view's.
fn nan_pixels(views: &[Compared]) -> Vec<ViewPixel> {
    let mut found = Vec::new();
    for (number, Compared { yours, .. }) in views.iter().enumerate() {
        let count = yours.nan_pixels();
        let all = (0..yours.len())
            .take_while(|_| count > 0)
            .filter(|index| yours.is_nan(*index));
        found.extend(
            all.step_by(count / 16 + 1)
                .map(|index| (number, pixel_at(yours, index))),
        );
    }
    found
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
