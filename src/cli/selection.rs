//! The arguments that several commands share: which shaders to run, changes to a view, and the
//! forms of names, times and sizes.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::Args;

use super::Session;
use crate::course::{Exercise, PLAYGROUND, Setting, Setup};
use crate::shader::Submission;
use crate::verdict::limits::IMAGE_SIDE;
use crate::verdict::printable;
use crate::worker::Worker;
use crate::workspace::{Sources, is_channel, read_files};

#[derive(Args, Clone, Default)]
pub(super) struct Shaders {
    /// The exercise. `run`, `shot` and `probe` also take a lone shader, a Shadertoy export or a project's folder here
    #[arg(value_parser = parse_name)]
    pub name: Option<String>,
    /// Shaders that replace stages of the student's pass [default: the workspace's]
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Use the model solution
    #[arg(long, conflicts_with_all = ["files", "starter", "variant"])]
    pub solution: bool,
    /// Use the starter
    #[arg(long, conflicts_with_all = ["files", "variant"])]
    pub starter: bool,
    /// Use the solution with this variant's edits
    #[arg(long, conflicts_with = "files", value_name = "NAME")]
    pub variant: Option<String>,
}

impl Shaders {
    /// The exercise that is named, or none. A file in the name's place runs in the playground.
    pub fn exercise(&mut self, session: &Session) -> Result<Option<Arc<Exercise>>> {
        let Some(name) = &self.name else {
            return Ok(None);
        };
        if session.course.names().contains(&name.as_str())
            || !(Path::new(name).exists() || name.contains('.'))
        {
            return session.course.exercise(name).map(Some);
        }
        self.files.insert(0, name.into());
        session.course.exercise(PLAYGROUND).map(Some)
    }

    /// Whether the shaders are the workspace's own.
    pub fn are_the_workspaces(&self, session: &Session) -> bool {
        session.workspace.is_some() && self.are_unnamed()
    }

    /// Whether the command line leaves the choice of shaders open.
    pub fn are_unnamed(&self) -> bool {
        self.files.is_empty() && !self.solution && !self.starter && self.variant.is_none()
    }

    /// What was asked for, else the workspace's work. Never the solution unasked.
    pub fn work(&self, session: &Session, exercise: &Exercise) -> Result<Option<Submission>> {
        let submission = match (&self.variant, &session.workspace) {
            _ if !self.files.is_empty() => read_files(exercise, &self.files),
            _ if self.solution => exercise.solution(),
            _ if self.starter => exercise.starter(),
            (Some(name), _) => exercise.variant(&[exercise.variant_index(name)?]),
            (None, Some(workspace)) => workspace.submission(exercise),
            (None, None) => return Ok(None),
        };
        submission.map(Some)
    }

    /// The work, else the solution, else a pack's starter.
    pub fn work_or_solution(&self, session: &Session, exercise: &Exercise) -> Result<Submission> {
        match self.work(session, exercise)? {
            Some(work) => Ok(work),
            None if exercise.pack_seed.is_some() || exercise.is_playground() => exercise.starter(),
            None => exercise.solution(),
        }
    }

    /// The same with the exercise that runs it, which for a project is the playground with its passes.
    pub fn load(
        &self,
        session: &Session,
        worker: &mut Worker,
        exercise: &Arc<Exercise>,
        changes: &Changes,
    ) -> Result<(Arc<Exercise>, Submission)> {
        if !self.are_a_project(exercise) {
            return Ok((exercise.clone(), self.work_or_solution(session, exercise)?));
        }
        let Sources {
            work,
            wiring,
            notes,
        } = Sources::read(exercise, &self.files, &changes.channels())?;
        for note in notes {
            eprintln!("note: {}", printable(&note));
        }
        let wired = wiring
            .map(|wiring| worker.playground(&wiring, &work))
            .transpose()?;
        Ok((wired.unwrap_or(exercise.clone()), work))
    }

