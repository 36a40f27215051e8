//! Writes a new exercise from the template, and lists it in its course.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use include_dir::{Dir, DirEntry, include_dir};

use crate::course::{Course, FORMAT, check_name, locate};
use crate::files;

static TEMPLATE: Dir = include_dir!("$CARGO_MANIFEST_DIR/shaders/template");

/// Gives the exercise's folder. `course` becomes a course if it is not one yet.
pub fn scaffold(course: &Path, name: &str) -> Result<PathBuf> {
    check_name("an exercise", name)?;
    let (root, mut manifest) = match locate(course) {
        Ok(root) => {
            let existing = Course::open(Some(course))?;
            ensure!(
                !existing.is_pack(),
                "{} is a pack; add exercises to the course that it was made from",
                root.display()
            );
            ensure!(
                !existing.names().contains(&name),
                "the course already has an exercise `{name}`"
            );
            let text = crate::shader::text::decode(&std::fs::read(root.join("course.toml"))?);
            (root, text)
        }
        Err(_) => (
            course.to_owned(),
            format!("format = {FORMAT}\ntitle = \"My course\"\n"),
        ),
    };
    let folder = root.join(name);
    ensure!(!folder.exists(), "{} already exists", folder.display());
    copy(&TEMPLATE, &folder, name)?;
    // Appending keeps the author's comments and layout.
    manifest += &format!("\n[[chapter]]\ntitle = \"New exercises\"\nexercises = [\"{name}\"]\n");
    files::write(&root.join("course.toml"), manifest.as_bytes())?;
    Ok(folder)
}

fn copy(template: &Dir, folder: &Path, name: &str) -> Result<()> {
    template.entries().iter().try_for_each(|entry| match entry {
        DirEntry::Dir(inner) => copy(inner, folder, name),
        DirEntry::File(file) => {
            let text = file
                .contents_utf8()
                .unwrap_or_default()
                .replace("{name}", name);
            files::write(&folder.join(file.path()), text.as_bytes())
        }
    })
}
