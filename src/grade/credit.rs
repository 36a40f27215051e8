//! Decides what failing work earns: by its steps, or by its picture where they cannot be had.

use anyhow::Result;

use super::compared::all_within;
use super::count::too_few;
use super::mistakes::{self, Match};
use super::{Answer, Choices, Compared, Grader, appearance};
use crate::course::{Exercise, Role};
use crate::shader::Submission;
use crate::steps::{Correction, FAULT_COST};
use crate::verdict::{Finding, FittedConstant, Kind, StepResult, StepState};

/// Work that fails loses at least this share, even if every step looks right.
const LEAST_LOSS: f64 = 0.05;

pub(super) struct Credit {
    pub loss: Loss,
    pub steps: Vec<StepResult>,
    pub findings: Vec<Finding>,
    pub is_unsure: bool,
    /// The student's, if they can be told.
    pub choices: Option<Choices>,
    pub corrections: Vec<Correction>,
}

#[derive(Clone, Copy)]
pub(super) enum Loss {
    /// This share of all the points. The views that fail bear it, as far as they can.
    OfAll(f64),
    /// This share of each view that fails.
    OfFailed(f64),
}

impl Loss {
    fn of_credit(exercise: &Exercise, credit: f64) -> Loss {
        if exercise.credit_is_of_all_points() {
            Loss::OfAll(1.0 - credit)
        } else {
            Loss::OfFailed(1.0 - credit)
        }
    }
}

impl Grader {
    /// `work` is None for screenshots, and where the steps are not to be tried.
    pub(super) fn credit(
        &mut self,
        exercise: &Exercise,
        views: &[Compared],
        work: Option<&Submission>,
    ) -> Result<Credit> {
        if !views.is_empty()
            && let Some(choices) = self.choices_out_of_range(exercise, views)?
        {
            let credit = self.credit_out_of_range(
                exercise,
                choices.shown(exercise),
                views[0].spec.setup.seed,
            );
            return Ok(Credit {
                choices: Some(choices),
                ..credit
            });
        }
        if let Some(count) = too_few(exercise)
            && all_within(&self.compare_again(exercise, views)?, exercise.threshold)
        {
            return Ok(self.credit_out_of_range(exercise, vec![count], views[0].spec.setup.seed));
        }
        // A fit makes up for a fault as far as it can, so mistakes are sought without its constants.
        let mut choices = Choices {
            whole: views.first().and_then(|view| view.choices.whole),
            constants: Vec::new(),
        };
        let Some(work) = work.filter(|_| exercise.pack_seed.is_none()) else {
            let matched = mistakes::identify(&mut self.answers, exercise, views, &choices)?;
            return self.credit_by_picture(exercise, views, matched);
        };
        let has_credits = (exercise.variants.iter()).any(|variant| {
            matches!(
                variant.role,
                Role::Mistake {
                    credit: Some(_),
                    ..
                }
            )
        });
        let matched = mistakes::starter(&mut self.answers, exercise, views)?;
        let starter = matched
            .as_ref()
            .filter(|matched| matched.answer == Answer::Starter);
        let assessment = match self.assess(exercise, work, views, starter.is_some()) {
            Ok(assessment) => assessment,
            Err(error) => {
                let mut credit = self.credit(exercise, views, None)?;
                if credit.is_unsure || credit.findings.is_empty() {
                    credit.doubt(&format!("its steps could not be checked: {error:#}"), None);
                }
                return Ok(credit);
            }
        };
        let mut credit = Credit {
            loss: Loss::OfAll((1.0 - assessment.share).max(LEAST_LOSS)),
            steps: assessment.steps,
            findings: assessment.findings,
            corrections: assessment.corrections,
            ..Credit::NOTHING
        };
        if let Some(starter) = starter.filter(|_| assessment.is_starters) {
            credit.findings = starter.findings(exercise);
            return Ok(credit);
        }
        if !exercise.free.is_empty() {
            credit.choices = Some(choices.with_constants(exercise, assessment.constants));
        }
        choices = credit.choices.clone().unwrap_or(choices);
        let matched = match () {
            _ if starter.is_some() => None,
            _ if exercise.estimate.is_some() => {
                self.identify_estimate(exercise, views, &credit.findings)?
            }
            _ if assessment.needs_picture || has_credits => {
                mistakes::identify(&mut self.answers, exercise, views, &choices)?
            }
            _ => None,
        };
        let exact = matched.filter(|matched| matched.exact && !matched.around_nan);
        let given = exact
            .as_ref()
            .and_then(|matched| matched.given_credit(exercise));
        if let Some(matched) = exact.filter(|_| {
            given.is_some()
                || assessment.needs_picture
                || exercise.estimate.is_some()
                || assessment.doubt.is_some()
        }) {
            // The picture says which mistakes they are, and the steps add the lines.
            let with_line = |named: Finding| {
                let same = credit
                    .findings
                    .iter()
                    .find(|finding| finding.mistake == named.mistake);
                let only = credit
                    .findings
                    .first()
                    .filter(|_| credit.findings.len() == 1);
                let (file, line) = same
                    .or(only)
                    .map_or((None, None), |found| (found.file.clone(), found.line));
                Finding {
                    file,
                    line,
                    ..named
                }
            };
            credit.findings = matched
                .findings(exercise)
                .into_iter()
                .map(with_line)
                .collect();
            credit.loss = given.map_or(credit.loss, |given| Loss::of_credit(exercise, given));
        } else if let Some(why) = assessment.doubt {
            credit.doubt(why, appearance(views, exercise.threshold));
        }
        Ok(credit)
    }