    pub fn are_a_project(&self, exercise: &Exercise) -> bool {
        exercise.is_playground() && !self.files.is_empty()
    }

    /// What their pictures' folder is called.
    pub fn folder_name(&self, exercise: &Exercise) -> PathBuf {
        let first = self.files.first().filter(|_| exercise.is_playground());
        let stem = first.and_then(|path| Some(path.canonicalize().ok()?.file_stem()?.into()));
        stem.unwrap_or(exercise.name.clone().into())
    }
}

#[derive(Args, Clone, Default)]
pub(super) struct Changes {
    /// Draw this OBJ, glTF or GLB model, fitted to the view
    #[arg(long, value_name = "FILE")]
    pub mesh: Option<PathBuf>,
    /// Set a uniform to a number, numbers with commas between, or an image's path
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_setting)]
    pub set: Vec<(String, Setting)>,
    /// Set the time, in seconds
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    pub time: Option<f32>,
}

impl Changes {
    /// In a project, these settings are part of the wiring.
    pub fn channels(&self) -> Vec<(String, Setting)> {
        self.set
            .iter()
            .filter(|(name, _)| is_channel(name))
            .cloned()
            .collect()
    }

    pub fn apply(&self, exercise: &Exercise, mut setup: Setup) -> Result<Setup> {
        for (name, setting) in self
            .set
            .iter()
            .filter(|(name, _)| exercise.wiring.is_none() || !is_channel(name))
        {
            exercise.check_setting(name, setting)?;
            setup.set.insert(name.clone(), setting.clone());
        }
        if self.mesh.is_some() && exercise.objects.is_empty() {
            bail!(
                "{} draws no model, so --mesh has nothing to replace",
                exercise.name
            );
        }
        setup.mesh = self.mesh.clone();
        setup.time = self.time.unwrap_or(setup.time);
        ensure!(setup.time.is_finite(), "--time must be a finite number");
        exercise.check_time(setup.time)?;
        Ok(setup)
    }
}

/// A shell completes an exercise's folder with a slash.
pub(super) fn parse_name(text: &str) -> Result<String> {
    Ok(text.trim_end_matches(['/', '\\']).to_owned())
}

pub(super) fn parse_seconds(text: &str) -> Result<Duration> {
    let seconds = Duration::try_from_secs_f64(text.parse()?).ok();
    seconds
        .filter(|s| !s.is_zero())
        .context("expected a number of seconds over 0")
}

fn parse_setting(text: &str) -> Result<(String, Setting)> {
    let (name, value) = text.split_once('=').ok_or(anyhow!("expected NAME=VALUE"))?;
    let list = value
        .trim_matches(['(', ')', '[', ']', ' '])
        .split([',', ' '])
        .filter(|n| !n.is_empty());
    let setting = match list.map(str::parse).collect::<Result<Vec<f32>, _>>() {
        Ok(numbers) if numbers.iter().all(|number| number.is_finite()) => Setting::List(numbers),
        Ok(_) => bail!("the numbers must be finite"),
        Err(_) if Path::new(value).is_file() => {
            Setting::Path(std::path::absolute(value)?.display().to_string())
        }
        Err(_) => Setting::Path(value.to_owned()),
    };
    Ok((name.trim().to_owned(), setting))
}

pub(super) fn parse_size(text: &str) -> Result<[u32; 2]> {
    let sides = text
        .split_once(['x', 'X'])
        .and_then(|(w, h)| Some([w.parse::<u64>().ok()?, h.parse().ok()?]));
    let sides = sides.ok_or(anyhow!("expected WIDTHxHEIGHT, such as 800x600"))?;
    ensure!(
        sides
            .iter()
            .all(|side| (1..=IMAGE_SIDE.into()).contains(side)),
        "a side must be from 1 to the limit of {IMAGE_SIDE}"
    );
    Ok(sides.map(|side| side as u32))
}
