//! What the paths on a command line hold: an exercise's files, or a project for the playground.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::project::Project;
use super::read_files;
use crate::course::{Exercise, Setting, Wiring};
use crate::shader::Submission;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sources {
    pub work: Submission,
    /// Only the playground's have these.
    pub wiring: Option<Wiring>,
    pub notes: Vec<String>,
}

impl Sources {
    /// `channels` are settings such as `A.iChannel0`, which only a project takes.
    pub fn read(
        exercise: &Exercise,
        paths: &[PathBuf],
        channels: &[(String, Setting)],
    ) -> Result<Sources> {
        if !exercise.is_playground() {
            return read_files(exercise, paths).map(Sources::from);
        }
        let mut project = Project::read(paths)?;
        for (name, setting) in channels {
            project.set(name, setting)?;
        }
        Ok(Sources {
            notes: project.notes(),
            work: project.work,
            wiring: Some(project.wiring),
        })
    }
}

impl From<Submission> for Sources {
    fn from(work: Submission) -> Sources {
        Sources {
            work,
            ..Sources::default()
        }
    }
}

/// That in which the names of a path's files are looked up.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|_| !path.is_dir()).unwrap_or(path)
}
