//! The output folder. It holds one run's results, and only what `grade` wrote there is replaced.

mod page_names;
mod seed;
mod state;
mod upgrade;

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::earlier::RESULTS;
use crate::files::{self, Standing, Written, hash};
use state::State;

pub const CACHE: &str = ".cache";
const PAGES: &str = "students";
const PICTURES: &str = "groups";
/// In the order of writing. The next run's changes are measured against the last.
pub const REPORTS: [&str; 5] = [
    "index.html",
    "junit.xml",
    "grades.csv",
    "changes.csv",
    RESULTS,
];
pub const GRADEBOOKS: [&str; 2] = ["canvas.csv", "moodle.csv"];

/// The folder, held against a second run until this is dropped.
pub struct Output {
    pub root: PathBuf,
    pub state: State,
    /// The filled-in gradebook's name, if this run has one.
    gradebook: Option<&'static str>,
    needs_upgrade: bool,
    _lock: File,
}

impl Output {
    /// A folder that is refused is left as it was.
    pub fn claim(
        path: &Path,
        submissions: &Path,
        gradebook: Option<&'static str>,
    ) -> Result<Output> {
        for name in [PAGES, PICTURES] {
            let paths = path
                .join(name)
                .canonicalize()
                .and_then(|folder| Ok((folder, submissions.canonicalize()?)));
            ensure!(
                !paths.is_ok_and(|(folder, submissions)| submissions.starts_with(folder)),
                "--out must be another folder: its `{name}` would mix pages with the submissions"
            );
        }
        let stored = State::read(path)?;
        let needs_upgrade = stored.is_none() && upgrade::is_needed(path);
        if !needs_upgrade {
            let seed = stored.is_none().then_some(seed::FILE);
            let written = stored.map(|state| state.files).unwrap_or_default();
            written.ensure_replaceable(path, touched(&written, gradebook).chain(seed))?;
        }

        let cannot = || format!("cannot write to {}", path.display());
        fs::create_dir_all(path.join(CACHE)).with_context(cannot)?;
        let lock = File::create(path.join(CACHE).join("lock")).with_context(cannot)?;
        // A network drive may have no locks at all, which is no reason to stop.
        if let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
            bail!("another `shadergym grade` is writing to {}", path.display());
        }
        let state = State::read(path)?.map_or_else(State::new, Ok)?;
        if !needs_upgrade {
            state.save(path)?;
        }
        Ok(Output {
            root: path.canonicalize().with_context(cannot)?,
            state,
            gradebook,
            needs_upgrade,
            _lock: lock,
        })
    }

    /// The seed asked for, else the folder's own, else a new one.
    pub fn seed(&self, asked: Option<u64>) -> Result<u64> {
        seed::settle(&self.root, asked)
    }

    /// From the output folder.
    pub fn page(&self, student: &str) -> String {
        page_names::page(&self.state.secret, student)
    }

    /// Tells this folder from any other, and gives no page's name away.
    pub fn id(&self) -> String {
        hash(self.state.secret.as_bytes())
    }

    /// Clears away what would disagree with this run's reports, and says what the teacher will miss.
    pub fn make_room(&mut self) -> Result<Vec<String>> {
        if std::mem::take(&mut self.needs_upgrade) {
            let note = upgrade::set_aside(&self.root)?;
            self.state.save(&self.root)?;
            return Ok(Vec::from_iter(note));
        }
        // Grading takes long enough for somebody to edit a file meanwhile.
        let written = &self.state.files;
        written.ensure_replaceable(&self.root, touched(written, self.gradebook))?;
        let mut notes = Vec::new();
        for name in GRADEBOOKS
            .into_iter()
            .filter(|name| Some(*name) != self.gradebook)
        {
            if written.standing(&self.root, name) == Standing::Unchanged {
                remove(&self.root.join(name))?;
                notes.push(format!("{name} had an earlier run's marks, and was removed: pass --gradebook for a new one"));
            }
        }
        Ok(notes)
    }

    pub fn write_reports(&mut self, reports: &[(&str, Vec<u8>)]) -> Result<()> {
        let mut new = Written::default();
        reports
            .iter()
            .for_each(|(name, bytes)| new.add(name, bytes));
        self.state.files.merge(&new);
        self.state.save(&self.root)?;
        for (name, bytes) in reports {
            files::replace(&self.root.join(name), bytes)?;
        }
        self.state.files = new;
        self.state.save(&self.root)
    }

    /// Removes the pages and pictures of earlier runs. Their names show that they are ours.
    pub fn keep_only(&self, current: &HashSet<String>) -> Result<()> {
        let stale = |folder| {
            names_in(&self.root, folder)
                .into_iter()
                .filter(|name| !current.contains(name))
        };
        let pages = stale(PAGES).filter(|name| page_names::is_page(&self.state.secret, name));
        let is_picture = |name: &String| {
            fs::read(self.root.join(name)).is_ok_and(|png| picture(&hash(&png)) == *name)
        };
        pages
            .chain(stale(PICTURES).filter(is_picture))
            .try_for_each(|name| remove(&self.root.join(name)))
    }
}

/// From the output folder, for a picture of the cache.
pub fn picture(id: &str) -> String {
    format!("{PICTURES}/{id}.png")
}

pub fn is_output_folder(path: &Path) -> bool {
    path.join(CACHE).join("lock").is_file() && seed::is_stored(path)
}

/// Whether `grade` reads or writes a file of this name in its output folder.
pub fn is_reserved(name: &str) -> bool {
    let kept = [seed::FILE, state::FILE, super::overrides::FILE];
    REPORTS
        .iter()
        .chain(&GRADEBOOKS)
        .chain(&kept)
        .any(|own| own.eq_ignore_ascii_case(name))
}

/// The reports that a run replaces or removes.
fn touched<'a>(written: &'a Written, gradebook: Option<&'a str>) -> impl Iterator<Item = &'a str> {
    REPORTS.into_iter().chain(gradebook).chain(written.names())
}

/// From the output folder.
fn names_in(out: &Path, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(out.join(folder))
        .into_iter()
        .flatten()
        .flatten();
    entries
        .map(|entry| format!("{folder}/{}", entry.file_name().display()))
        .collect()
}

fn remove(path: &Path) -> Result<()> {
    fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))
}
