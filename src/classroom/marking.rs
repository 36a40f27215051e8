//! Takes each student's work from the intake to the pool, and their results back to a sheet.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::Result;

use super::cache::Cache;
use super::groups::Groups;
use super::intake::{Assignment, Class, HandIn, Work};
use super::pool::{Pool, Task};
use super::report::{Basis, FileRead, Mark, StudentMarks};
use crate::course::Exercise;
use crate::grade::unmarked;
use crate::verdict::{Failure, Outcome};
use crate::worker::Worker;

pub struct Marking<'a> {
    pub pool: Pool<'a>,
    pub exercises: &'a [Arc<Exercise>],
    pub renderer: &'a str,
}

/// Where the results of the hand-ins came from.
#[derive(Default)]
pub struct Tally {
    pub graded: usize,
    pub cached: usize,
    pub identical: usize,
}

impl Marking<'_> {
    pub fn run(
        &self,
        workers: Vec<Worker>,
        class: &mut Class,
        assignment: &Assignment,
    ) -> Result<(Vec<StudentMarks>, Tally)> {
        let sheet = |student| StudentMarks {
            student,
            marks: Vec::new(),
        };
        let mut sheets: Vec<_> = class.students().into_iter().map(sheet).collect();
        let (mut seen, mut tally) = (HashSet::new(), Tally::default());
        let hand_ins = (0..sheets.len()).flat_map(|student| {
            let hand_ins = self
                .exercises
                .iter()
                .zip(class.hand_ins(student, assignment));
            hand_ins.map(move |(exercise, hand_in)| (student, exercise, hand_in))
        });
        let mut task = |student: usize, exercise: &Arc<Exercise>, hand_in: HandIn| {
            let mark = self.pending(exercise, &hand_in)?;
            let work = mark.key.clone().zip(hand_in.work);
            sheets[student].marks.push(mark);
            let limit = self.pool.settings.worker.timeout;
            match work {
                None => {}
                Some((key, _)) if !seen.insert(key.clone()) => tally.identical += 1,
                Some((key, _)) if self.pool.cache.has(&key, limit) => tally.cached += 1,
                Some((key, work)) => {
                    tally.graded += 1;
                    return Ok(Some(Task {
                        key,
                        exercise: exercise.clone(),
                        work,
                    }));
                }
            }
            (self.pool.done)();
            Ok(None)
        };
        let tasks = hand_ins.filter_map(|(s, exercise, work)| task(s, exercise, work).transpose());
        self.pool.run(workers, tasks)?;
        Ok((sheets, tally))
    }

    /// A mark of `missing` with the intake's findings, which stands unless it has a key.
    fn pending(&self, exercise: &Exercise, hand_in: &HandIn) -> Result<Mark> {
        let (Pool { settings, seed, .. }, renderer) = (&self.pool, self.renderer);
        let mut findings = hand_in.findings.clone();
        if let Some(Work::Shaders(submission)) = &hand_in.work {
            findings.extend(exercise.replaced_stages(submission));
        }
        let files = hand_in
            .work
            .iter()
            .flat_map(Work::files)
            .map(|file| FileRead {
                name: file.name.clone(),
                blake3: blake3::hash(&file.bytes).to_hex().to_string(),
            });
        let basis = Basis {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            exercise_hash: exercise.hash()?,
            files: files.collect(),
        };
        let explained = (settings.sanitize, settings.suspects);
        let (name, hash) = (&exercise.name, &basis.exercise_hash);
        let setting = format!("{name} {hash} {seed} {renderer} {explained:?}");
        let failure = Failure {
            outcome: Outcome::Missing,
            findings,
        };
        Ok(Mark {
            verdict: unmarked(exercise, failure, renderer, *seed),
            graded_points: 0.0,
            late: hand_in.late,
            adjustment: None,
            comments: Vec::new(),
            appearance: None,
            group: None,
            basis,
            key: hand_in
                .work
                .as_ref()
                .map(|work| self.pool.cache.key(&setting, work))
                .transpose()?,
            seconds: 0.0,
        })
    }
}

/// Puts the cache's results into the pending marks, in the roster's order whatever finished first.
pub fn collect(sheets: &mut [StudentMarks], cache: &Cache, groups: &mut Groups) -> Result<()> {
    for (student, sheet) in sheets.iter_mut().enumerate() {
        for (exercise, mark) in sheet.marks.iter_mut().enumerate() {
            let Some(key) = &mark.key else { continue };
            let record = cache.record(key)?;
            mark.group = groups.join(student, exercise, &record);
            (mark.graded_points, mark.seconds) = (record.verdict.points, record.seconds);
            mark.appearance = record.appearance;
            let pending = std::mem::replace(&mut mark.verdict, record.verdict);
            mark.verdict.findings.extend(pending.findings);
        }
    }
    Ok(())
}
