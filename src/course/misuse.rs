//! Gives an error in a manifest the line of the key that it is about.

use anyhow::{Error, Result, anyhow};
use toml::de::{DeTable, DeValue};

#[derive(Debug)]
struct Misuse {
    /// From the top of the file. A number is a place in an array.
    keys: Vec<String>,
    message: String,
}

pub(super) trait Under<T> {
    /// Says that the error lies under this key, or at this place of an array.
    fn under(self, key: impl ToString) -> Result<T>;
}

impl<T> Under<T> for Result<T> {
    fn under(self, key: impl ToString) -> Result<T> {
        self.map_err(|mut error| match error.downcast_mut::<Misuse>() {
            Some(misuse) => {
                misuse.keys.insert(0, key.to_string());
                error
            }
            None => anyhow!(Misuse {
                keys: vec![key.to_string()],
                message: format!("{error:#}")
            }),
        })
    }
}

/// An error about `key`, unless the rule holds.
pub(super) fn require(holds: bool, key: &str, message: impl ToString) -> Result<()> {
    match holds {
        true => Ok(()),
        false => Err(anyhow!(message.to_string())).under(key),
    }
}

/// A file that may hold the key, with the keys that lead to its tables of inputs.
pub(super) struct Document {
    pub path: String,
    pub text: String,
    pub within: Vec<String>,
}

/// Starts the error with `path:line` of the document that has most of its keys, the first if in doubt.
pub(super) fn located(error: Error, documents: &[Document]) -> Error {
    let keys = error
        .downcast_ref::<Misuse>()
        .map_or(&[][..], |misuse| &misuse.keys);
    let found = documents
        .iter()
        .rev()
        .filter_map(|document| Some((document.find(keys)?, document)));
    match found.max_by_key(|((depth, _), _)| *depth) {
        Some(((_, line), document)) => error.context(format!("{}:{line}", document.path)),
        None => error.context(documents[0].path.clone()),
    }
}

impl Document {
    /// How many of the keys are there, and the line of the last of those.
    fn find(&self, keys: &[String]) -> Option<(usize, usize)> {
        let root = DeValue::Table(DeTable::parse(&self.text).ok()?.into_inner());
        let (mut value, mut found) = (&root, None);
        for (depth, key) in self.within.iter().chain(keys).enumerate() {
            let inner = match value {
                DeValue::Array(items) => key.parse().ok().and_then(|at: usize| items.get(at)),
                // A part of a uniform, such as `lights[0].color`, may be written under the whole's name.
                _ => value
                    .get(key.as_str())
                    .or_else(|| value.get(key.split(['[', '.']).next()?)),
            };
            let Some(inner) = inner else { break };
            value = inner.get_ref();
            let line = 1 + self.text[..inner.span().start].matches('\n').count();
            found = depth
                .checked_sub(self.within.len())
                .map(|depth| (depth, line));
        }
        found
    }
}

impl std::fmt::Display for Misuse {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for Misuse {}
