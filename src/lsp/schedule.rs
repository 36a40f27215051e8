//! Has workers compile what is typed, check what is saved, and read a pixel's values.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use crossbeam_channel::Sender;

use super::subject::{Checked, Compiled, Debugged, Subject, Values};
use crate::course::Exercise;
use crate::explain::PixelQuestion;
use crate::grade::FrameSpec;
use crate::verdict::{Failure, Finding, Outcome, WorkResult};
use crate::worker::{BackgroundWorker, Job, Options, PROJECT_SIZE, Worker};
use crate::workspace::{Pin, Sources, Workspace};

/// Each has its own worker, so that a slow check holds up no compile error.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Compile,
    Check,
    Values,
}

/// What a task works on.
#[derive(Clone, PartialEq)]
struct Input {
    subject: PathBuf,
    sources: Sources,
    pin: Option<Pin>,
}

enum Output {
    Compiled(Outcome, Vec<Finding>),
    Checked(Box<Checked>),
    Values(Option<Values>),
}

pub struct Done {
    number: u64,
    output: Output,
}

struct Queue {
    worker: BackgroundWorker,
    /// The last task started, by its number, until it is done. What an earlier one gives is dropped.
    running: Option<(u64, Input)>,
}

pub struct Schedule {
    /// By the course that their workers have open.
    queues: HashMap<(Option<PathBuf>, Kind), Queue>,
    started: u64,
    results: Sender<Done>,
}

impl Schedule {
    pub fn new(results: Sender<Done>) -> Schedule {
        Schedule {
            queues: HashMap::new(),
            started: 0,
            results,
        }
    }

    pub fn start_what_is_due(&mut self, subjects: &[Subject]) {
        for subject in subjects {
            let (exercise, workspace) = (subject.exercise.clone(), subject.workspace.clone());
            let input = |sources: &Sources, pin| Input {
                subject: subject.path.clone(),
                sources: sources.clone(),
                pin,
            };
            if let Some(typed) = subject
                .typed
                .as_ref()
                .ok()
                .filter(|_| !subject.is_compiled())
            {
                let exercise = exercise.clone();
                self.start(
                    subject,
                    Kind::Compile,
                    input(typed, None),
                    move |worker, input| compile(worker, &exercise, &input.sources),
                );
            }
            match (&subject.saved, &subject.checked) {
                (Some(saved), _) if !subject.is_checked() => self.start(
                    subject,
                    Kind::Check,
                    input(saved, None),
                    move |worker, input| check(worker, exercise, workspace, &input.sources),
                ),
                (Some(saved), Some(checked)) if subject.awaits_values() => {
                    let checked = checked.clone();
                    self.start(
                        subject,
                        Kind::Values,
                        input(saved, subject.pin.clone()),
                        move |worker, input| {
                            Output::Values(values(worker, checked, input.pin.clone()))
                        },
                    )
                }
                _ => {}
            }
        }
    }

    /// Whether there are new values.
    pub fn take_in(&mut self, Done { number, output }: Done, subjects: &mut [Subject]) -> bool {
        let finished = self
            .queues
            .values_mut()
            .find_map(|queue| queue.running.take_if(|(running, _)| *running == number));
        let Some((
            _,
            Input {
                subject,
                sources,
                pin,
            },
        )) = finished
        else {
            return false;
        };
        let Some(subject) = subjects.iter_mut().find(|each| each.path == subject) else {
            return false;
        };
        let has_values = matches!(output, Output::Values(_));
        match output {
            Output::Compiled(outcome, findings) => {
                subject.compiled = Some(Compiled {
                    sources,
                    outcome,
                    findings,
                })
            }
            Output::Checked(checked) => subject.checked = Some(*checked),
            Output::Values(values) => {
                subject.debugged = Some(Debugged {
                    sources,
                    pin,
                    values,
                })
            }
        }
        has_values
    }

