//! What a student has passed, and how many hints they have seen.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::{FORMAT, STATE, Workspace};
use crate::files;
use crate::verdict::Verdict;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Progress {
    format: u32,
    exercises: BTreeMap<String, Standing>,
}

/// As of the last check.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Standing {
    pub passed: bool,
    pub points: f64,
    pub hints_seen: usize,
}

impl Progress {
    pub fn of(&self, exercise: &str) -> Standing {
        self.exercises.get(exercise).copied().unwrap_or_default()
    }
}

impl Workspace {
    pub fn progress(&self) -> Result<Progress> {
        let path = self.progress_path();
        if !path.exists() {
            return Ok(Progress::default());
        }
        let read = || anyhow::Ok(serde_json::from_slice::<Progress>(&std::fs::read(&path)?)?);
        let progress = read().with_context(|| {
            format!(
                "cannot read {}; delete it to start the record afresh",
                path.display()
            )
        })?;
        ensure!(
            progress.format <= FORMAT,
            "{} needs a later shadergym",
            path.display()
        );
        Ok(progress)
    }

    pub fn record(&self, verdict: &Verdict) -> Result<()> {
        self.update(&verdict.exercise, |standing| {
            (standing.passed, standing.points) = (verdict.passed(), verdict.points)
        })
    }

    pub fn update(&self, exercise: &str, change: impl FnOnce(&mut Standing)) -> Result<()> {
        let mut progress = Progress {
            format: FORMAT,
            ..self.progress()?
        };
        change(progress.exercises.entry(exercise.to_owned()).or_default());
        // The window and the terminal may both be open, and neither must see half a file.
        files::replace(
            &self.progress_path(),
            &serde_json::to_vec_pretty(&progress)?,
        )
    }

    fn progress_path(&self) -> PathBuf {
        self.root.join(STATE).join("progress.json")
    }
}
