//! What the window asks of its workers.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use egui::ColorImage;

use super::debugging::{Answer, Asked};
use super::events::{EventSender, ExerciseEvent};
use crate::course::{Exercise, Setup, Wiring};
use crate::explain::{PixelQuestion, Question};
use crate::grade::{Choices, Frame, FrameSpec};
use crate::render::LoweredPasses;
use crate::shader::Submission;
use crate::verdict::Failure;
use crate::worker::{BackgroundWorker, Job, Options, Worker, cores};

/// A trial only has to show that compiling and drawing end.
const TRIAL_SIZE: [u32; 2] = [48, 48];

/// Each has its own worker, so that a new picture never waits for a verdict.
pub struct Workers {
    trials: BackgroundWorker,
    marks: BackgroundWorker,
    probes: BackgroundWorker,
    pixels: BackgroundWorker,
}

pub enum Reference {
    Loading,
    Solution(Arc<LoweredPasses>),
    /// A pack has a frame for each graded view, and nothing else.
    Frames(Vec<(FrameSpec, Arc<Frame>)>),
    /// The playground has none.
    Absent,
}

/// One saved state of the student's files.
#[derive(Clone)]
pub struct Revision {
    pub exercise: Arc<Exercise>,
    pub submission: Arc<Submission>,
    pub number: u64,
}

impl Workers {
    pub fn new(options: &Options) -> Workers {
        // A software renderer would take every core from the picture that the student is turning.
        let modest = Options {
            threads: Some(cores().div_ceil(2)),
            ..options.clone()
        };
        Workers {
            trials: BackgroundWorker::new(options.clone()),
            marks: BackgroundWorker::new(modest),
            probes: BackgroundWorker::new(options.clone()),
            pixels: BackgroundWorker::new(options.clone()),
        }
    }

    /// Tries a revision, and after it the reference if that is still to be had.
    pub fn try_out(
        &self,
        sender: &EventSender,
        revision: Revision,
        wiring: Option<Wiring>,
        setup: Setup,
        with_reference: bool,
    ) {
        let sender = sender.clone();
        self.trials.run(move |worker| {
            let (start, exercise) = (Instant::now(), &revision.exercise);
            let wired = wiring.map_or(Ok(exercise.clone()), |wiring| {
                worker.playground(&wiring, &revision.submission)
            });
            let outcome = wired
                .map_err(|error| Failure::from_any(error.into()))
                .and_then(|wired| {
                    let lowered = trial(worker, &wired, &revision.submission, setup)?;
                    Ok((wired, lowered))
                });
            sender.tell(ExerciseEvent::Tried {
                revision: revision.number,
                outcome,
                took: start.elapsed(),
            });
            if with_reference {
                sender.tell(ExerciseEvent::Reference(reference(
                    worker,
                    exercise,
                    &Choices::default(),
                )));
            }
        });
    }

    pub fn mark(&self, sender: &EventSender, revision: Revision) {
        let sender = sender.clone();
        self.marks.run(move |worker| {
            let job = Job::for_debugging(&revision.exercise, (*revision.submission).clone());
            let marked = worker.mark(&job);
            let choices = marked
                .as_ref()
                .ok()
                .and_then(|marked| marked.choices.as_ref());
            // The student is shown the reference that they are held against.
            if let Some(choices) = choices.filter(|_| job.exercise.has_choices())
                && let Ok(theirs) = reference(worker, &job.exercise, choices)
            {
                sender.tell(ExerciseEvent::Reference(Ok(theirs)));
            }
            let clues = marked.as_ref().ok().and_then(|marked| marked.clues.clone());
            let verdict = marked.map(|marked| marked.verdict);
            sender.tell(ExerciseEvent::Marked {
                revision: revision.number,
                verdict,
                clues,
            });
        });
    }

    pub fn check_project(
        &self,
        sender: &EventSender,
        Revision {
            exercise,
            submission,
            number,
        }: Revision,
    ) {
        let sender = sender.clone();
        self.marks.run(move |worker| {
            let findings = worker
                .check_project(&exercise, &submission)
                .unwrap_or_else(|error| Failure::from_any(error).findings);
            sender.tell(ExerciseEvent::ProjectChecked {
                revision: number,
                findings,
            });
        });
    }

    pub fn debug(
        &self,
        sender: &EventSender,
        revision: Revision,
        asked: Asked,
        question: PixelQuestion,
    ) {
        let sender = sender.clone();
        self.pixels.run(move |worker| {
            let values = worker.debug(&revision.exercise, &revision.submission, question);
            let values = values.map(Arc::new).map_err(|error| error.to_string());
            sender.tell(ExerciseEvent::Debugged(Box::new(Answer {
                asked,
                work: revision.submission,
                values,
            })));
        });
    }

    pub fn probe(&self, sender: &EventSender, revision: Revision, question: Question) {
        let sender = sender.clone();
        self.probes.run(move |worker| {
            let mut ask = |pixel| {
                let question = Question {
                    pixel,
                    ..question.clone()
                };
                let reply = worker.probe(&revision.exercise, &revision.submission, question);
                reply.map_err(|error| error.to_string())
            };
            let reading = match ask(question.pixel) {
                // Only the worker knows the line's stage, and a vertex stage has no pixels.
                Err(_) if question.pixel.is_some() => ask(None),
                reading => reading,
            };
            let size = question.spec.size.map(|side| side as usize);
            let answer = reading.map(|mut reading| {
                let bytes = Some(std::mem::take(&mut reading.picture)).filter(|b| !b.is_empty());
                (
                    reading,
                    bytes.map(|bytes| Arc::new(ColorImage::from_rgb(size, &bytes))),
                )
            });
            sender.tell(ExerciseEvent::Probed(
                (revision.number, question),
                Box::new(answer),
            ));
        });
    }

    /// Lets go of a verdict that nobody waits for any more.
    pub fn stop_marking(&self) {
        self.marks.run(|_| {});
    }
}

fn trial(
    worker: &mut Worker,
    exercise: &Exercise,
    submission: &Submission,
    setup: Setup,
) -> Result<Arc<LoweredPasses>, Failure> {
    let spec = FrameSpec {
        // Loading a user's model a second time would prove nothing about the shader.
        setup: Setup {
            mesh: None,
            ..if exercise.has_feedback() {
                setup.first_frame()
            } else {
                setup
            }
        },
        size: TRIAL_SIZE,
    };
    let tried = worker.trial(exercise, submission, spec);
    tried.map(Arc::new).map_err(Failure::from_any)
}

fn reference(worker: &mut Worker, exercise: &Exercise, choices: &Choices) -> Result<Reference> {
    if exercise.is_playground() {
        return Ok(Reference::Absent);
    }
    let Some(seed) = exercise.pack_seed else {
        let solution = trial(
            worker,
            exercise,
            &exercise.with_constants(
                exercise.variant(choices.whole.as_slice())?,
                &choices.constants,
            ),
            exercise.setup(0, 0),
        );
        return Ok(Reference::Solution(solution?));
    };
    let stored = |spec: FrameSpec| {
        let frame = worker.reference(exercise, choices.clone(), spec.clone())?;
        Ok((spec, Arc::new(frame.context("the pack lacks a frame")?)))
    };
    let frames = FrameSpec::all(exercise, seed).into_iter().map(stored);
    frames.collect::<Result<_>>().map(Reference::Frames)
}
