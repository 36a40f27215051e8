//! The work that a file belongs to, as it is typed and as it is saved, and what is known of each.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::Buffers;
use crate::course::{Course, Exercise};
use crate::explain::PixelValues;
use crate::grade::Clues;
use crate::shader::{SourceFile, Submission};
use crate::verdict::{Finding, Outcome, StepResult};
use crate::workspace::{Pin, Sources, Workspace, folder_of, is_project, read_beside};

/// Outside a workspace, a file without one of these may be any program's, and is left alone.
const PLAYGROUND_WORDS: [&str; 3] = ["mainImage", "u_resolution", "iResolution"];

pub struct Courses {
    given: Option<PathBuf>,
    open: HashMap<Option<PathBuf>, Course>,
}

pub struct Subject {
    /// An exercise's folder, a project's, or a lone shader.
    pub path: PathBuf,
    pub exercise: Arc<Exercise>,
    pub course: Option<PathBuf>,
    pub workspace: Option<Workspace>,
    /// The files with the editor's text in place of the disk's, or why they cannot be read.
    pub typed: Result<Sources, String>,
    pub saved: Option<Sources>,
    pub pin: Option<Pin>,
    pub compiled: Option<Compiled>,
    pub checked: Option<Checked>,
    pub debugged: Option<Debugged>,
}

pub struct Compiled {
    pub sources: Sources,
    pub outcome: Outcome,
    pub findings: Vec<Finding>,
}

#[derive(Clone)]
pub struct Checked {
    pub sources: Sources,
    /// A project's has its passes.
    pub exercise: Arc<Exercise>,
    pub outcome: Outcome,
    pub findings: Vec<Finding>,
    pub steps: Vec<StepResult>,
    pub clues: Option<Clues>,
}

pub struct Debugged {
    pub sources: Sources,
    pub pin: Option<Pin>,
    /// None where they could not be read.
    pub values: Option<Values>,
}

pub struct Values {
    pub values: PixelValues,
    /// Says which pixel they are of.
    pub place: String,
}

impl Courses {
    pub fn new(given: Option<PathBuf>) -> Courses {
        Courses {
            given,
            open: HashMap::new(),
        }
    }

    fn of(&mut self, workspace: &Workspace) -> Result<&Course> {
        let path = self.given.clone().or(workspace.course.clone());
        if !self.open.contains_key(&path) {
            self.open
                .insert(path.clone(), Course::open(path.as_deref())?);
        }
        Ok(&self.open[&path])
    }
}

impl Subject {
    pub fn of(file: &Path, text: &str, courses: &mut Courses) -> Result<Option<Subject>> {
        let folder = folder_of(file);
        let new = |path: &Path, exercise, course, workspace| Subject {
            path: path.to_owned(),
            exercise,
            course,
            workspace,
            typed: Err(String::new()),
            saved: None,
            pin: None,
            compiled: None,
            checked: None,
            debugged: None,
        };
        if let Some(workspace) = Workspace::find(folder)? {
            let course = courses.of(&workspace)?;
            if let Some(name) = workspace
                .exercise_at(folder)
                .filter(|name| course.names().contains(name))
            {
                let exercise = course.exercise(name)?;
                return Ok(Some(new(
                    &workspace.folder(&exercise),
                    exercise,
                    course.given.clone(),
                    Some(workspace.clone()),
                )));
            }
        }
        if is_project(folder) {
            let mut project = new(folder, Exercise::playground()?.into(), None, None);
            project.read(&Buffers::new());
            if project.holds(file) {
                return Ok(Some(project));
            }
        }
        let is_toy = PLAYGROUND_WORDS.iter().any(|word| text.contains(word));
        is_toy
            .then(|| Ok(new(file, Exercise::playground()?.into(), None, None)))
            .transpose()
    }

    /// A project's folder may have other shaders too.
    pub fn holds(&self, file: &Path) -> bool {
        let is_used = |saved: &Sources| saved.work.file(&self.name_of(file)).is_some();
        file.starts_with(&self.path)
            && (self.workspace.is_some()
                || file == self.path
                || self.saved.as_ref().is_none_or(is_used))
    }

    pub fn name_of(&self, file: &Path) -> String {
        let name = file.strip_prefix(folder_of(&self.path)).unwrap_or(file);
        name.to_string_lossy().replace('\\', "/")
    }

    pub fn path_of(&self, name: &str) -> PathBuf {
        folder_of(&self.path).join(name)
    }

    pub fn read(&mut self, buffers: &Buffers) {
        let paths = self
            .workspace
            .as_ref()
            .map_or(vec![self.path.clone()], |workspace| {
                workspace.paths(&self.exercise)
            });
        let saved =
            Sources::read(&self.exercise, &paths, &[]).map_err(|error| format!("{error:#}"));
        let typed = |name: &str| Some(buffers.get(&self.path_of(name))?.text.clone().into_bytes());
        let overlaid = |Sources {
                            mut work,
                            wiring,
                            notes,
                        }| {
            for file in work.slots.values_mut() {
                *file = typed(&file.name)
                    .map_or(file.clone(), |bytes| SourceFile::new(&file.name, bytes));
            }
            let work = Submission::gather(work.slots, &|name| {
                typed(name).or_else(|| read_beside(&paths, name))
            });
            Sources {
                work,
                wiring,
                notes,
            }
        };
        (self.typed, self.saved) = (saved.clone().map(overlaid), saved.ok());
        self.pin = self
            .workspace
            .as_ref()
            .and_then(Workspace::pin)
            .filter(|pin| pin.exercise == self.exercise.name);
    }

    pub fn is_compiled(&self) -> bool {
        self.typed.as_ref().ok().is_none_or(|typed| {
            self.compiled
                .as_ref()
                .is_some_and(|compiled| compiled.sources == *typed)
        })
    }

    pub fn is_checked(&self) -> bool {
        self.saved.as_ref().is_none_or(|saved| {
            self.checked
                .as_ref()
                .is_some_and(|checked| checked.sources == *saved)
        })
    }

    pub fn awaits_values(&self) -> bool {
        let is_of_it = |saved: &Sources| {
            self.debugged
                .as_ref()
                .is_some_and(|debugged| debugged.sources == *saved && debugged.pin == self.pin)
        };
        !self.saved.as_ref().is_none_or(is_of_it)
    }
}
