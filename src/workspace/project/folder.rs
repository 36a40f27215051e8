//! A project that is kept as one file for each of Shadertoy's tabs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::inputs::extension;
use super::{Tab, Tabs};
use crate::course::PassKind;
use crate::verdict::limits::SHADER_BYTES;
use crate::workspace::{folder_of, read_limited};

const IMAGE: &str = "Image";
const COMMON: &str = "Common";
const SOUND: &str = "Sound";
const CUBE: &str = "Cube A";
/// Each tab, with the ways in which a file's name ends, in small letters and without separators.
const ENDINGS: [(&str, &[&str]); 8] = [
    (IMAGE, &["image"]),
    (COMMON, &["common"]),
    (SOUND, &["sound"]),
    (CUBE, &["cubea", "cubemapa", "cubemap"]),
    ("Buffer A", &["buffera", "bufa", "buffa"]),
    ("Buffer B", &["bufferb", "bufb", "buffb"]),
    ("Buffer C", &["bufferc", "bufc", "buffc"]),
    ("Buffer D", &["bufferd", "bufd", "buffd"]),
];

pub(super) fn is_shader(path: &Path) -> bool {
    matches!(
        extension(path).as_str(),
        "glsl" | "frag" | "fs" | "fsh" | "shader" | "shadertoy" | "txt"
    )
}

/// Whether this is an `Image.glsl` with a buffer or common code beside it.
pub(super) fn has_other_tabs(path: &Path) -> bool {
    plain_stem(path) == "image" && files_of(folder_of(path)).is_ok_and(|files| files.len() > 1)
}

pub(super) fn read(folder: &Path) -> Result<Tabs> {
    let (files, mut tabs) = (files_of(folder)?, Tabs::default());
    ensure!(
        files.contains_key(IMAGE),
        "{} has no Image.glsl; a project's files are named after its tabs, such as Buffer A.glsl and Common.glsl",
        folder.display()
    );
    for (name, path) in files {
        let file = read_limited(&path, SHADER_BYTES)?;
        match name {
            COMMON => tabs.common = Some(file),
            SOUND => tabs.skipped.push(file.name),
            IMAGE => tabs.passes.push(Tab::new(name, PassKind::Image, file)),
            CUBE => tabs.passes.push(Tab::new(name, PassKind::Cube, file)),
            _ => tabs.passes.push(Tab::new(name, PassKind::Buffer, file)),
        }
    }
    Ok(tabs)
}

/// By the name of its tab.
fn files_of(folder: &Path) -> Result<BTreeMap<&'static str, PathBuf>> {
    let entries = std::fs::read_dir(Path::new(".").join(folder))
        .with_context(|| format!("cannot read {}", folder.display()))?;
    let mut files = BTreeMap::new();
    for name in entries
        .flatten()
        .map(|entry| entry.file_name())
        .filter(|name| !name.to_string_lossy().starts_with('.'))
    {
        let path = folder.join(name);
        let stem = plain_stem(&path);
        if let Some((tab, _)) = ENDINGS
            .iter()
            .find(|(_, endings)| endings.iter().any(|end| stem.ends_with(end)))
            && (is_shader(&path) || extension(&path).is_empty() && path.is_file())
            && let Some(other) = files.insert(*tab, path.clone())
        {
            bail!(
                "{} and {} could both be the tab {tab}",
                other.display(),
                path.display()
            );
        }
    }
    Ok(files)
}

fn plain_stem(path: &Path) -> String {
    let stem = path
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    stem.replace(|c: char| !c.is_alphanumeric(), "")
}
