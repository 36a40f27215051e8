//! Reads a model from disk, and finds the files that it names however its exporter wrote them.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::verdict::limits::MESH_BYTES;

/// How many folders of the author's path may have travelled with the model.
const FOLDERS_KEPT: usize = 8;

/// Reads a regular file that is within the limit. Opening a pipe or a device could block forever.
pub(super) fn read(path: &Path) -> Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    ensure!(metadata.is_file(), "it is not a regular file");
    let length = metadata.len();
    ensure!(
        length <= MESH_BYTES,
        "it is {} MiB, over the limit of {} MiB",
        length.div_ceil(1 << 20),
        MESH_BYTES >> 20
    );
    let mut bytes = Vec::with_capacity(length as usize);
    File::open(path)?.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Reads the file that a model in `folder` calls `name`.
pub(super) fn read_near(folder: &Path, name: &str) -> Result<Vec<u8>> {
    read(
        &find(&Path::new(".").join(folder), &name.replace('\\', "/"))
            .context("there is no such file")?,
    )
}

/// Exporters write paths of the author's machine, so ever shorter tails of the path are tried.
fn find(folder: &Path, name: &str) -> Option<PathBuf> {
    // A drive or a URL's scheme would make `join` forget the folder.
    let is_step = |step: &&str| !step.is_empty() && !step.ends_with(':');
    let steps: Vec<&str> = name.split('/').filter(is_step).collect();
    let file = *steps.last()?;
    // Two slashes name another host on Windows, and opening a model must not contact one.
    let as_written = Some(folder.join(name)).filter(|_| !name.starts_with("//"));
    as_written
        .filter(|path| path.is_file())
        .or_else(|| {
            let longest = steps.len().saturating_sub(FOLDERS_KEPT + 1);
            (longest..steps.len()).find_map(|start| follow(folder, &steps[start..]))
        })
        .or_else(|| follow(folder, &["textures", file]))
}

fn follow(folder: &Path, steps: &[&str]) -> Option<PathBuf> {
    let end = steps.iter().try_fold(folder.to_owned(), |at, step| {
        Some(at.join(step))
            .filter(|exact| exact.exists())
            .or_else(|| only_lookalike(&at, step))
    });
    end.filter(|path| path.is_file())
}

/// The one entry of `folder` that differs from `name` in letter case, or in letters that were
/// lost because the model is not UTF-8.
fn only_lookalike(folder: &Path, name: &str) -> Option<PathBuf> {
    let damaged = name.contains(char::REPLACEMENT_CHARACTER);
    let fold = |name: &str| {
        let kept = name.replace(|letter: char| damaged && !letter.is_ascii(), "");
        kept.to_lowercase()
    };
    let wanted = fold(name);
    let entries = fs::read_dir(folder).ok()?.flatten();
    let mut alike = entries.filter(|entry| fold(&entry.file_name().to_string_lossy()) == wanted);
    let first = alike.next()?;
    alike.next().is_none().then(|| first.path())
}
