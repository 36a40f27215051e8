//! Adds the faults of a piece of work up to a share of the points, a checklist and findings.

use std::rc::Rc;

use anyhow::Result;

use super::constants;
use super::correction::Correction;
use super::diagnosis::{Diagnosis, Fault};
use super::edits::Slip;
use super::sample::Pixels;
use super::task::Task;
use super::trace::Site;
use super::wording::PROBE;
use crate::evaluate::Operation;
use crate::shader::Submission;
use crate::verdict::{Finding, Kind, StepResult, StepState, round_points};

/// A fault costs this share of all the points, and this share of its step's besides. A teaching
/// assistant takes about as much off for a slip in a small step as in a large one.
pub const FAULT_COST: f64 = 0.14;
const FAULT_COST_OF_STEP: f64 = 0.13;
/// Further faults in one step cost less each.
const FURTHER_FAULTS: f64 = 0.8;
/// A fault that no small edit mends counts as this many slips.
const WRONG_ATTEMPT: f64 = 1.4;
/// So does a step that an unexplained fault before it hides.
const HIDDEN: f64 = 0.5;
/// And so does a slip that is made again with the same variable.
const REPEATED: f64 = 0.2;
/// The most of its points that a step loses, if it is attempted at all.
const MOST_LOST_TO_SLIPS: f64 = 0.75;
const MOST_LOST: f64 = 0.85;
const MOST_LOST_IN_DOUBT: f64 = 0.65;
/// The most for values that never reach the output.
const UNUSED_SHARE: f64 = 0.5;

/// Real work that earns less than this is worth a look.
const DOUBTFUL_SHARE: f64 = 0.3;

/// What steps make of a piece of work.
#[derive(Default)]
pub struct Assessment {
    /// Of all the points.
    pub share: f64,
    pub steps: Vec<StepResult>,
    /// Known mistakes and suspect lines.
    pub findings: Vec<Finding>,
    /// Why the mark is not to be relied on.
    pub doubt: Option<&'static str>,
    /// The sampled points show no fault, or fit several known mistakes. The whole picture may tell.
    pub needs_picture: bool,
    /// The values that the work seems to have chosen for the free constants.
    pub constants: Vec<f32>,
    /// It draws the starter's picture, and not by a slip.
    pub is_starters: bool,
    /// One for each pass that is not right.
    pub corrections: Vec<Correction>,
}

impl Assessment {
    /// Takes in that of a later pass.
    pub fn add(&mut self, later: Assessment) {
        self.share += later.share;
        self.steps.extend(later.steps);
        self.findings.extend(later.findings);
        self.corrections.extend(later.corrections);
        self.doubt = self.doubt.or(later.doubt);
        self.needs_picture |= later.needs_picture;
        (self.constants, self.is_starters) = (later.constants, later.is_starters);
    }
}

impl Task {
    /// The checklist of work whose pictures pass.
    pub fn all_right(&self) -> Vec<StepResult> {
        (0..self.steps.len())
            .filter_map(|step| self.result(step, StepState::Right, 0.0))
            .collect()
    }

