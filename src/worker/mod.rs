//! Child processes that run students' shaders, so that a hang or a crash costs one result.

mod background;
mod explain;
mod process;
mod protocol;
mod serve;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::course::Exercise;
use crate::explain::Effort;
use crate::grade::{Choices, Detail, Frame, FrameSpec, Marked, unmarked};
use crate::render::LoweredPasses;
use crate::shader::{SourceFile, Submission};
use crate::verdict::{Finding, Kind, WorkError, WorkResult};
pub use background::BackgroundWorker;
pub use explain::PROJECT_SIZE;
pub use process::own_path;
use process::{Process, Stopper};
use protocol::{Request, Subject};
pub use serve::serve;

/// The hidden first argument that makes the program a worker.
pub const ARGUMENT: &str = "__worker";

/// Holds one GL context in a child process, and starts another when that one is lost.
pub struct Worker {
    options: Options,
    process: Option<Process>,
    stopper: Stopper,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Options {
    /// What `--course` named.
    pub course: Option<PathBuf>,
    /// Replaces the deadline of a submission.
    pub timeout: Option<Duration>,
    /// For the software renderer. By default it takes every core.
    pub threads: Option<usize>,
    /// Has the software renderer compile without optimising: sooner done, and slower to draw.
    pub unoptimized: bool,
    /// A folder in which workers share the course's frames.
    pub store: Option<PathBuf>,
}

#[derive(Clone)]
pub struct Job {
    pub exercise: Arc<Exercise>,
    pub submission: Submission,
    pub seed: u64,
    pub detail: Detail,
    pub sanitize: Sanitize,
    pub effort: Effort,
    /// Tell the lines at fault. The mark is the same without.
    pub suspects: bool,
}

/// Which work is searched for undefined behaviour.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Sanitize {
    Never,
    Failing,
    Always,
}

/// Pictures of a submission, and the warnings about it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Drawn {
    pub frames: Vec<Frame>,
    pub warnings: Vec<Finding>,
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

impl Job {
    /// Marks only.
    pub fn new(exercise: &Arc<Exercise>, submission: Submission, seed: u64) -> Job {
        Job {
            exercise: exercise.clone(),
            submission,
            seed,
            detail: Detail::Marks,
            sanitize: Sanitize::Never,
            effort: Effort::Thorough,
            suspects: false,
        }
    }

    /// All that a student at work is told, at the seed that they see.
    pub fn for_debugging(exercise: &Arc<Exercise>, submission: Submission) -> Job {
        Job {
            detail: Detail::Clues,
            sanitize: Sanitize::Always,
            suspects: true,
            ..Job::new(exercise, submission, exercise.pack_seed.unwrap_or(0))
        }
    }
}

impl Worker {
    /// The process starts with the first request.
    pub fn new(options: Options) -> Worker {
        Worker {
            options,
            process: None,
            stopper: Stopper::default(),
        }
    }

    /// Starts the process ahead of the first request, and does not wait for it.
    pub fn warm_up(&mut self) -> Result<()> {
        self.process = Some(self.take_process()?);
        Ok(())
    }

    /// The device and the driver's version.
    pub fn renderer(&mut self) -> Result<String> {
        Ok(self.process()?.renderer()?.to_owned())
    }

    pub fn mark(&mut self, job: &Job) -> Result<Marked> {
        let Job {
            exercise,
            seed,
            detail,
            ..
        } = job;
        let renderer = self.renderer()?;
        let request = |by_steps| Request::Mark {
            submission: job.submission.clone(),
            seed: *seed,
            detail: *detail,
            by_steps,
        };
        let mut marked = self.ask::<Marked>(exercise, request(true));
        // If the worker died in the steps, the picture still counts. Any other error comes again.
        if let Err(WorkError::Program(error)) = &marked {
            let message = format!("this mark is unsure: its steps could not be checked: {error:#}");
            marked = self.ask::<Marked>(exercise, request(false));
            for verdict in marked
                .iter_mut()
                .map(|marked| &mut marked.verdict)
                .filter(|verdict| !verdict.passed())
            {
                verdict.review = true;
                verdict.findings.push(Finding::new(Kind::Unsure, &message));
            }
        }
        let mut marked = match marked {
            Ok(marked) => marked,
            Err(error) => unmarked(exercise, error.into_failure()?, &renderer, *seed).into(),
        };
        if !job.suspects {
            marked.verdict.hide_lines();
        }
        self.sanitize(job, &mut marked);
        Ok(marked)
    }

    /// See [`Grader::mark_images`](crate::grade::Grader::mark_images).
    pub fn mark_images(
        &mut self,
        exercise: &Exercise,
        images: Vec<SourceFile>,
        view: Option<String>,
        seed: u64,
        assessed: bool,
    ) -> Result<Marked> {
        Ok(self.ask(
            exercise,
            Request::MarkImages {
                images,
                view,
                seed,
                assessed,
            },
        )?)
    }

    pub fn draw(
        &mut self,
        exercise: &Exercise,
        submission: &Submission,
        specs: Vec<FrameSpec>,
    ) -> WorkResult<Drawn> {
        self.ask(
            exercise,
            Request::Draw {
                submission: submission.clone(),
                specs,
            },
        )
    }

    /// Compiles a submission and draws it once, and gives the GLSL only if that went well.
    pub fn trial(
        &mut self,
        exercise: &Exercise,
        submission: &Submission,
        spec: FrameSpec,
    ) -> WorkResult<LoweredPasses> {
        self.ask(
            exercise,
            Request::Trial {
                submission: submission.clone(),
                spec,
            },
        )
    }

    /// The solution's frame under a student's choices, if it has one.
    pub fn reference(
        &mut self,
        exercise: &Exercise,
        choices: Choices,
        spec: FrameSpec,
    ) -> Result<Option<Frame>> {
        Ok(self.ask(exercise, Request::Reference { choices, spec })?)
    }

    /// What a pack keeps of one view.
    pub fn pack_view(
        &mut self,
        exercise: &Exercise,
        spec: FrameSpec,
    ) -> Result<serde_bytes::ByteBuf> {
        Ok(self.ask(exercise, Request::PackView { spec })?)
    }

    fn ask<T: DeserializeOwned>(&mut self, exercise: &Exercise, request: Request) -> WorkResult<T> {
        let timeout = self.options.timeout;
        let process = self.process()?;
        let reply = process.ask(
            exercise
                .wiring
                .clone()
                .map_or_else(|| Subject::Named(exercise.name.clone()), Subject::Project),
            request,
            timeout,
        );
        if !process.is_reusable() {
            self.process = None;
        }
        Ok(protocol::decode(&reply?)?)
    }

    fn process(&mut self) -> Result<&mut Process> {
        let mut process = self.take_process()?;
        process.renderer()?;
        Ok(self.process.insert(process))
    }

    fn take_process(&mut self) -> Result<Process> {
        (self.process.take()).map_or_else(|| Process::start(&self.options, &self.stopper), Ok)
    }
}