    /// It takes the place of a task for the same subject, which is stopped if it drags on, and waits for another's.
    fn start(
        &mut self,
        subject: &Subject,
        kind: Kind,
        input: Input,
        task: impl FnOnce(&mut Worker, &Input) -> Output + Send + 'static,
    ) {
        let options = || Options {
            course: subject.course.clone(),
            ..Options::default()
        };
        let queue = self
            .queues
            .entry((subject.course.clone(), kind))
            .or_insert_with(|| Queue {
                worker: BackgroundWorker::new(options()),
                running: None,
            });
        if queue
            .running
            .as_ref()
            .is_some_and(|(_, running)| *running == input || running.subject != input.subject)
        {
            return;
        }
        self.started += 1;
        let (number, results) = (self.started, self.results.clone());
        queue.running = Some((number, input.clone()));
        queue.worker.run(move |worker| {
            _ = results.send(Done {
                number,
                output: task(worker, &input),
            })
        });
    }
}

fn wired(
    worker: &mut Worker,
    exercise: &Arc<Exercise>,
    sources: &Sources,
) -> WorkResult<Arc<Exercise>> {
    Ok(sources
        .wiring
        .as_ref()
        .map_or(Ok(exercise.clone()), |wiring| {
            worker.playground(wiring, &sources.work)
        })?)
}

fn compile(worker: &mut Worker, exercise: &Arc<Exercise>, sources: &Sources) -> Output {
    match wired(worker, exercise, sources)
        .and_then(|exercise| worker.compile(&exercise, &sources.work))
        .map_err(Failure::from_any)
    {
        Ok(warnings) => Output::Compiled(Outcome::Pass, warnings),
        Err(Failure { outcome, findings }) => Output::Compiled(outcome, findings),
    }
}

fn check(
    worker: &mut Worker,
    exercise: Arc<Exercise>,
    workspace: Option<Workspace>,
    sources: &Sources,
) -> Output {
    let mut checked = Checked {
        sources: sources.clone(),
        exercise,
        outcome: Outcome::Pass,
        findings: Vec::new(),
        steps: Vec::new(),
        clues: None,
    };
    let mut run = || {
        checked.exercise = wired(worker, &checked.exercise, sources)?;
        let Some(workspace) = &workspace else {
            checked.findings = worker.check_project(&checked.exercise, &sources.work)?;
            return Ok(());
        };
        let marked = worker.mark(&Job::for_debugging(&checked.exercise, sources.work.clone()))?;
        // A newer save may have stopped the worker, and progress is not what the editor has asked for.
        if marked.verdict.outcome.drew() {
            _ = workspace.record(&marked.verdict);
        }
        (
            checked.outcome,
            checked.findings,
            checked.steps,
            checked.clues,
        ) = (
            marked.verdict.outcome,
            marked.verdict.findings,
            marked.verdict.steps,
            marked.clues,
        );
        Ok(())
    };
    if let Err(Failure { outcome, findings }) = run().map_err(Failure::from_any) {
        (checked.outcome, checked.findings) = (outcome, findings);
    }
    Output::Checked(Box::new(checked))
}

/// At the pinned pixel, or else the one that tells the most.
fn values(
    worker: &mut Worker,
    Checked {
        sources,
        exercise,
        outcome,
        clues,
        ..
    }: Checked,
    pin: Option<Pin>,
) -> Option<Values> {
    let (spec, pixel) = match (pin, &clues) {
        _ if !outcome.drew() => return None,
        (
            Some(Pin {
                setup, size, pixel, ..
            }),
            _,
        ) => (FrameSpec { setup, size }, pixel),
        (None, Some(clues)) => (
            FrameSpec::all(&exercise, exercise.pack_seed.unwrap_or(0)).swap_remove(clues.view),
            clues.pixel,
        ),
        (None, None) => (
            FrameSpec {
                setup: exercise.setup(0, 0),
                size: PROJECT_SIZE,
            },
            PROJECT_SIZE.map(|side| side / 2),
        ),
    };
    let place = format!(
        "At pixel {},{} of the view `{}`, at {}x{}",
        pixel[0], pixel[1], spec.setup.view, spec.size[0], spec.size[1]
    );
    let question = PixelQuestion {
        spec,
        pixel: Some(pixel),
        corrections: clues.map(|clues| clues.corrections).unwrap_or_default(),
    };
    Some(Values {
        values: worker.debug(&exercise, &sources.work, question).ok()?,
        place,
    })
}
