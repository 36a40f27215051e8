//! Reads shader files from a disk, with what they include from their own folders.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, ensure};

use crate::course::Exercise;
use crate::shader::{SourceFile, Submission};
use crate::verdict::limits::SHADER_BYTES;

/// Files go by their own names, without their folders.
pub fn read_files(exercise: &Exercise, paths: &[PathBuf]) -> Result<Submission> {
    let files = paths
        .iter()
        .map(|path| read_limited(path, SHADER_BYTES))
        .collect::<Result<_>>()?;
    let stages = exercise.assign(files).map_err(Error::msg)?;
    Ok(Submission::gather(stages, &|name| read_beside(paths, name)))
}

/// A file in the folder of one of `paths`, or below it.
pub fn read_beside(paths: &[PathBuf], name: &str) -> Option<Vec<u8>> {
    paths.iter().find_map(|path| {
        let folder = super::folder_of(&std::path::absolute(path).ok()?)
            .canonicalize()
            .ok()?;
        // A link must not lead out of the folder.
        let real = folder
            .join(name)
            .canonicalize()
            .ok()
            .filter(|real| real.starts_with(&folder))?;
        Some(read_limited(&real, SHADER_BYTES).ok()?.bytes)
    })
}

/// Reads one byte past `limit` at most, which is enough to refuse the file by.
pub fn read_limited(path: &Path, limit: usize) -> Result<SourceFile> {
    let read = || {
        ensure!(!path.is_dir(), "it is a folder; name the files in it");
        let mut bytes = Vec::new();
        std::fs::File::open(path)?
            .take(limit as u64 + 1)
            .read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    let bytes = read().with_context(|| format!("cannot read {}", path.display()))?;
    Ok(SourceFile::new(
        path.file_name().unwrap_or_default().to_string_lossy(),
        bytes,
    ))
}
