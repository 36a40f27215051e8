//! A student's folder: their files for each exercise, and their progress.

mod document;
mod hints;
mod loose;
mod pin;
mod progress;
mod project;
mod sources;
mod watcher;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::course::{Course, Exercise, locate, parse_toml};
use crate::files;
use crate::shader::{Submission, text};
pub use document::Document;
pub use hints::Hint;
pub use loose::{read_beside, read_files, read_limited};
pub use pin::Pin;
pub use progress::Progress;
pub use project::{is_channel, is_export, is_project};
pub use sources::{Sources, folder_of};
pub use watcher::Watcher;

const MARKER: &str = "shadergym.toml";
/// Holds progress and backups.
const STATE: &str = ".shadergym";
const FORMAT: u32 = 1;

#[derive(Clone, Debug)]
pub struct Workspace {
    pub root: PathBuf,
    /// The course that it was made for, unless that is the built-in one.
    pub course: Option<PathBuf>,
}

#[derive(Serialize, Deserialize)]
struct Marker {
    format: u32,
    /// Absolute, or from the workspace.
    course: Option<PathBuf>,
}

impl Workspace {
    pub fn is_at(root: &Path) -> bool {
        root.join(MARKER).is_file()
    }

    /// The workspace that holds `folder`, if one does.
    pub fn find(folder: &Path) -> Result<Option<Workspace>> {
        let Some(root) = folder.ancestors().find(|root| Workspace::is_at(root)) else {
            return Ok(None);
        };
        let path = root.join(MARKER);
        let shown = path.display().to_string();
        let bytes = std::fs::read(&path).with_context(|| format!("cannot read {shown}"))?;
        let marker: Marker = parse_toml(&shown, &text::decode(&bytes))?;
        ensure!(
            marker.format <= FORMAT,
            "{shown} has format {}, which needs a later shadergym",
            marker.format
        );
        Ok(Some(Workspace {
            root: root.to_owned(),
            course: marker
                .course
                .map(|course| found_again(root, root.join(course))),
        }))
    }

    /// The workspace in this very folder.
    pub fn at(root: &Path) -> Result<Option<Workspace>> {
        Ok(Workspace::is_at(root)
            .then(|| Workspace::find(root))
            .transpose()?
            .flatten())
    }

    /// A workspace has one course. It takes another only if its own is gone, as when it was moved.
    fn ensure_open_to(&self, course: &Course) -> Result<()> {
        let resolved =
            |course: &Option<PathBuf>| course.as_ref().map(|path| path.canonicalize().ok());
        let own = resolved(&self.course);
        ensure!(
            own == resolved(&course.given) || own == Some(None),
            "{} is a workspace for {}: name a new folder, or change `course` in its {MARKER}",
            self.root.display(),
            self.course
                .as_ref()
                .map_or("the built-in course".to_owned(), |path| format!(
                    "the course in {}",
                    path.display()
                ))
        );
        Ok(())
    }

    /// Adds whatever of the course the folder lacks, and counts the files that it wrote and kept.
    pub fn init(root: &Path, course: &Course) -> Result<(usize, usize)> {
        let earlier = Workspace::at(root)?;
        earlier
            .iter()
            .try_for_each(|workspace| workspace.ensure_open_to(course))?;
        let has_moved = earlier
            .and_then(|workspace| workspace.course)
            .is_some_and(|path| !path.exists());
        let marker = Marker {
            format: FORMAT,
            course: course.given.clone(),
        };
        let mut files = vec![(root.join(MARKER), toml::to_string(&marker)?.into_bytes())];
        files.push((root.join("README.md"), contents(course)?.into_bytes()));
        for exercise in course.exercises()? {
            let folder = root.join(&exercise.name);
            files.extend(
                exercise
                    .starter()?
                    .files()
                    .map(|file| (folder.join(&file.name), file.bytes.clone())),
            );
            for name in exercise.lesson_files() {
                files.push((folder.join(&name), exercise.files.read(&name)?.into_owned()));
            }
        }
        let total = files.len();
        files.retain(|(path, _)| {
            path.symlink_metadata().is_err() || has_moved && path.ends_with(MARKER)
        });
        files
            .iter()
            .try_for_each(|(path, bytes)| files::write(path, bytes))?;
        Ok((files.len(), total - files.len()))
    }

