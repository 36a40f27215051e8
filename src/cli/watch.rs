//! `watch`: checks the work at each save, and moves on when an exercise passes.

use std::io::IsTerminal;
use std::sync::Arc;
use std::sync::mpsc::channel;

use anyhow::{Context, Result};

use super::check::check_work;
use super::{Session, Status};
use crate::course::Exercise;
use crate::verdict::printable;
use crate::worker::Worker;
use crate::workspace::{Watcher, Workspace};

const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J";

pub(super) fn run(session: &Session, name: Option<String>) -> Result<Status> {
    let workspace = session.needed_workspace()?;
    let first = match name {
        Some(name) => session.course.exercise(&name)?,
        None => session.where_work_stopped()?,
    };
    let mut names = session.course.names();
    let start = names.iter().position(|name| *name == first.name);
    names.rotate_left(start.context("the playground is not graded")?);

    let mut worker = session.worker();
    for name in &names {
        if *name == first.name || !workspace.progress()?.of(name).passed {
            let exercise = session.course.exercise(name)?;
            until_it_passes(session, workspace, &mut worker, &exercise)?;
        }
    }
    say!("Every exercise passes.");
    Ok(Status::Done)
}

fn until_it_passes(
    session: &Session,
    workspace: &Workspace,
    worker: &mut Worker,
    exercise: &Arc<Exercise>,
) -> Result<()> {
    let (name, paths) = (&exercise.name, workspace.paths(exercise));
    let shown = paths.iter().map(|path| {
        let short = path.strip_prefix(&workspace.root).unwrap_or(path);
        short.display().to_string()
    });
    let files = shown.collect::<Vec<_>>().join(" and ");
    let (sender, saves) = channel();
    let _watcher = Watcher::start(exercise.clone(), paths, Vec::new(), move |saved| {
        _ = sender.send(saved)
    });
    for (round, saved) in saves.iter().enumerate() {
        let saved = saves.try_iter().last().unwrap_or(saved);
        // The first check stays under the verdict that led to it.
        let clears = round > 0 && std::io::stdout().is_terminal();
        let clear = if clears { CLEAR_SCREEN } else { "" };
        say!("{clear}== {name}: {} ==", printable(&exercise.title));
        match saved {
            Err(why) => say!("{}", printable(&why)),
            Ok(_) if check_work(session, worker, exercise)?.passed() => break,
            Ok(_) => {}
        }
        eprintln!(
            "Waiting for you to save {files}.\nThe lesson is {name}/README.md, \
             `shadergym hint {name}` gives a hint, and Ctrl+C ends this."
        );
    }
    say!("");
    Ok(())
}
