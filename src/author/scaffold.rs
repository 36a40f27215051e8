//! Writes a new exercise from the template or a draft, and lists it in its course.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use include_dir::{Dir, DirEntry, include_dir};

use crate::course::{Course, FORMAT, check_name, locate};
use crate::files;

static TEMPLATE: Dir = include_dir!("$CARGO_MANIFEST_DIR/shaders/template");

/// Gives the exercise's folder. `course` becomes a course if it is not one yet.
pub fn scaffold(course: &Path, name: &str, contents: &[(String, Vec<u8>)]) -> Result<PathBuf> {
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
    // Appending keeps the author's comments and layout.
    manifest += &format!("\n[[chapter]]\ntitle = \"New exercises\"\nexercises = [\"{name}\"]\n");
    ensure!(
        manifest.parse::<toml::Table>().is_ok(),
        "course.toml lists its chapters in one array, which cannot be added to: write each as a [[chapter]] table"
    );
    contents
        .iter()
        .try_for_each(|(path, bytes)| files::write(&folder.join(path), bytes))?;
    files::write(&root.join("course.toml"), manifest.as_bytes())?;
    Ok(folder)
}

/// The files of an exercise that works as it is.
pub fn template(name: &str) -> Vec<(String, Vec<u8>)> {
    let (mut entries, mut contents) = (Vec::from_iter(TEMPLATE.entries()), Vec::new());
    while let Some(entry) = entries.pop() {
        entries.extend(entry.children());
        if let DirEntry::File(file) = entry {
            let text = file
                .contents_utf8()
                .unwrap_or_default()
                .replace("{name}", name);
            contents.push((file.path().display().to_string(), text.into_bytes()));
        }
    }
    contents
}
