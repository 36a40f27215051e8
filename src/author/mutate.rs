//! Proves that an exercise's scenes show every small mistake: each edit of the solution that still
//! passes must be listed, with the reason why it is right.

use std::sync::Arc;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::course::{Exercise, parse_toml};
use crate::explain::Mutant;
use crate::grade::Detail;
use crate::worker::{Job, Worker};

const FILE: &str = "survivors.toml";

#[derive(Serialize)]
pub struct Mutation {
    pub exercise: String,
    pub mutants: usize,
    pub survivors: usize,
    /// Survivors that the exercise does not list, or lists without a reason.
    pub unexplained: Vec<Survivor>,
    /// Entries for edits that now fail or are no longer made.
    pub stale: Vec<Survivor>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Survivor {
    pub file: String,
    pub line: String,
    pub edit: String,
    #[serde(default)]
    pub reason: String,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Listing {
    #[serde(default)]
    survivor: Vec<Survivor>,
}

pub fn mutate(worker: &mut Worker, exercise: &Arc<Exercise>) -> Result<Mutation> {
    let own = exercise.files.own();
    let listing: Listing = if own.has(FILE) {
        parse_toml(&own.describe(FILE), &own.text(FILE)?)?
    } else {
        Listing::default()
    };
    let mutants = worker
        .mutants(exercise)
        .with_context(|| format!("cannot mutate the solution of {}", exercise.name))?;
    let mut survivors: Vec<Survivor> = Vec::new();
    for Mutant {
        file,
        line,
        edit,
        submission,
    } in mutants.undecided
    {
        let survivor = Survivor {
            file,
            line,
            edit,
            reason: String::new(),
        };
        let job = Job {
            detail: Detail::Outcome,
            ..Job::new(exercise, submission, 0)
        };
        if !survivors.iter().any(|other| other.is(&survivor)) && worker.mark(&job)?.verdict.passed()
        {
            survivors.push(survivor);
        }
    }
    let explained = |survivor: &Survivor| {
        listing
            .survivor
            .iter()
            .any(|listed| listed.is(survivor) && listed.reason.contains(char::is_alphabetic))
    };
    Ok(Mutation {
        exercise: exercise.name.clone(),
        mutants: mutants.made,
        survivors: survivors.len(),
        unexplained: survivors
            .iter()
            .filter(|survivor| !explained(survivor))
            .cloned()
            .collect(),
        stale: listing
            .survivor
            .iter()
            .filter(|listed| !survivors.iter().any(|found| found.is(listed)))
            .cloned()
            .collect(),
    })
}

impl Mutation {
    /// The unexplained survivors as entries of survivors.toml, each lacking only its reason.
    pub fn entries(&self) -> Result<String> {
        Ok(toml::to_string(&Listing {
            survivor: self.unexplained.clone(),
        })?)
    }
}

impl Survivor {
    /// Spacing does not count.
    fn is(&self, other: &Survivor) -> bool {
        let same = |a: &str, b: &str| {
            a.split_whitespace()
                .flat_map(str::chars)
                .eq(b.split_whitespace().flat_map(str::chars))
        };
        self.file == other.file && same(&self.line, &other.line) && same(&self.edit, &other.edit)
    }
}