    pub fn folder(&self, exercise: &Exercise) -> PathBuf {
        self.root.join(&exercise.name)
    }

    /// The student's file for each of their stages, whether or not it exists.
    pub fn paths(&self, exercise: &Exercise) -> Vec<PathBuf> {
        exercise
            .student_files()
            .iter()
            .map(|file| self.folder(exercise).join(file.name))
            .collect()
    }

    /// The exercise whose folder holds `folder`.
    pub fn exercise_at<'a>(&self, folder: &'a Path) -> Option<&'a str> {
        folder
            .strip_prefix(&self.root)
            .ok()?
            .iter()
            .next()?
            .to_str()
    }

    pub fn submission(&self, exercise: &Exercise) -> Result<Submission> {
        read_files(exercise, &self.paths(exercise))
    }

    /// Puts the starter back. Gives the folder of the backup, if there was any work to keep.
    pub fn reset(&self, exercise: &Exercise) -> Result<Option<PathBuf>> {
        let backups = self.root.join(STATE).join("backups");
        let numbered = |number: u32| backups.join(format!("{}-{number}", exercise.name));
        let backup = (1..)
            .map(numbered)
            .find(|path| !path.exists())
            .unwrap_or_default();
        let starter = exercise.starter()?;
        let mut kept = false;
        for file in starter.files() {
            let path = self.folder(exercise).join(&file.name);
            if path.exists() {
                let work = std::fs::read(&path)
                    .with_context(|| format!("cannot read {}", path.display()))?;
                if work != file.bytes {
                    files::write(&backup.join(&file.name), &work)?;
                    kept = true;
                }
            }
        }
        for file in starter.files() {
            files::write(&self.folder(exercise).join(&file.name), &file.bytes)?;
        }
        self.update(&exercise.name, |standing| {
            (standing.passed, standing.points) = (false, 0.0)
        })?;
        Ok(kept.then_some(backup))
    }
}

/// A course that is no longer where it was may have been moved along with the workspace. The longest
/// end of its path that leads to a course, from the workspace or a folder just above it, is taken.
fn found_again(root: &Path, course: PathBuf) -> PathBuf {
    const LEVELS: usize = 4;
    if locate(&course).is_ok() {
        return course;
    }
    // The path may have been written on another system.
    let written = course.to_string_lossy().into_owned();
    let parts: Vec<_> = written
        .split(['/', '\\'])
        .filter(|part| !matches!(*part, "" | "." | ".."))
        .collect();
    let ends = (1..parts.len()).map(|start| PathBuf::from_iter(&parts[start..]));
    let mut places = ends.flat_map(|end| {
        root.ancestors()
            .take(LEVELS)
            .map(move |above| above.join(&end))
    });
    // A workspace may lie inside its course, whose own folder then has any name.
    let around = || {
        root.ancestors()
            .take(LEVELS)
            .find(|above| above.join("course.toml").is_file())
            .map(Path::to_owned)
    };
    places
        .find(|place| locate(place).is_ok())
        .or_else(around)
        .unwrap_or(course)
}

/// Folders sort by name, so this page gives the course's order.
fn contents(course: &Course) -> Result<String> {
    let mut page = format!(
        "# {}\n\nEach folder has a lesson and the files to edit. `shadergym run NAME` shows your work as you save it,\n\
         `shadergym check NAME` grades it, and `shadergym hint NAME` helps.\n",
        course.manifest.title
    );
    for chapter in course.exercises()?.chunk_by(|a, b| a.chapter == b.chapter) {
        page += &format!("\n## {}\n\n", chapter[0].chapter);
        for exercise in chapter {
            page += &format!(
                "- [{0}]({0}/README.md): {1}\n",
                exercise.name, exercise.title
            );
        }
    }
    Ok(page)
}
