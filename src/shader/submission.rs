//! A student's files by slot, with everything that they include, so that nothing reads a disk later.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Stage, spirv, stage::base_name, text};
use crate::verdict::Finding;
use crate::verdict::limits::INCLUDED_FILES;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourceFile {
    /// The path from the submission's folder, with forward slashes. Findings carry it.
    pub name: String,
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

/// The place of one file in an exercise. Each starter file has its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Slot {
    /// From 0.
    pub pass: usize,
    pub stage: Stage,
    /// The place in the stage's list of files, from 0.
    pub part: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Submission {
    pub slots: BTreeMap<Slot, SourceFile>,
    pub includes: Vec<SourceFile>,
}

impl SourceFile {
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> SourceFile {
        let (name, bytes) = (name.into(), bytes.into());
        SourceFile { name, bytes }
    }

    pub fn base_name(&self) -> &str {
        base_name(&self.name)
    }

    pub fn is_spirv(&self) -> bool {
        spirv::is_binary(&self.bytes)
    }

    /// A damaged binary too. People also save GLSL under the name of the binary that it was to become.
    pub(super) fn is_meant_as_spirv(&self) -> bool {
        self.is_spirv()
            || self.name.to_lowercase().ends_with(".spv") && !self.text().contains("#version")
    }

    /// Empty for a binary.
    pub fn text(&self) -> String {
        if self.is_spirv() {
            String::new()
        } else {
            text::decode(&self.bytes)
        }
    }

    /// The files that `#include` lines name, as paths from the submission's folder.
    pub fn included(&self) -> Vec<String> {
        let code = text::code(&self.text());
        let named = code.lines().filter_map(text::included);
        named.filter_map(|path| resolve(&self.name, path)).collect()
    }

    /// What `files` include, directly or not. One past the limit is enough to refuse them by.
    pub fn all_included<'a>(
        files: impl IntoIterator<Item = &'a SourceFile>,
        read: &dyn Fn(&str) -> Option<Vec<u8>>,
    ) -> Vec<SourceFile> {
        let mut wanted: Vec<_> = files.into_iter().flat_map(SourceFile::included).collect();
        let mut includes: Vec<SourceFile> = Vec::new();
        while let Some(name) = wanted.pop() {
            if includes.len() <= INCLUDED_FILES
                && includes.iter().all(|file| file.name != name)
                && let Some(bytes) = read(&name)
            {
                let file = SourceFile { name, bytes };
                wanted.extend(file.included());
                includes.push(file);
            }
        }
        includes
    }
}

impl Submission {
    /// Follows `#include` lines through `read`, which is only given paths without `..`.
    pub fn gather(
        slots: BTreeMap<Slot, SourceFile>,
        read: &dyn Fn(&str) -> Option<Vec<u8>>,
    ) -> Submission {
        let includes = SourceFile::all_included(slots.values(), read);
        Submission { slots, includes }
    }

    pub fn files(&self) -> impl Iterator<Item = &SourceFile> {
        self.slots.values().chain(&self.includes)
    }

    pub fn files_mut(&mut self) -> impl Iterator<Item = &mut SourceFile> {
        self.slots.values_mut().chain(&mut self.includes)
    }

    pub fn file(&self, name: &str) -> Option<&SourceFile> {
        self.files().find(|file| file.name == name)
    }

    /// The number and the text of the line that a finding points at.
    pub fn line_of(&self, finding: &Finding) -> Option<(u32, String)> {
        let (number, source) = (finding.line?, self.file(finding.file.as_ref()?)?.text());
        let line = source.lines().nth(number.checked_sub(1)? as usize)?;
        Some((number, line.to_owned()))
    }
}

/// The path of what the file `from` includes as `path`, unless that leaves the folder.
pub(super) fn resolve(from: &str, path: &str) -> Option<String> {
    if path.starts_with(['/', '\\']) || path.contains(':') {
        return None;
    }
    let mut parts: Vec<_> = from.split('/').collect();
    parts.pop();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}
