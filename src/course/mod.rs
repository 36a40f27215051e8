//! Courses and exercises: manifests in, validated plain data out.

mod answers;
mod bindings;
mod blend;
mod camera;
mod count;
mod exercise;
mod files;
mod free;
mod given;
mod lesson;
mod load;
mod manifest;
mod misuse;
mod pass;
mod playground;
mod setup;
mod slots;
mod texture;
mod uniform;
mod uniform_table;
mod wiring;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, bail, ensure};

pub use answers::is_among_answers;
pub use bindings::Binding;
pub use blend::{Blend, Factor};
pub use camera::NamedCamera;
pub use count::Count;
pub use exercise::{Exercise, MeshSource, Object, Role, Variant, View, is_standard};
pub use files::{Files, parse_toml};
pub use free::{Estimate, FreeConstant};
pub use manifest::{CourseManifest, Draw, Step, Stream};
pub use pass::{Pass, StageFile};
pub use setup::{Setting, Setup};
pub use texture::{Target, TargetFormat, TargetRead, TextureFile, TextureFormat};
pub use uniform::{Space, Uniform};
pub use wiring::{Channel, Input, PassKind, WiredPass, Wiring, is_pass_named};

use crate::verdict::nearest;

/// The version of `course.toml` and every manifest under it.
pub const FORMAT: u32 = 1;
/// That of a pack, which keeps its frames in one file for each view. Packs of format 1 have PNGs.
pub const PACK_FORMAT: u32 = 2;
/// The exercise that a lone shader runs in. Every course has it, and none lists it.
pub const PLAYGROUND: &str = "playground";

pub struct Course {
    /// The absolute folder that holds `course.toml`, or none for the built-in course.
    pub folder: Option<PathBuf>,
    /// What `--course` named, made absolute.
    pub given: Option<PathBuf>,
    pub manifest: CourseManifest,
    files: Files,
    loaded: Mutex<HashMap<String, Arc<Exercise>>>,
}

impl Course {
    /// Exercises are read when first asked for, so that a broken one stops only itself.
    pub fn open(given: Option<&Path>) -> Result<Course> {
        let given = given.map(std::path::absolute).transpose()?;
        let folder = given.as_deref().map(locate).transpose()?;
        let files = Files::of_course(folder.as_deref(), given.as_deref());
        let (path, text) = (files.describe("course.toml"), files.text("course.toml")?);
        let table: toml::Table = parse_toml(&path, &text)?;
        let latest = if table.contains_key("pack_seed") {
            PACK_FORMAT
        } else {
            FORMAT
        };
        let format = table.get("format").and_then(toml::Value::as_integer);
        if let Some(format) = format.filter(|format| !(1..=latest.into()).contains(format)) {
            bail!("{path} has format {format}, and this shadergym reads format {latest}");
        }
        let course = Course {
            folder,
            given,
            manifest: parse_toml(&path, &text)?,
            files,
            loaded: Mutex::default(),
        };
        let names = course.names();
        for (index, name) in names.iter().enumerate() {
            check_name("an exercise", name).context(path.clone())?;
            ensure!(
                !names[..index].contains(name),
                "{path} lists `{name}` twice"
            );
        }
        Ok(course)
    }

    /// In the course's order.
    pub fn names(&self) -> Vec<&str> {
        let chapters = self.manifest.chapters.iter();
        chapters
            .flat_map(|c| &c.exercises)
            .map(String::as_str)
            .collect()
    }

    pub fn exercises(&self) -> Result<Vec<Arc<Exercise>>> {
        self.names()
            .into_iter()
            .map(|name| self.exercise(name))
            .collect()
    }

    pub fn exercise(&self, name: &str) -> Result<Arc<Exercise>> {
        let mut loaded = self
            .loaded
            .lock()
            .unwrap_or_else(|poison| poison.into_inner());
        if let Some(exercise) = loaded.get(name) {
            return Ok(exercise.clone());
        }
        let mut chapters = self.manifest.chapters.iter();
        let exercise = match chapters.find(|c| c.exercises.iter().any(|e| e == name)) {
            Some(chapter) => Exercise::load(
                name,
                &chapter.title,
                self.files.of_exercise(name),
                &self.manifest,
            )?,
            None if name == PLAYGROUND => Exercise::playground()?,
            None => match nearest(name, self.names()) {
                Some(other) => bail!("there is no exercise `{name}`; did you mean `{other}`?"),
                None => bail!("there is no exercise `{name}`; `shadergym list` shows them all"),
            },
        };
        Ok(loaded
            .entry(name.to_owned())
            .or_insert(Arc::new(exercise))
            .clone())
    }

    pub fn is_pack(&self) -> bool {
        self.manifest.pack_seed.is_some()
    }
}

/// Names become folders and file names.
pub fn check_name(what: &str, name: &str) -> Result<()> {
    let allowed = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_');
    ensure!(
        name.starts_with(char::is_alphanumeric) && name.chars().all(allowed),
        "`{name}` cannot be the name of {what}: use letters, digits, `-` and `_`"
    );
    Ok(())
}

/// The folder that holds `course.toml`.
pub fn locate(given: &Path) -> Result<PathBuf> {
    let folders = [given.to_owned(), given.join("exercises")];
    let found = folders
        .into_iter()
        .find(|f| f.join("course.toml").is_file());
    found.with_context(|| format!("{} is not a course: it has no course.toml", given.display()))
}
