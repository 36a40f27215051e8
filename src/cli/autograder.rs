//! `autograder`: packs the program and a course up for Gradescope.

use std::path::PathBuf;

use anyhow::Result;

use super::report::one_line;
use super::selection::parse_name;
use super::{Session, Status};
use crate::classroom::Autograder;
use crate::verdict::count;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The zip to upload to Gradescope
    #[arg(long, value_name = "ZIP")]
    out: PathBuf,
    /// An exercise of the assignment [default: the whole course]
    #[arg(long = "exercise", value_name = "NAME", value_parser = parse_name)]
    exercises: Vec<String>,
    /// One seed for everybody [default: a new one for each submission]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Tell students the lines at fault; the marks are the same without
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_value_t = true, default_missing_value = "true", action = clap::ArgAction::Set)]
    suspects: bool,
    /// A shadergym built for Linux on x86-64 [default: this one]
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
}

pub(super) fn run(session: &Session, arguments: Arguments) -> Result<Status> {
    let Arguments {
        out,
        mut exercises,
        seed,
        suspects,
        binary,
    } = arguments;
    if exercises.is_empty() {
        exercises.extend(session.course.names().into_iter().map(str::to_owned));
    }
    let mut points = 0.0;
    for name in &exercises {
        points += session.course.exercise(name)?.max_points();
    }
    let size = count(exercises.len(), "exercise");
    Autograder {
        exercises,
        seed,
        suspects,
        binary,
    }
    .write(&session.course, &out)?;
    say!(
        "Wrote {}: {size}, {points} points.",
        one_line(&out.display().to_string())
    );
    say!(
        "It holds the solutions. Upload it under Configure Autograder, and give it to no student."
    );
    Ok(Status::Done)
}
