//! Long-lived workers on all cores, which take tasks from one queue and fill the cache.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use anyhow::{Context, Result, anyhow};
use crossbeam_channel::{Receiver, bounded};
use indicatif::ProgressBar;

use super::Settings;
use super::cache::{Cache, Timing, is_doubtful};
use super::intake::Work;
use crate::course::Exercise;
use crate::grade::{Detail, Marked, unmarked};
use crate::shader::{SourceFile, Submission, lexer, text};
use crate::verdict::{Failure, Finding, Kind, Outcome};
use crate::worker::{Job, Options, Worker, cores};

/// A GPU's driver makes contexts one step at a time for all who ask. Started all at once, the
/// first workers would be ready no sooner than the last.
const STARTING_AT_ONCE: usize = 4;

pub struct Task {
    pub key: String,
    pub exercise: Arc<Exercise>,
    pub work: Work,
}

pub struct Pool<'a> {
    pub settings: &'a Settings,
    pub cache: &'a Cache,
    pub seed: u64,
    pub progress: &'a ProgressBar,
}

/// Workers that share the cores.
pub fn workers(settings: &Settings, cache: &Cache, count: usize, unoptimized: bool) -> Vec<Worker> {
    // With no threads of its own, the software renderer draws in the worker's, and never waits.
    let threads = Some(cores() / count)
        .filter(|share| *share > 1)
        .unwrap_or(0);
    let options = Options {
        threads: Some(threads),
        unoptimized,
        store: Some(cache.frames()),
        ..settings.worker.clone()
    };
    (0..count).map(|_| Worker::new(options.clone())).collect()
}

/// Whether compiling takes longer than drawing, as it does where the answer has no loop.
/// A software renderer then spends more on optimising a shader than that saves.
pub fn is_light(exercise: &Exercise) -> Result<bool> {
    let mut files = exercise.given_shaders()?;
    files.extend(exercise.solution()?.files().cloned());
    let loops = |file: &SourceFile| {
        let code = text::code(&file.text());
        lexer::tokens(&code)
            .iter()
            .any(|token| matches!(token.text, "for" | "while"))
    };
    Ok(!files.iter().any(loops))
}

impl Pool<'_> {
    /// Marks every task. They are drawn from `tasks` only as workers come free.
    pub fn run(
        &self,
        workers: Vec<Worker>,
        tasks: impl Iterator<Item = Result<Task>>,
    ) -> Result<()> {
        let (sender, queue) = bounded(2 * workers.len());
        let start_locks = [const { Mutex::new(()) }; STARTING_AT_ONCE];
        let doubtful = std::thread::scope(|scope| {
            let start = |(worker, start_lock)| {
                let queue = queue.clone();
                scope.spawn(move || self.serve(worker, start_lock, &queue))
            };
            let workers = workers.into_iter().zip(start_locks.iter().cycle());
            let threads: Vec<_> = workers.map(start).collect();
            // Once every worker has failed, the queue is gone and sending fails too.
            drop(queue);
            for task in tasks {
                if sender.send(task?).is_err() {
                    break;
                }
            }
            drop(sender);
            let ends = threads.into_iter().map(|thread| thread.join());
            ends.map(|end| end.map_err(|_| anyhow!("a worker's thread failed"))?)
                .collect::<Result<Vec<_>>>()
        })?;
        // Alone, in a fresh process and optimised, nothing but the shader can be the cause.
        for task in doubtful.into_iter().flatten() {
            for mut worker in self::workers(self.settings, self.cache, 1, false) {
                let start = Instant::now();
                let marked = self.mark(&mut worker, &task)?;
                self.keep(&task, marked, start)?;
            }
        }
        Ok(())
    }

    /// Returns the tasks to try again. The worker starts when `start_lock` is free, if work is left.
    fn serve(
        &self,
        mut worker: Worker,
        start_lock: &Mutex<()>,
        queue: &Receiver<Task>,
    ) -> Result<Vec<Task>> {
        let mut doubtful = Vec::new();
        let mut tasks = queue.iter().peekable();
        let turn = start_lock.lock();
        if tasks.peek().is_some() {
            worker.renderer()?;
        }
        drop(turn);
        for task in tasks {
            let start = Instant::now();
            let marked = self.mark(&mut worker, &task)?;
            if is_doubtful(&marked.verdict) {
                doubtful.push(task);
            } else {
                self.keep(&task, marked, start)?;
            }
        }
        // A GPU takes a while to free a context, and the pages need not wait for that.
        std::thread::spawn(move || drop(worker));
        Ok(doubtful)
    }

    fn mark(&self, worker: &mut Worker, Task { exercise, work, .. }: &Task) -> Result<Marked> {
        let job = |submission: Submission| Job {
            detail: Detail::Pictures,
            sanitize: self.settings.sanitize,
            effort: crate::explain::Effort::Quick,
            suspects: self.settings.suspects,
            ..Job::new(exercise, submission, self.seed)
        };
        let marked = match work {
            Work::Shaders(submission) => worker.mark(&job(submission.clone())),
            // A student cannot know the seed, so their screenshots show the views as written.
            Work::Images(images) => worker.mark_images(exercise, images.clone(), None, 0, true),
        };
        marked.or_else(|error| {
            // If the starter cannot be graded either, the fault is the course's or the machine's.
            let starter = worker.mark(&job(exercise.starter()?));
            starter.with_context(|| format!("cannot grade {}", exercise.name))?;
            let finding = Finding::new(Kind::Compile, format!("grading this failed: {error:#}"));
            let failure = Failure::new(Outcome::Crash, finding);
            let mut verdict = unmarked(exercise, failure, &worker.renderer()?, self.seed);
            verdict.review = true;
            Ok(verdict.into())
        })
    }

    fn keep(&self, task: &Task, marked: Marked, start: Instant) -> Result<()> {
        let (taken, limit) = (start.elapsed(), self.settings.worker.timeout);
        self.cache
            .put(&task.key, &task.work, marked, Timing { taken, limit })?;
        self.progress.inc(1);
        Ok(())
    }
}
