//! Writes a finished report's files and pages into the output folder.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, anyhow};

use super::cache::Cache;
use super::changes::Change;
use super::export;
use super::groups::Group;
use super::output::student_page;
use super::pages::{Pages, group_picture};
use super::report::{Report, StudentMarks};
use crate::files;

pub const RESULTS: &str = "results.json";

pub struct Publisher<'a> {
    pub out: &'a Path,
    pub cache: &'a Cache,
    pub report: &'a Report,
    pub threads: usize,
}

impl Publisher<'_> {
    pub fn publish(&self, groups: &[Group], changes: &[Change]) -> Result<()> {
        let (report, pages) = (self.report, Pages::new()?);
        let put = |name: &str, bytes: &[u8]| files::replace(&self.out.join(name), bytes);
        self.student_pages(&pages)?;
        // Somebody who is no longer graded must not be sent the page of an earlier run.
        let current: HashSet<_> = report
            .sheets
            .iter()
            .map(|s| student_page(&s.student.id))
            .collect();
        let earlier = changes.iter().map(|change| student_page(&change.student));
        for page in earlier.filter(|page| !current.contains(page)) {
            _ = std::fs::remove_file(self.out.join(page));
        }
        for group in groups {
            for (which, id) in &group.pictures {
                put(&group_picture(&group.id, which), &self.cache.picture(id)?)?;
            }
        }
        put(
            "index.html",
            pages.teacher(report, groups, changes)?.as_bytes(),
        )?;
        put("junit.xml", pages.junit(report)?.as_bytes())?;
        put("grades.csv", &export::grades(report)?)?;
        put("changes.csv", &export::changes(changes)?)?;
        // Last, because the next run's changes are measured against it.
        put(RESULTS, &export::results(report)?)
    }

    fn student_pages(&self, pages: &Pages) -> Result<()> {
        let Report {
            sheets, exercises, ..
        } = self.report;
        let page = |sheet: &StudentMarks| {
            let page = pages.student(sheet, exercises, self.cache)?;
            files::replace(
                &self.out.join(student_page(&sheet.student.id)),
                page.as_bytes(),
            )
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
