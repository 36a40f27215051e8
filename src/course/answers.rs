//! The course's own answers to an exercise as submissions: starter, solution, rewrites and variants.

use std::collections::BTreeMap;

use anyhow::{Context as _, Result, anyhow, bail, ensure};

use super::Exercise;
use super::slots::StudentFile;
use crate::shader::{Slot, SourceFile, Submission};

impl Exercise {
    pub fn starter(&self) -> Result<Submission> {
        // A project brings every file of its own.
        if self.wiring.is_some() {
            return Ok(Submission::default());
        }
        self.answer_in("starter")
    }

    pub fn solution(&self) -> Result<Submission> {
        Ok(self.with_own_count(self.written_solution()?))
    }

    pub(super) fn written_solution(&self) -> Result<Submission> {
        ensure!(
            self.pack_seed.is_none(),
            "this course is a pack, which has no solutions"
        );
        self.answer_in("solution")
    }

    /// Each with its folder's name.
    pub fn rewrites(&self) -> Result<Vec<(String, Submission)>> {
        let read = |label: String| {
            let folder = format!("rewrites/{label}");
            let file = |name: String| {
                Ok(SourceFile::new(
                    &name,
                    self.files.read(&format!("{folder}/{name}"))?,
                ))
            };
            let files = self
                .files
                .list(&folder)
                .into_iter()
                .map(file)
                .collect::<Result<_>>()?;
            let slots = self
                .assign(files)
                .map_err(|why| anyhow!("{}: {why}", self.files.describe(&folder)))?;
            Ok((label, self.gather(slots, &folder)))
        };
        self.files.list("rewrites").into_iter().map(read).collect()
    }

    /// The solution with the edits of these variants. It is an error if they overlap.
    pub fn variant(&self, indices: &[usize]) -> Result<Submission> {
        let mut solution = self.written_solution()?;
        let mut texts: Vec<_> = solution
            .files()
            .map(|file| (file.name.clone(), file.text()))
            .collect();
        let mut places = Vec::new();
        for edit in indices
            .iter()
            .flat_map(|&index| &self.variants[index].edits)
        {
            let searched = texts
                .iter()
                .enumerate()
                .filter(|(_, (name, _))| edit.file.as_ref().is_none_or(|f| f == name));
            let found: Vec<_> = searched
                .flat_map(|(file, (_, text))| {
                    text.match_indices(&edit.find)
                        .map(move |(at, _)| (file, at))
                })
                .collect();
            let [(file, at)] = found[..] else {
                bail!(
                    "`{}` must occur once in the solution, and occurs {} times",
                    edit.find,
                    found.len()
                );
            };
            places.push((file, at, at + edit.find.len(), &edit.replace));
        }
        places.sort();
        let apart = places
            .windows(2)
            .all(|pair| pair[0].0 != pair[1].0 || pair[0].2 <= pair[1].1);
        ensure!(apart, "two edits overlap");
        for (file, start, end, replacement) in places.into_iter().rev() {
            texts[file].1.replace_range(start..end, replacement);
        }
        for (file, (_, text)) in solution.files_mut().zip(texts) {
            file.bytes = text.into_bytes();
        }
        Ok(self.with_own_count(solution))
    }

    pub fn variant_index(&self, name: &str) -> Result<usize> {
        let found = self
            .variants
            .iter()
            .position(|variant| variant.name == name);
        found.with_context(|| format!("{} has no variant `{name}`", self.name))
    }

    fn answer_in(&self, folder: &str) -> Result<Submission> {
        let read = |wanted: StudentFile| {
            let bytes = self
                .files
                .own()
                .read(&format!("{folder}/{}", wanted.name))?;
            Ok((wanted.slot, SourceFile::new(wanted.name, bytes)))
        };
        let slots = self
            .student_files()
            .into_iter()
            .map(read)
            .collect::<Result<_>>()?;
        Ok(self.gather(slots, folder))
    }

    fn gather(&self, slots: BTreeMap<Slot, SourceFile>, folder: &str) -> Submission {
        let own = self.files.own();
        Submission::gather(slots, &|name| {
            Some(own.read(&format!("{folder}/{name}")).ok()?.into_owned())
        })
    }
}

/// Whether a path leads into the answers of any exercise, on any file system.
pub fn is_among_answers(path: &str) -> bool {
    let mut folders = path.rsplit(['/', '\\']).skip(1);
    folders.any(|folder| {
        ["solution", "rewrites"]
            .iter()
            .any(|name| folder.eq_ignore_ascii_case(name))
    })
}
