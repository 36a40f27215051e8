//! `pack`: writes a course that students can be given.

use std::path::PathBuf;

use anyhow::Result;

use super::selection::parse_name;
use super::{Session, Status};
use crate::author::{pack, reveals};
use crate::verdict::{count, listed, printable};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The exercises [default: all]
    #[arg(value_name = "NAME", value_parser = parse_name)]
    names: Vec<String>,
    /// The folder to write: new, empty, or an earlier pack
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The public seed of the reference frames; grade with another
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u64).range(..=i64::MAX as u64))]
    seed: u64,
}

pub(super) fn run(session: &Session, arguments: Arguments) -> Result<Status> {
    let course = &session.course;
    let mut exercises = course.exercises()?;
    for name in &arguments.names {
        course.exercise(name)?;
    }
    exercises
        .retain(|exercise| arguments.names.is_empty() || arguments.names.contains(&exercise.name));
    let progress = |name: &str| eprintln!("packing {name}");
    let others = pack(
        &mut session.worker(),
        course,
        &exercises,
        arguments.seed,
        &arguments.out,
        &progress,
    )?;
    if !others.is_empty() {
        let names = listed(&others);
        let out = arguments.out.display();
        eprintln!(
            "warning: {out} also holds {}: no part of the pack, but students will get whatever is there",
            printable(&names)
        );
    }
    for warning in reveals(course, &exercises)? {
        eprintln!("warning: {}", printable(&warning));
    }
    say!(
        "Packed {} into {}.",
        count(exercises.len(), "exercise"),
        arguments.out.display()
    );
    Ok(Status::Done)
}
