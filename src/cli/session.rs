//! The course and the workspace that a command works in.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use crate::course::{Course, Exercise};
use crate::worker::{self, Worker};
use crate::workspace::{Progress, Workspace};

pub(super) const SHOTS_FOLDER: &str = "shots";

pub(super) struct Session {
    pub course: Course,
    pub workspace: Option<Workspace>,
}

impl Session {
    pub fn open(course: Option<PathBuf>) -> Result<Session> {
        let workspace = std::env::current_dir().map_or(Ok(None), |here| Workspace::find(&here))?;
        let given = course.or_else(|| workspace.as_ref()?.course.clone());
        Ok(Session {
            course: Course::open(given.as_deref())?,
            workspace,
        })
    }

    /// For the commands that cannot do without one.
    pub fn needed_workspace(&self) -> Result<&Workspace> {
        (self.workspace.as_ref()).with_context(no_workspace)
    }

    /// The exercise whose workspace folder is the current one.
    pub fn exercise_here(&self) -> Result<Option<Arc<Exercise>>> {
        self.exercise_at(Path::new("."))
    }

    /// The exercise whose workspace folder is, or holds, `path`.
    pub fn exercise_at(&self, path: &Path) -> Result<Option<Arc<Exercise>>> {
        // Links are not followed, since an exercise's folder may be one.
        let mut folded = PathBuf::new();
        for part in &std::path::absolute(path).unwrap_or_default() {
            if part == ".." {
                folded.pop();
            } else {
                folded.push(part);
            }
        }
        let path = folded;
        let name = (self.workspace.as_ref()).and_then(|workspace| workspace.exercise_at(&path));
        let name = name.filter(|name| self.course.names().contains(name));
        name.map(|name| self.course.exercise(name)).transpose()
    }

    /// The exercise whose folder this is, else the first that does not pass yet.
    pub fn where_work_stopped(&self) -> Result<Arc<Exercise>> {
        if let Some(exercise) = self.exercise_here()? {
            return Ok(exercise);
        }
        let (names, progress) = (self.course.names(), self.progress()?);
        let open = names.iter().find(|name| !progress.of(name).passed);
        let name = open.or(names.first());
        (self.course).exercise(name.context("the course has no exercises")?)
    }

    /// Empty outside a workspace.
    pub fn progress(&self) -> Result<Progress> {
        (self.workspace.as_ref()).map_or(Ok(Progress::default()), Workspace::progress)
    }

    /// Where pictures go that nobody named a place for.
    pub fn shots(&self) -> PathBuf {
        let root = self.workspace.as_ref().map(|workspace| &*workspace.root);
        root.unwrap_or(Path::new("")).join(SHOTS_FOLDER)
    }

    pub fn worker_options(&self) -> worker::Options {
        worker::Options {
            course: self.course.given.clone(),
            ..Default::default()
        }
    }

    pub fn worker(&self) -> Worker {
        Worker::new(self.worker_options())
    }

    /// The seed asked for, else a pack's own, else the views as they are written.
    pub fn seed(&self, asked: Option<u64>) -> u64 {
        asked.or(self.course.manifest.pack_seed).unwrap_or(0)
    }
}

/// Says how to get into a workspace, which is often just below the current folder.
pub(super) fn no_workspace() -> String {
    let below = std::fs::read_dir(".").into_iter().flatten().flatten();
    let found = below
        .map(|entry| entry.file_name())
        .filter(|name| Workspace::is_at(name.as_ref()));
    let remedy = match found.min() {
        Some(name) => format!("there is one in `{}`, so `cd` there", name.display()),
        None => "`shadergym init DIR` makes one".to_owned(),
    };
    format!("this folder is not in a workspace; {remedy}")
}
