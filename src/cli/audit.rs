//! `audit`: runs an author's proofs, and prints the margins.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::selection::parse_name;
use super::{Session, Status};
use crate::author::{Audit, Margin, audit};
use crate::course::Course;
use crate::verdict::{count, printable};
use crate::worker::{Options, Worker};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The exercises [default: all]
    #[arg(value_name = "NAME", value_parser = parse_name)]
    names: Vec<String>,
    /// How many seeds to try, from 0 up
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u64).range(1..))]
    seeds: u64,
    /// In place of the usual proofs, list the small edits of the solution that still pass
    #[arg(long, conflicts_with = "seeds")]
    mutate: bool,
    /// Grade the answers with this pack of the course, at its seed, to prove it on this driver
    #[arg(long, value_name = "DIR", conflicts_with_all = ["seeds", "mutate"])]
    pack: Option<PathBuf>,
    /// Print an array of {exercise, threshold, worst_right, least_wrong, faults}
    #[arg(long)]
    json: bool,
}

pub(super) fn run(session: &Session, arguments: Arguments) -> Result<Status> {
    let course = &session.course;
    ensure!(
        !course.is_pack(),
        "a pack has no solutions to audit; audit the course that it was made from"
    );
    let pack = arguments
        .pack
        .as_deref()
        .map(|pack| Course::open(Some(pack)))
        .transpose()?;
    let seeds = match &pack {
        Some(pack) => vec![
            pack.manifest
                .pack_seed
                .context("--pack names a course that is not a pack")?,
        ],
        None => (0..arguments.seeds).collect(),
    };
    let grading = pack.as_ref().unwrap_or(course);
    let names = match &arguments.names[..] {
        [] => grading.names(),
        names => names.iter().map(String::as_str).collect(),
    };
    let exercises: Vec<_> = names
        .iter()
        .map(|name| course.exercise(name))
        .collect::<Result<_>>()?;
    let mut worker = Worker::new(Options {
        course: grading.given.clone(),
        ..Options::default()
    });
    if arguments.mutate {
        return super::mutate::run(&mut worker, &exercises, arguments.json);
    }
    eprintln!(
        "{} on {}",
        count(seeds.len(), "seed"),
        printable(&worker.renderer()?)
    );
    if !arguments.json {
        say!(
            "{:24} {:10} {:38} least wrong answer",
            "exercise",
            "threshold",
            "worst right answer"
        );
    }
    let mut audits = Vec::new();
    for exercise in &exercises {
        let result = audit(
            &mut worker,
            exercise,
            &grading.exercise(&exercise.name)?,
            &seeds,
            &session.shots().join("audit"),
        )?;
        if !arguments.json {
            print(&result);
        }
        audits.push(result);
    }
    let failed = audits
        .iter()
        .filter(|audit| !audit.faults.is_empty())
        .count();
    if arguments.json {
        say!("{}", serde_json::to_string_pretty(&audits)?);
    } else {
        say!(
            "Scores are in multiples of the threshold. {} of {} passed.",
            audits.len() - failed,
            count(audits.len(), "exercise")
        );
    }
    Ok(Status::passed_if(failed == 0))
}

fn print(audit: &Audit) {
    let cell = |margin: &Option<Margin>| match margin {
        Some(margin) => format!("{:.2} ({})", margin.score / audit.threshold, margin.answer),
        None => "none".to_owned(),
    };
    say!(
        "{:24} {:<10} {:38} {}",
        audit.exercise,
        audit.threshold,
        cell(&audit.worst_right),
        cell(&audit.least_wrong)
    );
    for fault in &audit.faults {
        say!("  FAULT {}", printable(fault));
    }
}
