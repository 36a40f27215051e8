//! Editing the student's files, here or in their own editor.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};

use super::Workbench;
use crate::viewer::ui::Tab;
use crate::workspace::Document;

impl Workbench<'_> {
    /// The path of a file that can be edited, whose document is open from then on.
    pub fn open_document(&mut self, name: &str) -> Option<PathBuf> {
        let path = self.open.path_of(name)?;
        self.documents
            .entry(path.clone())
            .or_insert_with(|| Document::open(&path));
        Some(path)
    }

    pub fn show_line(&mut self, file: &str, line: u32) {
        self.panels.page.code.go_to(file, line);
        self.panels.bring_up(Tab::Code);
    }

    /// Every file of this exercise, since a change may span several.
    pub fn save(&mut self) {
        for name in self.open.file_names() {
            let saved = self
                .open_document(&name)
                .and_then(|path| self.documents.get_mut(&path))
                .map(Document::save);
            if let Some(Err(error)) = saved {
                self.panels.page.code.file = name;
                self.panels.bring_up(Tab::Code);
                self.say(Err(error));
            }
        }
    }

    pub(super) fn open_editor(&mut self) -> Result<()> {
        let (name, line) = self.open.place_to_edit().context("there is no file")?;
        let path = self
            .open
            .path_of(&name)
            .or(self.open.work.paths().last().cloned());
        let path = path.context(
            "these shaders are the course's; `shadergym init DIR` makes files of your own",
        )?;
        self.editor
            .open(&self.sender, &path, line)
            .inspect_err(|_| self.show_line(&name, line))
    }

    /// Unsaved text is kept as a draft. Where that fails, the user has to insist.
    pub(super) fn warn_of_loss(&mut self) -> bool {
        let at_risk = self.documents.values().find(|document| document.is_at_risk);
        let warning = at_risk.map(|document| anyhow!("your changes to {} could not be kept on disk; copy them, or quit again to lose them", document.path.display()));
        warning.map(|warning| self.say(Err(warning))).is_some()
    }
}
