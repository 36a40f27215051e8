//! Follows a shader's `#include` lines among the same student's files, and nowhere else.

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::attempts::latest;
use super::files::File;
use super::names::{base, original};
use crate::shader::{Slot, SourceFile, Submission};

/// The stages with what they include, and whether any of it came late.
pub fn gather(
    chosen: &BTreeMap<Slot, &File>,
    files: &[File],
    notes: &mut Vec<String>,
) -> (Submission, bool) {
    let used = RefCell::new(Vec::new());
    let read = |path: &str| {
        let mut found: Vec<_> = files
            .iter()
            .filter(|file| answers_to(file, path, str::eq))
            .collect();
        // On the student's own Windows or macOS, letter case did not count.
        if found.is_empty() {
            found.extend(files.iter().filter(|file| {
                answers_to(file, path, |a, b| a.to_lowercase() == b.to_lowercase())
            }));
        }
        let file = *latest(&found).0.first()?;
        used.borrow_mut().push((path.to_owned(), file));
        // The compiler then names the limit, if the `#include` is reached.
        Some(match file.is_read {
            true => file.source.bytes.clone(),
            false => format!("#error {}", File::why_unread()).into_bytes(),
        })
    };
    let stages = chosen
        .iter()
        .map(|(&slot, file)| (slot, file.source.clone()));
    let mut submission = Submission::gather(stages.collect(), &read);
    let used = used.into_inner();
    let renamed = used.iter().filter(|(path, file)| *path != file.source.name);
    notes.extend(renamed.map(|(path, file)| {
        let name = &file.source.name;
        match name.to_lowercase() == path.to_lowercase() {
            true => format!("`{name}` was included as `{path}`"),
            false => format!("`{name}` was included as `{path}`, whose latest upload it is"),
        }
    }));
    let late = (chosen.values().chain(used.iter().map(|(_, file)| file))).any(|f| f.upload.late);
    drop_common_folders(&mut submission);
    (submission, late)
}

/// Canvas renames a file that is uploaded again, and the `#include` lines keep the old name.
fn answers_to(file: &File, path: &str, is_same: fn(&str, &str) -> bool) -> bool {
    let name = &file.source.name;
    let renamed =
        || file.upload.number > 0 && base(name) == name && is_same(&original(name).0, path);
    is_same(name, path) || renamed()
}

/// The same files are then the same submission, whatever folder or zip they came in.
fn drop_common_folders(submission: &mut Submission) {
    let top = |file: &SourceFile| Some(file.name.split_inclusive('/').next()?.to_owned());
    loop {
        let first = submission.files().next().and_then(top);
        let common = |top: &String| submission.files().all(|file| file.name.starts_with(top));
        let Some(top) = first.filter(|top| top.ends_with('/') && common(top)) else {
            return;
        };
        submission
            .files_mut()
            .for_each(|file| _ = file.name.drain(..top.len()));
    }
}
