//! Proves that an exercise grades fairly, by handing in every answer that its author wrote.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;

use super::answers::{self, Answer, Expected};
use crate::course::Exercise;
use crate::grade::{Detail, save_png};
use crate::verdict::{StepState, Verdict};
use crate::worker::{Job, Sanitize, Worker};

/// In multiples of the threshold: room for the answers and drivers that nobody has tried.
const RIGHT_AT_MOST: f64 = 0.5;
const WRONG_AT_LEAST: f64 = 2.5;

#[derive(Serialize)]
pub struct Audit {
    pub exercise: String,
    pub threshold: f64,
    pub worst_right: Option<Margin>,
    pub least_wrong: Option<Margin>,
    pub faults: Vec<String>,
}

/// The score of an answer in its worst view.
#[derive(Serialize)]
pub struct Margin {
    pub answer: String,
    pub seed: u64,
    pub score: f64,
}

/// Hands the answers of `exercise` to the worker as answers to `graded_by`: itself, or its pack.
/// The picture of each fault goes into the folder `pictures`.
pub fn audit(
    worker: &mut Worker,
    exercise: &Exercise,
    graded_by: &Arc<Exercise>,
    seeds: &[u64],
    pictures: &Path,
) -> Result<Audit> {
    let mut audit = Audit {
        exercise: exercise.name.clone(),
        threshold: exercise.threshold,
        worst_right: None,
        least_wrong: None,
        faults: Vec::from_iter(exercise.lesson().err().map(|error| error.to_string())),
    };
    if graded_by.pack_seed.is_none()
        && let Err(why) = worker.steps(graded_by, seeds[0])?
        && !exercise.steps.is_empty()
    {
        audit
            .faults
            .push(format!("its steps cannot be checked: {why}"));
        return Ok(audit);
    }
    let mut answers = answers::written(exercise)?;
    for &seed in seeds {
        let mut sound = Vec::new();
        let written = answers.len();
        answers.extend(answers::with_other_constants(
            exercise,
            seed,
            seed == seeds[0],
        )?);
        for (number, answer) in answers.into_iter().enumerate() {
            let Answer {
                name,
                expected,
                submission,
            } = &answer;
            let expected = *expected;
            let job = Job {
                detail: if expected == Expected::Failing {
                    Detail::Outcome
                } else {
                    Detail::Marks
                },
                sanitize: if expected == Expected::Right && seed == seeds[0] && number < written {
                    Sanitize::Always
                } else {
                    Sanitize::Never
                },
                ..Job::new(graded_by, submission.clone(), seed)
            };
            let verdict = match worker.mark(&job) {
                Ok(marked) => marked.verdict,
                // A blank reference, say, which would fail every other answer alike.
                Err(error) => {
                    audit.faults.push(format!("at seed {seed}: {error:#}"));
                    return Ok(audit);
                }
            };
            match audit.judge(name, expected, &verdict) {
                Some(fault) => {
                    let path = pictures.join(&exercise.name).join(format!(
                        "{}-{number}.png",
                        name.split(' ').next().unwrap_or_default()
                    ));
                    let shown = show(worker, job, &path)
                        .unwrap_or_else(|error| format!("; no picture is saved: {error:#}"));
                    audit
                        .faults
                        .push(format!("{name}, at seed {seed}: {fault}{shown}"));
                }
                None => sound.extend((number < written).then_some(answer)),
            }
        }
        answers = sound;
    }
    Ok(audit)
}

/// Saves the answer, the reference and their difference in the worst view, and says where to look.
fn show(worker: &mut Worker, job: Job, path: &Path) -> Result<String> {
    let marked = worker.mark(&Job {
        detail: Detail::Worst,
        sanitize: Sanitize::Never,
        ..job
    })?;
    let Some(comparison) = marked.pictures.first() else {
        return Ok(String::new());
    };
    let Some(sheet) = comparison.side_by_side()? else {
        return Ok(String::new());
    };
    save_png(path, &sheet, None)?;
    let place = comparison.around.map_or("nowhere".to_owned(), |[x, y]| {
        format!("most around the pixel {x},{y}")
    });
    Ok(format!(
        "; in `{}` it differs {place}: see {}",
        comparison.view,
        path.display()
    ))
}

impl Audit {
    /// Notes the answer's margin, and gives what is wrong with its verdict.
    fn judge(&mut self, name: &str, expected: Expected, verdict: &Verdict) -> Option<String> {
        let findings: Vec<_> = verdict.findings.iter().map(ToString::to_string).collect();
        let findings = findings.join("; ");
        if !verdict.outcome.drew() {
            return Some(format!("{}: {findings}", verdict.outcome.name()));
        }
        let scores = verdict
            .parts
            .iter()
            .filter_map(|part| Some((part.score?, &part.name)));
        let (score, view) = scores.max_by(|a, b| a.0.total_cmp(&b.0))?;
        let times = score / self.threshold;
        let scored = format!("it scores {times:.2} times the threshold in `{view}`");
        if expected == Expected::Failing {
            return verdict
                .passed()
                .then(|| format!("{scored}, and so hides behind the fit"));
        }
        let (record, sign) = match expected {
            Expected::Right => (&mut self.worst_right, 1.0),
            _ => (&mut self.least_wrong, -1.0),
        };
        if record
            .as_ref()
            .is_none_or(|margin| sign * score > sign * margin.score)
        {
            *record = Some(Margin {
                answer: name.to_owned(),
                seed: verdict.seed,
                score,
            });
        }
        let named: Vec<_> = verdict.mistakes().collect();
        let passed_view = verdict.parts.iter().find(|part| part.passed);
        match expected {
            Expected::Right if times > RIGHT_AT_MOST => Some(format!(
                "{scored}, and a right answer may score {RIGHT_AT_MOST}"
            )),
            Expected::Right => {
                (!findings.is_empty()).then(|| format!("it passes with warnings: {findings}"))
            }
            _ if times < WRONG_AT_LEAST => Some(format!(
                "{scored}, its worst view, and a wrong answer must score {WRONG_AT_LEAST}"
            )),
            Expected::Starter if verdict.points > 0.0 && passed_view.is_none() => {
                Some(format!("it earns {} points", verdict.points))
            }
            Expected::Starter => {
                passed_view.map(|part| format!("it passes the view `{}`", part.name))
            }
            Expected::Mistake if named != [name] || verdict.review => Some(format!(
                "it is not told from the others; a student would hear: {named:?} {findings}"
            )),
            _ => (!verdict.steps.is_empty()
                && verdict
                    .steps
                    .iter()
                    .all(|step| step.state == StepState::Right))
            .then(|| "it has every step right".to_owned()),
        }
    }
}
