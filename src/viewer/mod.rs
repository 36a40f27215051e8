//! The window: the course, the lesson, the student's picture beside the reference, and the verdict.
//!
//! The main thread only lays out and paints the interface. Workers try and mark shaders, each
//! behind a thread, and the [`render_thread`] draws them on a thread of its own. All of those answer
//! with an [`Event`](events::Event), so nothing that a shader does can hold up a key or a click.

mod camera_motion;
mod debugging;
mod editor;
mod event_loop;
mod events;
#[cfg(target_os = "linux")]
mod focus;
mod keys;
mod open_exercise;
mod playground_input;
mod probe;
mod render_thread;
mod report;
mod tasks;
mod ui;
mod view_settings;
mod workbench;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use crate::course::{Course, Exercise, Setting};
use crate::shader::Submission;
use crate::worker;
use crate::workspace::Workspace;
pub use event_loop::run;

/// What the window opens with.
pub struct Launch<'a> {
    pub course: &'a Course,
    pub workspace: Option<&'a Workspace>,
    pub worker: worker::Options,
    /// The shaders to show for an exercise.
    pub work: &'a dyn Fn(&Exercise) -> Result<Work>,
    pub first: Arc<Exercise>,
    /// These three change the views of the first exercise.
    pub set: BTreeMap<String, Setting>,
    pub mesh: Option<PathBuf>,
    pub time: Option<f32>,
    /// What the command line says that a project's channels read.
    pub channels: Vec<(String, Setting)>,
    /// That of the playground's screenshots.
    pub folder_name: PathBuf,
    /// The folder for screenshots.
    pub shots: PathBuf,
    /// A file that describes each frame, for tests and benchmarks.
    pub report: Option<PathBuf>,
}

pub enum Work {
    /// The workspace's files, whose verdicts count as progress.
    Own(Vec<PathBuf>),
    Files(Vec<PathBuf>),
    /// One of the course's answers. The label reads like "the solution".
    Given {
        submission: Submission,
        label: String,
    },
}

impl Work {
    fn paths(&self) -> &[PathBuf] {
        match self {
            Work::Own(paths) | Work::Files(paths) => paths,
            Work::Given { .. } => &[],
        }
    }
}
