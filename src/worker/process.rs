//! The parent's side of one child process: its deadline, and what its death means.

use std::fs::File;
use std::io::{BufReader, Read, Seek};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use serde_bytes::ByteBuf;

use super::protocol::{self, OUT_OF_MEMORY, Reply, Request, Subject};
use super::{ARGUMENT, Options};
use crate::grade::Phase;
use crate::verdict::limits::WORKER_BYTES;
use crate::verdict::{Failure, Finding, Kind, Outcome, WorkResult};

/// For the course's own shaders and files.
const COURSE_DEADLINE: Duration = Duration::from_secs(900);
/// Compilers keep the memory that one huge shader made them take, so such a worker is replaced.
const RETIRE_BYTES: u64 = 400 << 20;

pub(super) struct Process {
    /// None until the child has a context.
    renderer: Option<String>,
    child: Arc<Mutex<Child>>,
    requests: ChildStdin,
    replies: Receiver<Reply>,
    /// The child's standard error, where a temporary file can be had.
    log: Option<File>,
    is_reusable: bool,
}

/// Ends a worker's process from another thread. The request that it was answering fails.
#[derive(Clone, Default)]
pub(super) struct Stopper(Arc<Mutex<Weak<Mutex<Child>>>>);

impl Stopper {
    pub fn stop(&self) {
        if let Some(child) = lock(&self.0).upgrade() {
            _ = lock(&child).kill();
        }
    }
}

impl Process {
    /// Returns at once, while the child makes its context.
    pub fn start(options: &Options, stopper: &Stopper) -> Result<Process> {
        let log = tempfile::tempfile().ok();
        let stderr = log.as_ref().and_then(|log| log.try_clone().ok());
        let mut command = Command::new(own_path()?);
        command
            .arg(ARGUMENT)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        command.stderr(stderr.map_or_else(Stdio::null, Stdio::from));
        command.envs(
            options
                .threads
                .map(|threads| ("LP_NUM_THREADS", threads.to_string())),
        );
        command.envs(options.unoptimized.then_some(("GALLIVM_PERF", "nopt")));
        let mut child = command.spawn().context("cannot start a worker process")?;
        let (requests, stdout) = child
            .stdin
            .take()
            .zip(child.stdout.take())
            .context("the worker has no pipes")?;
        let child = Arc::new(Mutex::new(child));
        *lock(&stopper.0) = Arc::downgrade(&child);
        let (sender, replies) = channel();
        std::thread::spawn(move || {
            let mut stdout = BufReader::new(stdout);
            std::iter::from_fn(|| protocol::receive(&mut stdout))
                .try_for_each(|reply| sender.send(reply))
        });
        let mut process = Process {
            renderer: None,
            child,
            requests,
            replies,
            log,
            is_reusable: true,
        };
        _ = protocol::send(&mut process.requests, options);
        Ok(process)
    }

    /// Waits for the child's context.
    pub fn renderer(&mut self) -> Result<&str> {
        let renderer = match self.renderer.take() {
            Some(renderer) => renderer,
            None => protocol::decode(&self.wait(None)?)?,
        };
        Ok(self.renderer.insert(renderer))
    }

    pub fn ask(
        &mut self,
        exercise: Subject,
        request: Request,
        timeout: Option<Duration>,
    ) -> WorkResult<ByteBuf> {
        // If the child is gone, waiting says why.
        _ = protocol::send(&mut self.requests, &(exercise, request));
        self.wait(timeout)
    }

    pub fn is_reusable(&self) -> bool {
        self.is_reusable
    }

    fn wait(&mut self, timeout: Option<Duration>) -> WorkResult<ByteBuf> {
        let mut students_time = None;
        self.is_reusable = false;
        loop {
            match (
                self.replies
                    .recv_timeout(students_time.unwrap_or(COURSE_DEADLINE)),
                students_time,
            ) {
                (Ok(Reply::Phase(Phase::Course)), _) => students_time = None,
                (Ok(Reply::Phase(Phase::Student { deadline })), _) => {
                    students_time = timeout.or(Some(deadline))
                }
                (
                    Ok(Reply::Done {
                        result,
                        resident_bytes,
                    }),
                    _,
                ) => {
                    self.is_reusable = resident_bytes < RETIRE_BYTES;
                    return Ok(result?);
                }
                (Ok(Reply::Error(message)), _) => return Err(anyhow!(message).into()),
                (Err(RecvTimeoutError::Timeout), Some(limit)) => {
                    let message = format!(
                        "compiling and drawing took over the limit of {:.3} s",
                        limit.as_secs_f64()
                    );
                    let message = message.replace(".000", "");
                    let help =
                        "look for very long loops, large arrays, and macros or calls that multiply";
                    return Err(Failure::new(
                        Outcome::Timeout,
                        Finding::new(Kind::Compile, message).with_help(help),
                    )
                    .into());
                }
                (Err(RecvTimeoutError::Timeout), None) => {
                    return Err(anyhow!("the worker does not answer").into());
                }
                (Err(RecvTimeoutError::Disconnected), Some(_)) => {
                    return Err(Failure::new(
                        Outcome::Crash,
                        Finding::new(Kind::Compile, self.cause_of_death()),
                    )
                    .into());
                }
                (Err(RecvTimeoutError::Disconnected), None) => {
                    return Err(anyhow!("the worker stopped: {}", self.cause_of_death()).into());
                }
            }
        }
    }

    fn cause_of_death(&mut self) -> String {
        let status = lock(&self.child).wait();
        if status
            .as_ref()
            .is_ok_and(|status| status.code() == Some(OUT_OF_MEMORY))
        {
            return format!(
                "compiling took more memory than the limit of {} MiB",
                WORKER_BYTES >> 20
            );
        }
        let mut log = Vec::new();
        if let Some(file) = &mut self.log {
            _ = file.rewind().and_then(|()| file.read_to_end(&mut log));
        }
        let log = String::from_utf8_lossy(&log);
        let last = log
            .lines()
            .rfind(|line| !line.is_empty() && !line.starts_with("note:"));
        let status = status.map_or_else(|error| error.to_string(), |status| status.to_string());
        format!(
            "the compiler or the driver crashed ({status}) {}",
            last.unwrap_or_default()
        )
        .trim()
        .to_owned()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let mut child = lock(&self.child);
        _ = child.kill();
        _ = child.wait();
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// On Linux this stays the running binary even after an upgrade has replaced its file.
pub fn own_path() -> Result<std::path::PathBuf> {
    let link = std::path::PathBuf::from("/proc/self/exe");
    let path = std::env::current_exe().context("cannot find the program's own file")?;
    Ok(if path.exists() || !link.exists() {
        path
    } else {
        link
    })
}
