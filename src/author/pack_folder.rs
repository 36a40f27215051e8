//! Puts a drawn pack into its folder, in place of an earlier one and around anybody else's files.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::course::Course;
use crate::files::{self, Standing, Written};

const RECORD: &str = "packed.json";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Record {
    format: u32,
    files: Written,
}

pub struct PackFolder {
    pub root: PathBuf,
    written: Written,
}

impl PackFolder {
    /// It must be new, empty, or an earlier pack.
    pub fn open(out: &Path, source: &Course) -> Result<PackFolder> {
        let root = std::path::absolute(out)?;
        let (is_empty, path) = (
            root.read_dir()
                .map_or(!root.exists(), |mut entries| entries.next().is_none()),
            root.join(RECORD),
        );
        let written = if path.exists() {
            let record = serde_json::from_slice::<Record>(&fs::read(&path)?)
                .ok()
                .filter(|record| record.format == FORMAT);
            record
                .with_context(|| {
                    format!(
                        "{} is not a record that this shadergym reads; name a new folder",
                        path.display()
                    )
                })?
                .files
        } else {
            let earlier = Course::open(Some(&root))
                .ok()
                .filter(|c| c.is_pack() && c.folder.as_ref() == Some(&root));
            ensure!(
                is_empty || earlier.is_some(),
                "{} holds something other than a pack; name a new folder",
                root.display()
            );
            earlier
                .map(|pack| unrecorded(&pack, &root, source))
                .unwrap_or_default()
        };
        fs::create_dir_all(&root).with_context(|| format!("cannot write {}", root.display()))?;
        Ok(PackFolder { root, written })
    }

    /// Returns the other files in the folder, which are kept.
    pub fn replace_with(self, draft: tempfile::TempDir) -> Result<Vec<String>> {
        let PackFolder { root, written } = &self;
        let read = |name: String| Ok((name.clone(), fs::read(draft.path().join(name))?));
        let contents = files_in(draft.path())
            .into_iter()
            .map(read)
            .collect::<Result<BTreeMap<_, _>>>()?;
        draft.close()?;
        let mut new = Written::default();
        contents
            .iter()
            .for_each(|(name, bytes)| new.add(name, bytes));
        let differs = |name: &&str| new.standing(root, name) != Standing::Unchanged;
        written.ensure_replaceable(root, new.names().filter(differs))?;

        let mut both = written.clone();
        both.merge(&new);
        self.record(both)?;
        for (name, bytes) in &contents {
            files::replace(&root.join(name), bytes)?;
        }
        for name in written
            .names()
            .filter(|name| !new.has(name) && written.standing(root, name) == Standing::Unchanged)
        {
            let path = root.join(name);
            fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
            _ = path.ancestors().skip(1).try_for_each(fs::remove_dir);
        }
        let mut others = files_in(root);
        others.retain(|name| !new.has(name) && name != RECORD && !name.starts_with('.'));
        self.record(new)?;
        Ok(others)
    }

    fn record(&self, files: Written) -> Result<()> {
        files::replace(
            &self.root.join(RECORD),
            &serde_json::to_vec_pretty(&Record {
                format: FORMAT,
                files,
            })?,
        )
    }
}

/// The files of a pack without a record: those that it uses, and pictures copied from `source`.
fn unrecorded(pack: &Course, root: &Path, source: &Course) -> Written {
    let mut used = vec!["course.toml".to_owned()];
    for exercise in pack
        .names()
        .into_iter()
        .filter_map(|name| pack.exercise(name).ok())
    {
        let given = exercise.given_files().unwrap_or_default();
        let starters = exercise
            .student_files()
            .into_iter()
            .map(|file| format!("starter/{}", file.name));
        let own = starters
            .chain(["exercise.toml".to_owned()])
            .chain(exercise.lesson_files())
            .chain(given.clone());
        used.extend(
            own.map(|path| format!("{}/{path}", exercise.name))
                .chain(given),
        );
    }
    let mut written = Written::default();
    for name in files_in(root)
        .into_iter()
        .filter(|name| !name.starts_with('.'))
    {
        let Ok(bytes) = fs::read(root.join(&name)) else {
            continue;
        };
        let is_frame = name.split('/').nth(1) == Some("frames") && name.ends_with(".png");
        let original = source
            .folder
            .as_ref()
            .and_then(|folder| fs::read(folder.join(&name)).ok());
        if is_frame || used.contains(&name) || original.as_ref() == Some(&bytes) {
            written.add(&name, &bytes);
        }
    }
    written
}

/// From `root`, with slashes.
fn files_in(root: &Path) -> Vec<String> {
    let entries = WalkDir::new(root)
        .sort_by_file_name()
        .into_iter()
        .flatten()
        .filter(|entry| !entry.file_type().is_dir());
    let name = |entry: walkdir::DirEntry| {
        let parts: Vec<_> = entry
            .path()
            .strip_prefix(root)
            .ok()?
            .iter()
            .map(|part| part.to_string_lossy())
            .collect();
        Some(parts.join("/"))
    };
    entries.filter_map(name).collect()
}
