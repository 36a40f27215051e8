//! Writes a finished report's files and pages into the output folder.

use std::collections::HashSet;

use anyhow::{Result, anyhow};

use super::cache::Cache;
use super::changes::Change;
use super::export;
use super::groups::Group;
use super::output::{self, Output, REPORTS};
use super::pages::{Pages, Queue};
use super::report::{Report, StudentMarks};
use crate::files;

pub struct Publisher<'a> {
    pub cache: &'a Cache,
    pub report: &'a Report,
    pub groups: &'a [Group],
    pub changes: &'a [Change],
    /// The text of overrides.toml, which the review queue adds to.
    pub overrides: &'a str,
    pub threads: usize,
}

impl Publisher<'_> {
    pub fn publish(&self, out: &mut Output, gradebook: Option<(&str, Vec<u8>)>) -> Result<()> {
        let (report, pages) = (self.report, Pages::new()?);
        let queue = Queue::new(report, self.cache, out.id(), self.overrides)?;
        let contents = [
            pages
                .teacher(report, self.groups, self.changes, &queue)?
                .into_bytes(),
            pages.junit(report)?.into_bytes(),
            export::grades(report)?,
            export::changes(self.changes)?,
            export::results(report)?,
        ];
        self.student_pages(&pages, out)?;
        let mut current: HashSet<_> = report
            .sheets
            .iter()
            .map(|sheet| sheet.page.clone())
            .collect();
        for id in queue.pictures() {
            let name = output::picture(id);
            let path = out.root.join(&name);
            if current.insert(name) && !path.exists() {
                files::replace(&path, &self.cache.picture(id)?)?;
            }
        }
        let reports: Vec<_> = gradebook
            .into_iter()
            .chain(REPORTS.into_iter().zip(contents))
            .collect();
        out.write_reports(&reports)?;
        out.keep_only(&current)
    }

    fn student_pages(&self, pages: &Pages, out: &Output) -> Result<()> {
        let Report {
            sheets, exercises, ..
        } = self.report;
        let page = |sheet: &StudentMarks| {
            let page = pages.student(sheet, exercises, self.cache)?;
            files::replace(&out.root.join(&sheet.page), page.as_bytes())
        };
        std::thread::scope(|scope| {
            let share = |first| {
                sheets
                    .iter()
                    .skip(first)
                    .step_by(self.threads)
                    .try_for_each(page)
            };
            let start = |first| scope.spawn(move || share(first));
            let threads: Vec<_> = (0..self.threads).map(start).collect();
            let mut ends = threads.into_iter().map(|thread| thread.join());
            ends.try_for_each(|end| end.map_err(|_| anyhow!("writing a page failed"))?)
        })
    }
}
