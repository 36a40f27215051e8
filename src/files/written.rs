//! What a command wrote into a folder, so that a later run changes those files and no others.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

/// The hashes that each file may have, by its path in the folder. While a run writes, a file has
/// both its old and its new one, so that an interrupted run leaves nothing that looks edited.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Written(BTreeMap<String, BTreeSet<String>>);

#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    Absent,
    Unchanged,
    Edited,
    Foreign,
}

impl Written {
    pub fn add(&mut self, name: &str, bytes: &[u8]) {
        self.0
            .entry(name.to_owned())
            .or_default()
            .insert(hash(bytes));
    }

    pub fn merge(&mut self, other: &Written) {
        for (name, hashes) in &other.0 {
            self.0
                .entry(name.clone())
                .or_default()
                .extend(hashes.iter().cloned());
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// Leaves out what points outside the folder, since anybody can edit a record.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0
            .keys()
            .map(String::as_str)
            .filter(|name| super::stays_inside(name))
    }

    pub fn standing(&self, folder: &Path, name: &str) -> Standing {
        let path = folder.join(name);
        let is_among = |hashes: &BTreeSet<_>| {
            std::fs::read(&path).is_ok_and(|bytes| hashes.contains(&hash(&bytes)))
        };
        match self.0.get(name) {
            _ if path.symlink_metadata().is_err() => Standing::Absent,
            Some(hashes) if is_among(hashes) => Standing::Unchanged,
            Some(_) => Standing::Edited,
            None => Standing::Foreign,
        }
    }

    /// Fails if writing these would replace somebody's work, and names every such file.
    pub fn ensure_replaceable<'a>(
        &self,
        folder: &Path,
        names: impl IntoIterator<Item = &'a str>,
    ) -> anyhow::Result<()> {
        let names = Vec::from_iter(names);
        names
            .iter()
            .try_for_each(|name| super::ensure_closed(&folder.join(name)))?;
        let objection = |name: &str| {
            let why = match self.standing(folder, name) {
                Standing::Absent | Standing::Unchanged => return None,
                Standing::Edited => "was edited after shadergym wrote it",
                Standing::Foreign => "was not written by shadergym",
            };
            Some(format!("{} {why}", folder.join(name).display()))
        };
        let objections: BTreeSet<_> = names.into_iter().filter_map(objection).collect();
        anyhow::ensure!(
            objections.is_empty(),
            "{}. Nothing is overwritten: move what you need elsewhere and delete the rest, or name another folder with --out",
            Vec::from_iter(objections).join("; ")
        );
        Ok(())
    }
}

pub fn hash(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..32].to_owned()
}
