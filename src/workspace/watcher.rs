//! Follows a student's files, and reports their content each time it changes.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use notify::{RecursiveMode, Watcher as _};

use super::{Sources, folder_of};
use crate::course::{Exercise, Setting};

/// One save is several events, which follow each other faster than this.
const SETTLE: Duration = Duration::from_millis(8);
/// How long a file may be missing or empty, as it is in the middle of a save, before that counts.
const GRACE: Duration = Duration::from_millis(250);
/// NFS and WSL mounts send no events, so the files are also read this often.
const POLL: Duration = Duration::from_secs(1);

/// Stops watching when it is dropped.
pub struct Watcher(Sender<Signal>);

/// The files with what they include, or why they cannot be read.
type Content = Result<Sources, String>;

enum Signal {
    Touched(Vec<PathBuf>),
    Stop,
}

impl Watcher {
    /// `report` gets the content at once, and after each change, on another thread.
    pub fn start(
        exercise: Arc<Exercise>,
        paths: Vec<PathBuf>,
        channels: Vec<(String, Setting)>,
        report: impl Fn(Content) + Send + 'static,
    ) -> Watcher {
        let (sender, signals) = channel();
        let touched = sender.clone();
        std::thread::spawn(move || {
            let read = || {
                Sources::read(&exercise, &paths, &channels).map_err(|error| format!("{error:#}"))
            };
            follow(read, &paths, touched, &signals, report)
        });
        Watcher(sender)
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        _ = self.0.send(Signal::Stop);
    }
}

fn follow(
    read: impl Fn() -> Content,
    paths: &[PathBuf],
    touched: Sender<Signal>,
    signals: &Receiver<Signal>,
    report: impl Fn(Content),
) -> Option<()> {
    let mut events = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        // Reading a file is an event too, and would set off the next read.
        if let Some(event) = event.ok().filter(|event| !event.kind.is_access()) {
            _ = touched.send(Signal::Touched(event.paths));
        }
    });
    let (mut last, mut watched) = (None, BTreeSet::new());
    let mut incomplete_since = None;
    loop {
        let content = read();
        let files = named_files(paths, &content);
        // Editors save by renaming, which only the folder sees.
        let mut newly_watched = false;
        for folder in files.iter().filter_map(|file| file.parent()) {
            if let Ok(events) = &mut events
                && !watched.contains(folder)
                && events.watch(folder, RecursiveMode::NonRecursive).is_ok()
            {
                newly_watched = watched.insert(folder.to_owned());
            }
        }
        let changed = last.as_ref() != Some(&content);
        let mid_save = changed && last.is_some() && looks_incomplete(&content);
        incomplete_since = mid_save.then(|| incomplete_since.unwrap_or_else(Instant::now));
        if incomplete_since.is_some_and(|since| since.elapsed() < GRACE) {
            wait(signals, &files, GRACE)?;
            continue;
        }
        if changed {
            report(last.insert(content).clone());
        }
        // A save between the read and a new watch has sent no event.
        if !newly_watched && wait(signals, &files, POLL)? {
            std::thread::sleep(SETTLE);
        }
    }
}

/// Whether one of `files` was touched in time. None once the watcher is dropped.
fn wait(signals: &Receiver<Signal>, files: &[PathBuf], limit: Duration) -> Option<bool> {
    let end = Instant::now() + limit;
    let is_ours = |path: &PathBuf| files.iter().any(|f| f.file_name() == path.file_name());
    loop {
        match signals.recv_timeout(end.saturating_duration_since(Instant::now())) {
            Ok(Signal::Touched(paths)) if paths.iter().any(is_ours) => return Some(true),
            Ok(Signal::Touched(_)) if Instant::now() < end => {}
            Ok(Signal::Touched(_)) | Err(RecvTimeoutError::Timeout) => return Some(false),
            Ok(Signal::Stop) | Err(RecvTimeoutError::Disconnected) => return None,
        }
    }
}

/// The stages, and every place where a file that they include may be, or may yet appear.
fn named_files(paths: &[PathBuf], content: &Content) -> Vec<PathBuf> {
    let stages: Vec<_> = paths.iter().flat_map(std::path::absolute).collect();
    let files = content.iter().flat_map(|sources| sources.work.files());
    let names = files.flat_map(|file| file.included().into_iter().chain([file.name.clone()]));
    let places = |name: String| stages.iter().map(move |path| folder_of(path).join(&name));
    names.flat_map(places).chain(stages.clone()).collect()
}

fn looks_incomplete(content: &Content) -> bool {
    (content.as_ref().ok())
        .is_none_or(|sources| sources.work.files().any(|file| file.bytes.is_empty()))
}
