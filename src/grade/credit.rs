//! Decides what failing work earns: by its steps, or by its picture where they cannot be had.

use anyhow::Result;

use super::mistakes::{self, Match};
use super::{Answer, Compared, Grader, appearance};
use crate::course::{Exercise, Role};
use crate::shader::Submission;
use crate::verdict::{Finding, Kind, StepResult};

/// Work that fails loses at least this share, even if every step looks right.
const LEAST_LOSS: f64 = 0.05;

pub(super) struct Credit {
    pub loss: Loss,
    pub steps: Vec<StepResult>,
    pub findings: Vec<Finding>,
    pub is_unsure: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Loss {
    /// This share of all the points. The views that fail bear it, as far as they can.
    OfAll(f64),
    /// This share of each view that fails.
    OfFailed(f64),
}

impl Grader {
    /// `work` is None for screenshots, and where the steps are not to be tried.
    pub(super) fn credit(
        &mut self,
        exercise: &Exercise,
        views: &[Compared],
        work: Option<&Submission>,
    ) -> Result<Credit> {
        let Some(work) = work.filter(|_| exercise.pack_seed.is_none()) else {
            let matched = mistakes::identify(&mut self.answers, exercise, views)?;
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
        let matched = match has_credits {
            true => mistakes::identify(&mut self.answers, exercise, views)?,
            false => mistakes::starter(&mut self.answers, exercise, views)?,
        };
        let starter = matched
            .as_ref()
            .filter(|matched| matched.answer == Answer::Starter);
        let assessment =
            match self
                .tasks
                .assess(&mut self.answers, exercise, work, views, starter.is_some())
            {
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
            is_unsure: false,
        };
        if let Some(starter) = starter {
            credit.findings = starter.findings(exercise);
            return Ok(credit);
        }
        let matched = match assessment.needs_picture && !has_credits {
            true => mistakes::identify(&mut self.answers, exercise, views)?,
            false => matched,
        };
        let exact = matched.filter(|matched| matched.exact && !matched.around_nan);
        let given = exact
            .as_ref()
            .and_then(|matched| matched.given_credit(exercise));
        if let Some(matched) = exact
            .filter(|_| given.is_some() || assessment.needs_picture || assessment.doubt.is_some())
        {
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
            credit.loss = given.map_or(credit.loss, |given| Loss::OfFailed(1.0 - given));
        } else if let Some(why) = assessment.doubt {
            credit.doubt(why, appearance(views, exercise.threshold));
        }
        Ok(credit)
    }

    fn credit_by_picture(
        &mut self,
        exercise: &Exercise,
        views: &[Compared],
        matched: Option<Match>,
    ) -> Result<Credit> {
        let mut credit = Credit {
            loss: Loss::OfFailed(1.0),
            steps: Vec::new(),
            findings: Vec::new(),
            is_unsure: false,
        };
        let Some(matched) = matched else {
            credit.is_unsure = super::merit::has_merit(&mut self.answers, exercise, views)?;
            return Ok(credit);
        };
        credit.findings = matched.findings(exercise);
        credit.is_unsure = !matched.exact || matched.around_nan;
        credit.loss = match (&matched.answer, matched.given_credit(exercise)) {
            (Answer::Starter, _) => Loss::OfAll(1.0),
            (_, Some(given)) => Loss::OfFailed(1.0 - given),
            (Answer::Variants(indices), None) => {
                let share = self.tasks.share_of_variants(
                    &mut self.answers,
                    exercise,
                    indices,
                    views[0].spec.setup.seed,
                );
                credit.is_unsure |= share.is_err();
                Loss::OfAll((1.0 - matched.capped(share.unwrap_or(0.0))).max(LEAST_LOSS))
            }
        };
        Ok(credit)
    }
}

impl Credit {
    fn doubt(&mut self, why: &str, seen: Option<String>) {
        self.is_unsure = true;
        let finding = Finding::new(Kind::Unsure, format!("this mark is unsure: {why}"));
        self.findings.push(Finding {
            help: seen,
            ..finding
        });
    }
}
