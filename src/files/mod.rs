//! Writes files, with their folders.

mod written;

use std::fs;
use std::io;
use std::path::{Component, Path};
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result, ensure};

pub use written::{Standing, Written, hash};

/// In place, so that a user's file keeps its links and permissions.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    in_folder(path, |_| fs::write(path, bytes))
}

/// By renaming a draft, so that neither another process nor a run that resumes sees half a file.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    // A device or a pipe, such as `/dev/stdout`, must stay what it is.
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        return write(path, bytes);
    }
    static DRAFTS: AtomicU64 = AtomicU64::new(0);
    let number = DRAFTS.fetch_add(1, Ordering::Relaxed);
    in_folder(path, |folder| {
        let draft = folder.join(format!(".draft-{}-{number}", std::process::id()));
        let written = fs::write(&draft, bytes).and_then(|()| fs::rename(&draft, path));
        written.inspect_err(|_| _ = fs::remove_file(&draft))
    })
}

/// Fails if `path` has contents that `is_ours` does not know. Writing to a device replaces nothing.
pub fn ensure_replaceable(path: &Path, is_ours: impl FnOnce(&[u8]) -> bool) -> Result<()> {
    let is_taken = path
        .metadata()
        .is_ok_and(|file| file.is_file() && file.len() > 0);
    ensure!(
        !is_taken || fs::read(path).is_ok_and(|bytes| is_ours(&bytes)),
        "{} was not written by this command, and is not overwritten: move it away, or name another place",
        path.display()
    );
    Ok(())
}

/// Windows replaces no file that a program such as Excel has open.
fn ensure_closed(path: &Path) -> Result<()> {
    const SHARING_VIOLATION: i32 = 32;
    let refusal = || {
        fs::File::options()
            .write(true)
            .open(path)
            .err()?
            .raw_os_error()
    };
    ensure!(
        !cfg!(windows) || refusal() != Some(SHARING_VIOLATION),
        "{} is open in another program: close it there, and run this again",
        path.display()
    );
    Ok(())
}

/// Whether joining it to a folder gives a path in that folder.
pub fn stays_inside(path: &str) -> bool {
    Path::new(path)
        .components()
        .all(|part| matches!(part, Component::Normal(_)))
}

fn in_folder(path: &Path, write: impl FnOnce(&Path) -> io::Result<()>) -> Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    (fs::create_dir_all(folder).and_then(|()| write(folder)))
        .with_context(|| format!("cannot write {}", path.display()))
}
