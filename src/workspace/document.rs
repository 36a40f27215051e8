//! A file that is being edited here, and perhaps in another editor too. Neither side's text is ever lost.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::{FORMAT, STATE};
use crate::files;
use crate::shader::text::decode;

pub struct Document {
    pub path: PathBuf,
    pub text: String,
    /// What the file held when the text was last loaded from it or saved to it.
    base: String,
    /// What it holds now, if that is neither the base nor the text.
    pub conflict: Option<String>,
    /// The draft as it was last read or written.
    draft: Option<Vec<u8>>,
    /// The text is nowhere on disk.
    pub is_at_risk: bool,
}

/// Unsaved text, which outlasts the window.
#[derive(Serialize, Deserialize)]
struct Draft {
    format: u32,
    base: String,
    text: String,
}

impl Document {
    /// With the text that was left unsaved, if there is any.
    pub fn open(path: &Path) -> Document {
        let mut document = Document {
            path: path.to_owned(),
            text: String::new(),
            base: String::new(),
            conflict: None,
            draft: None,
            is_at_risk: false,
        };
        if let Ok(bytes) = std::fs::read(document.beside("unsaved", "json"))
            && let Ok(Draft {
                format: ..=FORMAT,
                base,
                text,
            }) = serde_json::from_slice(&bytes)
        {
            (document.base, document.text, document.draft) = (base, text, Some(bytes));
        }
        document.refresh();
        document
    }

    pub fn is_unsaved(&self) -> bool {
        self.text != self.base
    }

    /// Takes in a save from elsewhere, unless that would replace unsaved text.
    pub fn refresh(&mut self) {
        if let Ok(bytes) = std::fs::read(&self.path) {
            self.take_in(&bytes);
        }
    }

    fn take_in(&mut self, bytes: &[u8]) {
        let stored = decode(bytes);
        if !self.is_unsaved() || stored == self.text {
            (self.text, self.base) = (stored.clone(), stored.clone());
            // At worst, a draft that says nothing new stays.
            _ = self.keep_draft();
        }
        self.conflict = Some(stored).filter(|stored| *stored != self.base);
    }

    /// Call it after each change of the text.
    pub fn keep_draft(&mut self) -> Result<()> {
        let path = self.beside("unsaved", "json");
        let draft = Draft {
            format: FORMAT,
            base: self.base.clone(),
            text: self.text.clone(),
        };
        let draft = self
            .is_unsaved()
            .then(|| serde_json::to_vec(&draft))
            .transpose()?;
        self.is_at_risk = draft.is_some();
        let found = std::fs::read(&path).ok();
        let is_anothers = found.is_some() && found != self.draft;
        if let Some(bytes) = found.filter(|_| is_anothers && draft.is_some()) {
            let theirs =
                serde_json::from_slice::<Draft>(&bytes).map(|draft| draft.text.into_bytes());
            self.back_up(&theirs.unwrap_or(bytes))?;
        }
        match &draft {
            Some(bytes) => files::replace(&path, bytes)?,
            None if is_anothers => {}
            None => _ = std::fs::remove_file(&path),
        }
        (self.draft, self.is_at_risk) = (draft, false);
        Ok(())
    }