    /// Work that still draws the starter's picture earns only for values that it computes besides, unless
    /// it attempts every step: a slip may leave it all without effect.
    pub fn assess(
        &self,
        submission: &Submission,
        views: &[Pixels],
        is_starters_picture: bool,
    ) -> Result<Assessment> {
        let work = Rc::new(self.answer(constants::read_with_named_constants(
            &self.exercise,
            self.scene.pass,
            submission,
        )?)?);
        let sample = self.sample(&work, views, true)?;
        let mut diagnosis = Diagnosis::new(self, &work, &sample.chunks);
        let (untouched, unused) = (diagnosis.work.clone(), diagnosis.unused_steps());
        let reaches_output = diagnosis.reaches_output();
        let was_right: Vec<_> = (0..self.steps.len())
            .map(|step| diagnosis.is_right(step))
            .collect();
        let is_starters_picture = is_starters_picture && !diagnosis.attempts_every_step();
        if !is_starters_picture {
            diagnosis = self.diagnose(diagnosis, &unused);
        }

        let has_earned = (0..self.steps.len()).any(|step| {
            self.steps[step].share > 0.0 && diagnosis.is_right(step) && diagnosis.has_value(step)
        });
        let is_blank = !has_earned && diagnosis.is_flat(&untouched);
        let mut assessment = diagnosis.add_up(&unused, is_starters_picture, is_blank);
        let is_in_use =
            |step: usize| self.steps[step].share > 0.0 && unused[step].is_none() && was_right[step];
        let is_thrown_away =
            unused.iter().any(Option::is_some) && !(0..self.steps.len()).any(is_in_use);
        // A slip that happens to blank the picture is no way of throwing the work away.
        let is_slip = |fault: &Fault| {
            fault.edit.as_ref().is_some_and(|edit| {
                !matches!(
                    edit.slip,
                    Slip::Constant | Slip::Extra | Slip::Flow | Slip::Condition
                )
            })
        };
        let has_only_slips = diagnosis.is_closed() && diagnosis.faults.iter().all(is_slip);
        let most = if (reaches_output || has_only_slips) && !is_thrown_away {
            1.0
        } else {
            UNUSED_SHARE
        };
        if assessment.share > most {
            let scale = most / assessment.share;
            assessment
                .steps
                .iter_mut()
                .for_each(|step| step.points = round_points(step.points * scale));
            assessment.share = most;
        }
        let is_unexplained = assessment
            .steps
            .iter()
            .all(|step| step.state == StepState::Right);
        if is_unexplained && let Some(last) = assessment.steps.last_mut() {
            let lost = (FAULT_COST * self.exercise.max_points()).min(last.points);
            (last.state, last.points) = (StepState::Wrong, round_points(last.points - lost));
            assessment.share -= lost / (self.exercise.max_points() * self.share);
        }
        assessment.needs_picture = is_unexplained || diagnosis.is_ambiguous;
        assessment.doubt = match () {
            _ if is_starters_picture || is_blank && assessment.share == 0.0 => None,
            _ if sample.is_doubtful => {
                Some("the driver draws this differently from how its code reads")
            }
            _ if diagnosis.has_run_out && !diagnosis.is_closed() => {
                Some("the search for faults ran out of its budget")
            }
            _ if !diagnosis.is_closed() => Some("more is wrong than these steps could tell apart"),
            _ if is_unexplained => Some("every value looks right, and yet the picture differs"),
            _ if assessment.share < DOUBTFUL_SHARE
                && diagnosis.faults.iter().all(|fault| fault.mistake.is_none()) =>
            {
                Some("little of this work could be matched with the task")
            }
            _ => None,
        };
        assessment.share *= self.share;
        assessment.is_starters = is_starters_picture;
        assessment.corrections.push(diagnosis.correction());
        assessment.constants = diagnosis.constants;
        Ok(assessment)
    }

    /// The diagnosis that blames the least of the work.
    fn diagnose<'t>(
        &'t self,
        mut diagnosis: Diagnosis<'t>,
        unused: &[Option<Site>],
    ) -> Diagnosis<'t> {
        let mut other = diagnosis.clone();
        diagnosis.run();
        if !diagnosis.may_blame_right_code() {
            return diagnosis;
        }
        other.has_run_out = diagnosis.has_run_out;
        other.run_without_early_edits();
        let share = |of: &Diagnosis| of.add_up(unused, false, false).share;
        match other.is_closed() && share(&other) > share(&diagnosis) + FAULT_COST / 3.0 {
            true => other,
            false => diagnosis,
        }
    }

    /// None for a step that the starter does.
    fn result(&self, step: usize, state: StepState, lost: f64) -> Option<StepResult> {
        let (step, total) = (&self.steps[step], self.exercise.max_points() * self.share);
        (step.share > 0.0).then(|| StepResult {
            name: step.name.clone(),
            state,
            points: round_points((step.share - lost) * total),
            max_points: round_points(step.share * total),
            file: None,
            line: None,
            note: None,
        })
    }
}

