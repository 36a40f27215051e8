//! `init`, `hint` and `reset`: the commands that look after a student's workspace.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::selection::{Shaders, parse_name};
use super::{Session, Status};
use crate::course::Exercise;
use crate::verdict::{count, printable};
use crate::worker::Job;
use crate::workspace::{Hint, Workspace};

#[derive(clap::Args)]
pub(super) struct HintArguments {
    /// The exercise [default: the one whose workspace folder this is]
    #[arg(value_parser = parse_name)]
    name: Option<String>,
    /// Show every hint, the last of which gives the formula
    #[arg(long)]
    all: bool,
}

pub(super) fn init(course: Option<PathBuf>, dir: &Path) -> Result<Status> {
    let own = Workspace::at(dir)?.and_then(|workspace| workspace.course);
    let session = Session::open(course.or(own))?;
    let (written, kept) = Workspace::init(dir, &session.course)?;
    let kept = if kept > 0 {
        format!(", and kept the {kept} that were there")
    } else {
        String::new()
    };
    say!(
        "Wrote {} to `{}`{kept}.",
        count(written, "file"),
        dir.display()
    );
    if let Some(first) = session.course.names().first() {
        say!(
            "In that folder, read {first}/README.md, and run `shadergym run {first}` or `shadergym watch`."
        );
    }
    Ok(Status::Done)
}

/// The hint for the first step that is not right, and one more general hint each time. Outside a workspace nothing can remember, so it is always the first.
pub(super) fn hint(
    session: &Session,
    HintArguments { name, all }: HintArguments,
) -> Result<Status> {
    let exercise = match name {
        Some(name) => session.course.exercise(&name)?,
        None => (session.exercise_here()?).context("name the exercise: shadergym hint NAME")?,
    };
    let total = exercise.hints.len();
    let seen = session.progress()?.of(&exercise.name).hints_seen;
    let shown = if all { total } else { total.min(seen + 1) };
    if let Some(workspace) = &session.workspace {
        workspace.update(&exercise.name, |standing| standing.hints_seen = shown)?;
    }
    if let Some(hint) = hint_of_step(session, &exercise) {
        let (step, text) = (hint.heading(&exercise), hint.text(&exercise));
        say!("{}: {}", printable(&step), printable(text));
    }
    for (number, hint) in (1..).zip(&exercise.hints[..shown]) {
        say!("Hint {number} of {total}: {}", printable(hint));
    }
    if total == 0 {
        say!("{} has no hints.", exercise.name);
    } else if shown < total && session.workspace.is_some() {
        eprintln!("Run this again for the next hint.");
    } else if shown < total {
        eprintln!("--all shows the rest. To get them one at a time, run this in your workspace.");
    }
    Ok(Status::Done)
}

/// None where the workspace's work cannot be marked. The general hints need neither it nor a driver.
fn hint_of_step(session: &Session, exercise: &Arc<Exercise>) -> Option<Hint> {
    session.workspace.as_ref()?;
    let work = Shaders::default().work(session, exercise).ok()??;
    let job = Job::new(exercise, work, session.seed(None));
    Hint::of_step(exercise, &session.worker().mark(&job).ok()?.verdict)
}

pub(super) fn reset(session: &Session, name: &str) -> Result<Status> {
    let exercise = session.course.exercise(name)?;
    match session.needed_workspace()?.reset(&exercise)? {
        Some(backup) => say!(
            "Reset {}. Your work is kept in {}.",
            exercise.name,
            backup.display()
        ),
        None => say!("Reset {}. There was no work to keep.", exercise.name),
    }
    Ok(Status::Done)
}
