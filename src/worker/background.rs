//! A worker behind a thread of its own, which always turns to the newest task.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use super::{Options, Worker};

/// How long a task may keep a newer one waiting. A fresh worker costs about this much, so
/// stopping sooner gains nothing.
const PATIENCE: Duration = Duration::from_millis(700);
/// A worker that was still starting has not heard the first time.
const STOP_AGAIN: Duration = Duration::from_millis(100);

pub struct BackgroundWorker(Sender<Note>);

type Task = Box<dyn FnOnce(&mut Worker) + Send>;

enum Note {
    Task(Task),
    Done,
}

impl BackgroundWorker {
    pub fn new(options: Options) -> BackgroundWorker {
        let (sender, notes) = channel();
        let done = sender.clone();
        std::thread::spawn(move || serve(&options, &notes, &done));
        BackgroundWorker(sender)
    }

    /// An earlier task that has not begun is dropped, and one that drags on loses its worker.
    pub fn run(&self, task: impl FnOnce(&mut Worker) + Send + 'static) {
        _ = self.0.send(Note::Task(Box::new(task)));
    }
}

fn serve(options: &Options, notes: &Receiver<Note>, done: &Sender<Note>) {
    let mut worker = Worker::new(options.clone());
    let mut next = None;
    while let Some(Note::Task(task)) = next.take().or_else(|| notes.recv().ok()) {
        let (stopper, mut stopped) = (worker.stopper.clone(), false);
        let mut stop_at = Instant::now() + PATIENCE;
        std::thread::scope(|scope| {
            scope.spawn(|| {
                task(&mut worker);
                _ = done.send(Note::Done);
            });
            loop {
                let note = match next {
                    Some(_) => {
                        let left = stop_at.saturating_duration_since(Instant::now());
                        notes.recv_timeout(left).ok()
                    }
                    None => notes.recv().ok(),
                };
                match note {
                    Some(Note::Done) => break,
                    Some(newer) => next = Some(newer),
                    None => {
                        stopper.stop();
                        (stopped, stop_at) = (true, Instant::now() + STOP_AGAIN);
                    }
                }
            }
        });
        if stopped {
            worker = Worker::new(options.clone());
        }
    }
}
