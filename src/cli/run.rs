//! `run`: opens the window on an exercise.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::selection::{Changes, Shaders};
use super::session::no_workspace;
use super::{Session, Status};
use crate::course::Exercise;
use crate::scene::Model;
use crate::verdict::printable;
use crate::viewer::{self, Launch, Work};

#[derive(clap::Args, Default)]
pub(super) struct Arguments {
    #[command(flatten)]
    shaders: Shaders,
    #[command(flatten)]
    changes: Changes,
    /// Where F12 saves, as DIR/NAME/VIEW-N.png [default: shots]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// After each frame, describe what is on the screen in this JSON file
    #[arg(long, value_name = "FILE", hide = true)]
    report: Option<PathBuf>,
}

pub(super) fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(target_os = "macos", windows))
        || ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"]
            .into_iter()
            .any(is_set)
}

pub(super) fn run(session: Session, arguments: Arguments) -> Result<Status> {
    let Arguments {
        mut shaders,
        changes,
        out,
        report,
    } = arguments;
    let first = match shaders.exercise(&session)? {
        Some(exercise) => exercise,
        None => session.where_work_stopped()?,
    };
    // What the command line gets wrong is said there, before any window opens.
    let first = match shaders.are_the_workspaces(&session) {
        true => first,
        false => {
            shaders
                .load(&session, &mut session.worker(), &first, &changes)?
                .0
        }
    };
    let setup = changes.apply(&first, first.setup(0, session.seed(None)))?;
    if let Some(mesh) = &setup.mesh {
        Model::open(mesh)?;
    }
    ensure!(
        has_display(),
        "there is no display to open a window on; `shadergym watch`, `check` and `shot` need none"
    );
    if session.workspace.is_none() && shaders.files.is_empty() {
        eprintln!("note: {}", printable(&no_workspace()));
    }

    let named = first.name.clone();
    viewer::run(Launch {
        course: &session.course,
        workspace: session.workspace.as_ref(),
        worker: session.worker_options(),
        work: &|exercise| work(&session, &shaders, exercise, exercise.name == named),
        set: setup
            .set
            .into_iter()
            .filter(|(name, _)| changes.set.iter().any(|(given, _)| given == name))
            .collect(),
        channels: changes.channels(),
        folder_name: shaders.folder_name(&first),
        first,
        mesh: setup.mesh,
        time: changes.time,
        shots: out.unwrap_or_else(|| session.shots()),
        report,
    })?;
    // The drawing thread may be in the middle of a frame.
    crate::gl::exit_at_once(0)
}

/// Files and a variant are for the exercise that was named; `--solution` and `--starter` for all.
fn work(session: &Session, asked: &Shaders, exercise: &Exercise, named: bool) -> Result<Work> {
    let mut shaders = asked.clone();
    if !named {
        (shaders.files, shaders.variant) = (Vec::new(), None);
    }
    if !shaders.files.is_empty() {
        return Ok(Work::Files(shaders.files));
    }
    if let Some(workspace) = &session.workspace
        && shaders.are_the_workspaces(session)
        && !exercise.is_playground()
    {
        return Ok(Work::Own(workspace.paths(exercise)));
    }
    let submission = shaders.work_or_solution(session, exercise)?;
    let label = match &shaders.variant {
        Some(name) => format!("the variant {name}"),
        None if submission == exercise.starter()? => "the starter".to_owned(),
        None => "the solution".to_owned(),
    };
    Ok(Work::Given { submission, label })
}