    /// Each constant that lies outside its range costs as much as a slip.
    fn credit_out_of_range(
        &mut self,
        exercise: &Exercise,
        constants: Vec<FittedConstant>,
        seed: u64,
    ) -> Credit {
        let outside = constants
            .into_iter()
            .filter(|constant| !constant.is_in_range());
        let findings: Vec<_> = outside
            .map(|constant| {
                Finding::new(
                    Kind::Mistake,
                    format!(
                        "The formula is right, but a constant is out of its range: {constant}."
                    ),
                )
            })
            .collect();
        let mut steps = self.steps(exercise, seed).unwrap_or_default();
        if let Some(last) = steps.last_mut() {
            (last.state, last.note) = (
                StepState::Slipped,
                Some("a constant is out of its range".to_owned()),
            );
        }
        Credit {
            loss: Loss::OfAll(FAULT_COST * findings.len().max(1) as f64),
            steps,
            findings,
            ..Credit::NOTHING
        }
    }

    fn credit_by_picture(
        &mut self,
        exercise: &Exercise,
        views: &[Compared],
        matched: Option<Match>,
    ) -> Result<Credit> {
        let mut credit = Credit::NOTHING;
        let Some(matched) = matched else {
            credit.is_unsure = super::merit::has_merit(&mut self.answers, exercise, views)?;
            return Ok(credit);
        };
        credit.findings = matched.findings(exercise);
        credit.is_unsure = !matched.exact || matched.around_nan;
        credit.loss = match (&matched.answer, matched.given_credit(exercise)) {
            (Answer::Starter, _) => Loss::OfAll(1.0),
            (_, Some(given)) => Loss::of_credit(exercise, given),
            (Answer::Variants(indices), None) => {
                let share = self.share_of_variants(exercise, indices, views[0].spec.setup.seed);
                credit.is_unsure |= share.is_err();
                Loss::OfAll((1.0 - matched.capped(share.unwrap_or(0.0))).max(LEAST_LOSS))
            }
        };
        Ok(credit)
    }
}

impl Credit {
    /// For the views that fail.
    pub const NOTHING: Credit = Credit {
        loss: Loss::OfFailed(1.0),
        steps: Vec::new(),
        findings: Vec::new(),
        is_unsure: false,
        choices: None,
        corrections: Vec::new(),
    };

    fn doubt(&mut self, why: &str, seen: Option<String>) {
        self.is_unsure = true;
        let finding = Finding::new(Kind::Unsure, format!("this mark is unsure: {why}"));
        self.findings.push(Finding {
            help: seen,
            ..finding
        });
    }
}
