//! The child's side: answers requests until its parent is gone.

use std::io::{stdin, stdout};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::channel;
use std::time::Duration;

use anyhow::{Context, Result};
use serde_bytes::ByteBuf;

use super::protocol::{self, OUT_OF_MEMORY, Reply, Request, Subject, encode};
use super::{Drawn, Options};
use crate::course::{Course, Exercise, Setup};
use crate::explain::{Debugger, mutants, probe, sanitize, with_channel_kinds};
use crate::gl::Headless;
use crate::grade::{Answer, FrameSpec, Grader, Phase};
use crate::render::{LoweredPasses, Renderer};
use crate::shader::Submission;
use crate::verdict::limits::WORKER_BYTES;
use crate::verdict::{Finding, Kind, WorkResult};

const MEMORY_POLL: Duration = Duration::from_millis(20);

/// The resident size at which the process ends itself, or 0 while no student's code runs.
static MEMORY_CAP: AtomicU64 = AtomicU64::new(0);

pub fn serve() {
    crate::gl::crash_without_dialog();
    if let Err(error) = run() {
        reply(&Reply::Error(format!("{error:#}")));
    }
}

fn run() -> Result<()> {
    let options: Options = protocol::receive(&mut stdin().lock()).context("no options arrived")?;
    let (sender, requests) = channel::<(Subject, Request)>();
    std::thread::spawn(move || {
        _ = std::iter::from_fn(|| protocol::receive(&mut stdin().lock()))
            .try_for_each(|request| sender.send(request).ok());
        // The parent is gone, and the main thread may be stuck in a compiler.
        crate::gl::exit_at_once(0)
    });
    let watchdog = std::thread::spawn(watch_memory).thread().clone();
    let announce = move |phase| {
        let student = matches!(phase, Phase::Student { .. });
        // The course's own models and frames are not the student's doing.
        let cap = if student {
            WORKER_BYTES.max(resident_bytes() * 3 / 2)
        } else {
            0
        };
        MEMORY_CAP.store(cap, Ordering::Relaxed);
        watchdog.unpark();
        reply(&Reply::Phase(phase));
    };

    let course = Course::open(options.course.as_deref())?;
    let context = Headless::new()?;
    let mut grader = Grader::new(
        Renderer::new(&context.gl)?,
        options.store,
        Box::new(announce),
    );
    reply(&Reply::Done {
        result: Ok(encode(&context.gl.renderer())?),
        resident_bytes: 0,
    });
    let mut debugger = Debugger::default();
    for (subject, request) in requests {
        let exercise = match subject {
            Subject::Named(name) => course.exercise(&name)?,
            Subject::Project(wiring) => Exercise::wired(&wiring)?.into(),
        };
        let result = match answer(&mut grader, &mut debugger, &exercise, request) {
            Ok(encoded) => Ok(encoded),
            Err(error) => Err(error.into_failure()?),
        };
        MEMORY_CAP.store(0, Ordering::Relaxed);
        reply(&Reply::Done {
            result,
            resident_bytes: resident_bytes(),
        });
    }
    Ok(())
}

fn answer(
    grader: &mut Grader,
    debugger: &mut Debugger,
    exercise: &Exercise,
    request: Request,
) -> WorkResult<ByteBuf> {
    let encoded = match request {
        Request::Mark {
            submission,
            seed,
            detail,
            by_steps,
        } => encode(&grader.mark(exercise, &submission, seed, detail, by_steps)?),
        Request::MarkImages {
            images,
            view,
            seed,
            assessed,
        } => encode(&grader.mark_images(exercise, &images, view.as_deref(), seed, assessed)?),
        Request::Draw { submission, specs } => {
            encode(&draw(grader, exercise, &submission, &specs)?)
        }
        Request::Sanitize {
            submission,
            specs,
            effort,
            first,
        } => encode(&sanitize(
            grader,
            exercise,
            &submission,
            specs,
            effort,
            &first,
        )?),
        Request::Steps { seed } => encode(
            &grader
                .steps(exercise, seed)
                .map_err(|error| format!("{error:#}")),
        ),

        Request::Probe {
            submission,
            question,
        } => encode(&probe(grader, exercise, &submission, &question)?),
        Request::Debug {
            submission,
            question,
        } => encode(&debugger.values(grader, exercise, &submission, &question)?),
        Request::Compile { submission } => {
            grader.start_clock(exercise);
            encode(&LoweredPasses::of(exercise, &submission)?.warnings)
        }
        Request::PackView { spec } => encode(&grader.pack_view(exercise, &spec)?),
        Request::ChannelKinds { submission } => {
            grader.start_clock(exercise);
            encode(&with_channel_kinds(exercise, &submission))
        }
        Request::Mutants => encode(&mutants(grader, exercise)?),
        Request::Trial { submission, spec } => {
            grader
                .answers
                .renderer
                .load(exercise, &spec.setup, spec.size)?;
            let (lowered, pipeline) = grader.build(exercise, &submission)?;
            grader.draw(exercise, &pipeline, &spec)?;
            encode(&lowered)
        }
        Request::Reference { choices, spec } => {
            grader.answers.reference(exercise, &spec)?;
            encode(
                &grader
                    .answers
                    .frame_with(exercise, &Answer::SOLUTION, &choices, &spec)?,
            )
        }
    };
    Ok(encoded?)
}

fn draw(
    grader: &mut Grader,
    exercise: &Exercise,
    submission: &Submission,
    specs: &[FrameSpec],
) -> WorkResult<Drawn> {
    let (lowered, pipeline) = grader.build(exercise, submission)?;
    let mut drawn = Drawn {
        frames: Vec::new(),
        warnings: lowered.warnings,
    };
    for spec in specs {
        grader.stop_clock();
        for warning in grader
            .answers
            .renderer
            .load(exercise, &spec.setup, spec.size)?
        {
            let finding = Finding::new(Kind::Intake, warning);
            if !drawn.warnings.contains(&finding) {
                drawn.warnings.push(finding);
            }
        }
        grader.start_clock(exercise);
        // A frame far larger than the graded one is the user's wish, and takes what it takes. So do many frames.
        if spec.size[0] * spec.size[1] > 4 * exercise.size * exercise.size
            || exercise.has_feedback()
        {
            let size = spec.size.map(|side| side.min(exercise.size));
            grader.draw(
                exercise,
                &pipeline,
                &FrameSpec {
                    size,
                    setup: Setup {
                        mesh: None,
                        ..spec.setup.first_frame()
                    },
                },
            )?;
            grader.stop_clock();
        }
        drawn.frames.push(grader.draw(exercise, &pipeline, spec)?);
    }
    grader.stop_clock();
    Ok(drawn)
}

/// A closed pipe is noticed by the thread that reads requests.
fn reply(message: &Reply) {
    _ = protocol::send(&mut stdout().lock(), message);
}

fn watch_memory() {
    loop {
        match MEMORY_CAP.load(Ordering::Relaxed) {
            0 => std::thread::park(),
            cap if resident_bytes() > cap => crate::gl::exit_at_once(OUT_OF_MEMORY),
            _ => std::thread::sleep(MEMORY_POLL),
        }
    }
}

fn resident_bytes() -> u64 {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64)
}