    pub fn save(&mut self) -> Result<()> {
        // A file that cannot be read just now may hold newer text.
        let old = match std::fs::read(&self.path) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => None,
            read => Some(read.with_context(|| format!("cannot read {}", self.path.display()))?),
        };
        old.iter().for_each(|bytes| self.take_in(bytes));
        ensure!(
            self.conflict.is_none(),
            "{} has changed on disk; choose which text to keep",
            self.path.display()
        );
        if !self.is_unsaved() && old.is_some() {
            return Ok(());
        }
        let old = old.unwrap_or_default();
        let ending = if old.windows(2).any(|pair| pair == b"\r\n") {
            "\r\n"
        } else {
            "\n"
        };
        // Bytes that were no UTF-8 would not come back from the text.
        if std::str::from_utf8(&old).is_err() {
            self.back_up(&old)?;
        }
        files::write(&self.path, self.text.replace('\n', ending).as_bytes())?;
        self.base.clone_from(&self.text);
        self.keep_draft()
    }

    /// Ends a conflict with one of the two texts, and gives the backup of the other.
    pub fn resolve(&mut self, keeps_mine: bool) -> Result<PathBuf> {
        self.refresh();
        let theirs = self
            .conflict
            .clone()
            .context("the two texts no longer differ")?;
        let backup = self.back_up(if keeps_mine { &theirs } else { &self.text }.as_bytes())?;
        if !keeps_mine {
            self.text.clone_from(&theirs);
        }
        (self.base, self.conflict) = (theirs, None);
        self.save()?;
        Ok(backup)
    }

    fn back_up(&self, bytes: &[u8]) -> Result<PathBuf> {
        let free = (1..)
            .map(|number: u32| self.beside("backups", &number.to_string()))
            .find(|path| !path.exists());
        let path = free.context("every name is taken")?;
        files::write(&path, bytes).map(|()| path)
    }

    /// Hidden folders are left out of hand-ins.
    fn beside(&self, folder: &str, ending: &str) -> PathBuf {
        let name = self.path.file_name().unwrap_or_default();
        self.path
            .with_file_name(STATE)
            .join(folder)
            .join(name)
            .with_added_extension(ending)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn opened(bytes: &[u8]) -> (tempfile::TempDir, Document) {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.frag"), bytes).unwrap();
        let document = Document::open(&folder.path().join("a.frag"));
        (folder, document)
    }

    fn edit(document: &mut Document, text: &str) {
        document.text = text.to_owned();
        document.keep_draft().unwrap();
    }

    fn read(path: &Path) -> String {
        std::fs::read_to_string(path).unwrap()
    }

    #[test]
    fn a_save_never_replaces_newer_text_and_either_choice_keeps_the_other() {
        for (keeps_mine, kept, other) in [(true, "mine", "theirs"), (false, "theirs", "mine")] {
            let (_folder, mut document) = opened(b"old");
            edit(&mut document, "mine");
            std::fs::write(&document.path, "theirs").unwrap();
            assert!(document.save().is_err());
            assert_eq!(read(&document.path), "theirs");
            let backup = document.resolve(keeps_mine).unwrap();
            assert_eq!(
                [
                    read(&document.path),
                    Document::open(&document.path).text,
                    read(&backup)
                ],
                [kept, kept, other]
            );
        }
    }

    #[test]
    fn unsaved_text_comes_back_and_knows_of_a_save_in_between() {
        let (_folder, mut document) = opened(b"old");
        edit(&mut document, "mine");
        std::fs::write(&document.path, "theirs").unwrap();
        let again = Document::open(&document.path);
        assert_eq!(
            (&*again.text, again.conflict.as_deref()),
            ("mine", Some("theirs"))
        );
    }

    #[test]
    fn two_windows_keep_both_their_drafts() {
        let (folder, mut first) = opened(b"old");
        let mut second = Document::open(&first.path);
        edit(&mut first, "first");
        second.refresh();
        edit(&mut second, "second");
        assert_eq!(
            read(&folder.path().join(".shadergym/backups/a.frag.1")),
            "first"
        );
        assert_eq!(Document::open(&first.path).text, "second");
    }

    #[test]
    fn line_endings_stay_and_other_encodings_are_backed_up() {
        let (folder, mut document) = opened(b"// caf\xe9\r\n");
        edit(&mut document, "a\nb\n");
        document.save().unwrap();
        assert_eq!(read(&document.path), "a\r\nb\r\n");
        assert_eq!(
            std::fs::read(folder.path().join(".shadergym/backups/a.frag.1")).unwrap(),
            b"// caf\xe9\r\n"
        );
    }
}