impl Diagnosis<'_> {
    fn add_up(
        &self,
        unused: &[Option<Site>],
        is_starters_picture: bool,
        is_blank: bool,
    ) -> Assessment {
        let (task, attempts) = (self.task, self.attempts());
        let mut assessment = Assessment {
            share: 1.0,
            ..Assessment::default()
        };
        let mut shown = Vec::new();
        // The edit that brings an unused value in is not a second fault.
        let mut forgiven = unused.iter().flatten().count();
        for (number, step) in task.steps.iter().enumerate() {
            // A fault in what the starter gave is charged to the next step that counts.
            let faults: Vec<_> = self
                .faults
                .iter()
                .filter(|fault| task.charged(fault.step) == number)
                .collect();
            let is_placeholder = |fault: &&Fault| {
                fault.edit.as_ref().is_some_and(|edit| {
                    edit.slip != Slip::Emission
                        && task.starter_line(&self.work.answer, edit.site.stage, edit.line)
                            == Some(false)
                })
            };
            let is_right = self.is_right(number)
                || faults.iter().any(|fault| fault.mistake.is_some()) && self.is_closed();
            let wrong = faults
                .iter()
                .filter(|fault| fault.edit.is_none() && fault.mistake.is_none())
                .count();
            let mut slips = faults.len() - wrong;
            if unused[number].is_none()
                && slips > 0
                && forgiven > 0
                && unused[..number].iter().any(Option::is_some)
            {
                (slips, forgiven) = (slips - 1, forgiven - 1);
            }
            let repeats = faults
                .iter()
                .filter(|fault| self.is_repeated(fault))
                .count()
                .min(slips);
            let is_hidden = !is_right && wrong == 0 && self.is_hidden(number);
            let count = slips as f64 - (1.0 - REPEATED) * repeats as f64
                + WRONG_ATTEMPT * wrong as f64
                + if is_hidden {
                    HIDDEN
                } else {
                    f64::from(!is_right && wrong == 0) * WRONG_ATTEMPT
                };
            let cost = (FAULT_COST / task.share + FAULT_COST_OF_STEP * step.share)
                * count.min(count.powf(FURTHER_FAULTS));
            // One colour with no right value behind it may match a mistake that draws the same.
            let is_missing = attempts[number].is_none() && !self.has_mistaken_value(number)
                || !faults.is_empty() && faults.iter().all(is_placeholder)
                || is_starters_picture && !is_right
                || is_blank && (is_right || attempts[number] == Some(None));
            let (state, lost, note) = match () {
                _ if unused[number].is_some() => (
                    StepState::Slipped,
                    UNUSED_SHARE * step.share,
                    Some("it is computed, and never reaches the output"),
                ),
                _ if is_missing => (StepState::Missing, step.share, None),
                _ if is_right && wrong == 0 && faults.is_empty() => (StepState::Right, 0.0, None),
                _ if is_right && wrong == 0 => (
                    StepState::Slipped,
                    cost.min(MOST_LOST_TO_SLIPS * step.share),
                    None,
                ),
                _ => (
                    StepState::Wrong,
                    cost.min(
                        if self.is_closed() {
                            MOST_LOST
                        } else {
                            MOST_LOST_IN_DOUBT
                        } * step.share,
                    ),
                    is_hidden.then_some("it cannot be checked until the step before it is right"),
                ),
            };
            // A step that is wrong for no known cause is shown where it most plainly is attempted.
            let guessed = (state == StepState::Wrong && faults.is_empty() && !is_hidden)
                .then(|| {
                    attempts[number]
                        .flatten()
                        .filter(|site| !self.is_given(*site))
                        .or_else(|| self.last_own_value())
                })
                .flatten()
                .map(|site| self.first_stray(site).unwrap_or(site));
            let message = format!(
                "{}: the work first parts from a right answer at this line",
                step.name
            );
            let guess = guessed
                .and_then(|site| self.place_of(site))
                .map(|place| self.finding(Kind::SuspectLine, place, &message));
            assessment.findings.extend(
                guess
                    .filter(|guess| guess.line.is_some() && self.faults.is_empty())
                    .map(|guess| guess.with_help(PROBE)),
            );
            let mut places = faults.iter().filter_map(|fault| fault.place).chain(
                unused[number]
                    .or(guessed)
                    .and_then(|site| self.place_of(site)),
            );
            let place = places
                .next()
                .filter(|_| state != StepState::Missing)
                .map(|place| self.finding(Kind::SuspectLine, place, ""));
            assessment.share -= lost;
            assessment
                .steps
                .extend(task.result(number, state, lost).map(|mut result| {
                    (result.file, result.line) = place
                        .filter(|place| place.line.is_some())
                        .map_or((None, None), |place| (place.file, place.line));
                    result.note = note.map(str::to_owned);
                    result
                }));
            shown.push(state != StepState::Missing || step.share == 0.0);
        }
        assessment.share = (assessment.share.max(0.0) * 1e6).round() / 1e6;
        for finding in self
            .faults
            .iter()
            .filter_map(|fault| self.describe(fault, shown[task.charged(fault.step)]))
        {
            let is_told =
                |other: &Finding| (&other.file, other.line) == (&finding.file, finding.line);
            if finding.mistake.is_some() || !assessment.findings.iter().any(is_told) {
                assessment.findings.push(finding);
            }
        }
        assessment
    }

    /// Whether an earlier edit does the same to another reading of the same variable.
    fn is_repeated(&self, fault: &Fault) -> bool {
        let kind = |fault: &Fault| {
            let edit = fault.edit.as_ref()?;
            let Operation::Load(place) = &self.work.answer.node(edit.site).operation else {
                return None;
            };
            Some((edit.site.stage, place.variable, edit.slip))
        };
        let mut earlier = self
            .faults
            .iter()
            .take_while(|other| !std::ptr::eq(*other, fault));
        kind(fault).is_some() && earlier.any(|other| kind(other) == kind(fault))
    }

    /// Whether the work computes the very value that a known mistake has for the step, in whatever way.
    fn has_mistaken_value(&self, step: usize) -> bool {
        let is_mistaken = self
            .faults
            .iter()
            .any(|fault| fault.step == step && fault.mistake.is_some());
        let (keys, answer) = (&self.task.steps[step].keys, &self.work.answer);
        let is_computed = |site: &Site| answer.node(*site).function().is_some();
        let is_paired = |(site, key): &(Site, String)| keys.contains(key) && is_computed(site);
        // The mistake may lie on the way to the value. One that only hands on an earlier value is none.
        let sites = &self.standing.sites;
        let is_own = |at: usize| {
            let is_others = |other: usize| other != at && sites[other] == sites[at];
            sites[at].as_ref().is_some_and(is_computed) && !(0..sites.len()).any(is_others)
        };
        let has_own = |key: &String| {
            let is_carried = self.carried.iter().any(|(carried, _)| carried == key);
            !is_carried && self.reference.find(key).is_some_and(is_own)
        };
        is_mistaken && (self.pairs.iter().any(is_paired) || keys.iter().any(has_own))
    }

    /// Whether a step depends on an open checkpoint of an earlier one.
    fn is_hidden(&self, step: usize) -> bool {
        let (reference, open) = (&self.reference, self.reference.open(&self.standing));
        let mut own = self.task.steps[step]
            .keys
            .iter()
            .filter_map(|key| reference.find(key));
        own.any(|at| {
            open.iter().any(|earlier| {
                reference.behind[at][*earlier]
                    && self.step_of(*earlier) < step
                    && !self.is_right(self.step_of(*earlier))
            })
        })
    }

    /// Whether some value of the step varies in the reference, so that being right says something.
    fn has_value(&self, step: usize) -> bool {
        self.task.steps[step].keys.iter().any(|key| {
            self.reference
                .find(key)
                .is_none_or(|at| self.reference.checkpoints[at].varies)
        })
    }
}
