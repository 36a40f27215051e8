//! What an output folder remembers between runs, besides its seed.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};

use crate::classroom::overrides::Binding;
use crate::files::{self, Written};

pub const FILE: &str = "state.json";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct State {
    format: u32,
    /// The names of students' pages are made from it.
    pub secret: String,
    pub files: Written,
    /// The work that each of the teacher's own marks was given for.
    pub bindings: Vec<Binding>,
    /// Hashes of the feedback put into gradebooks, to tell it from the teacher's in a later export.
    pub feedback: BTreeSet<String>,
}

impl State {
    pub fn new() -> Result<State> {
        let mut random = [0; 32];
        getrandom::fill(&mut random)
            .map_err(|error| anyhow!("the system gives no random numbers: {error}"))?;
        Ok(State {
            format: FORMAT,
            secret: blake3::Hash::from(random).to_string(),
            files: Written::default(),
            bindings: Vec::new(),
            feedback: BTreeSet::new(),
        })
    }

    pub fn read(out: &Path) -> Result<Option<State>> {
        let path = out.join(FILE);
        if !path.exists() {
            return Ok(None);
        }
        let read = || {
            let value: serde_json::Value = serde_json::from_slice(&std::fs::read(&path)?)?;
            let format = &value["format"];
            ensure!(
                *format == FORMAT,
                "its format is {format}, and this shadergym reads {FORMAT}"
            );
            Ok(serde_json::from_value(value)?)
        };
        read().map(Some).with_context(|| {
            format!(
                "{} is damaged or somebody else's: move it away, or name another folder with --out",
                path.display()
            )
        })
    }

    pub fn save(&self, out: &Path) -> Result<()> {
        files::replace(&out.join(FILE), &serde_json::to_vec_pretty(self)?)
    }
}
