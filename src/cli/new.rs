//! `new`: starts an exercise, and the course around it if there is none.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use super::{Session, Status};
use crate::author::{adopt, scaffold, step_tables, template};
use crate::files;
use crate::verdict::{listed, printable};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The exercise's name. It goes into --course, or else the current folder
    name: String,
    /// Start from the stages of a working solution [default: a small example]
    #[arg(long, value_name = "FILE", num_args = 1..)]
    from: Vec<PathBuf>,
}

pub(super) fn run(course: Option<PathBuf>, Arguments { name, from }: Arguments) -> Result<Status> {
    let course = course.unwrap_or(".".into());
    let draft = (!from.is_empty())
        .then(|| adopt(&name, &from))
        .transpose()?;
    let folder = scaffold(
        &course,
        &name,
        &draft
            .as_ref()
            .map_or_else(|| template(&name), |draft| draft.files.clone()),
    )?;
    if let Some(draft) = draft {
        if let Err(why) = add_steps(&course, &name, &folder) {
            eprintln!(
                "warning: no steps are written, as the solution does not draw as it should yet: {}",
                printable(&format!("{why:#}"))
            );
        }
        if !draft.unknown.is_empty() {
            say!(
                "Not recognised, and marked TODO in exercise.toml: {}.",
                printable(&listed(&draft.unknown))
            );
        }
        say!(
            "The other values are guessed from names. Check them, write the task in README.md, and empty more of starter/ if you wish."
        );
    }
    let course = match cfg!(windows) {
        true => format!("\"{}\"", course.display()),
        false => shlex::try_quote(&course.to_string_lossy())?.into_owned(),
    };
    say!(
        "Wrote {}. After each change, look at it and prove it with:",
        folder.display()
    );
    say!("  shadergym shot {name} --solution --course {course}");
    say!("  shadergym audit {name} --course {course}");
    Ok(Status::Done)
}

fn add_steps(course: &Path, name: &str, folder: &Path) -> Result<()> {
    let session = Session::open(Some(course.to_owned()))?;
    let exercise = session.course.exercise(name)?;
    let steps = session
        .worker()
        .steps(&exercise, 0)?
        .map_err(|why| anyhow!(why))?;
    let manifest = exercise.files.own().text("exercise.toml")? + &step_tables(&steps);
    files::write(&folder.join("exercise.toml"), manifest.as_bytes())
}
