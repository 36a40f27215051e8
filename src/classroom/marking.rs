//! Takes each student's work from the intake to the pool. The likeliest choice of files goes first,
//! and the others only where it leaves something to gain.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use anyhow::Result;

use super::intake::{Assignment, Candidate, Class, HandIn, Work};
use super::pool::{self, Pool, Task};
use super::report::{Basis, FileRead, LATE, Mark};
use crate::course::Exercise;
use crate::files::hash;
use crate::grade::unmarked;
use crate::shader::SourceFile;
use crate::verdict::{Failure, Finding, Kind, Outcome};
use crate::worker::Worker;

/// A student's page lists no more notes than this for an exercise.
const NOTES_SHOWN: usize = 20;

pub struct Marking<'a> {
    pub pool: Pool<'a>,
    pub class: &'a Class,
    pub assignment: &'a Assignment,
    pub exercises: &'a [Arc<Exercise>],
    pub renderer: &'a str,
    pub is_light: bool,
}

/// Where the results of the hand-ins came from.
#[derive(Default)]
pub struct Tally {
    pub graded: usize,
    pub cached: usize,
    pub identical: usize,
    seen: HashSet<String>,
}

/// One choice of files, whose result is in the cache. Without files, the mark stands as it is.
pub struct Tried {
    pub mark: Mark,
    pub paths: Vec<String>,
    pub left_out: Vec<String>,
}

/// What one student has for one exercise.
#[derive(Default)]
pub struct Trials {
    /// From the likeliest, and never none.
    pub tried: Vec<Tried>,
    untried: usize,
}

impl Marking<'_> {
    /// For each student, and in that for each exercise.
    pub fn run(&self, workers: Vec<Worker>) -> Result<(Vec<Vec<Trials>>, Tally)> {
        let (
            Pool {
                settings,
                cache,
                progress,
                ..
            },
            jobs,
        ) = (&self.pool, workers.len());
        let blank = |_| self.exercises.iter().map(|_| Trials::default()).collect();
        let mut all: Vec<Vec<Trials>> = self.class.students().iter().map(blank).collect();
        let mut tally = Tally::default();
        self.round(workers, &mut all, &mut tally)?;
        for trials in all.iter_mut().flatten().filter(|trials| trials.untried > 0) {
            let first = &trials.tried[0].mark;
            let record = cache.record_of(first)?;
            if !first.late && record.is_some_and(|record| record.verdict.passed()) {
                trials.untried = 0;
            }
            progress.inc_length(trials.untried as u64);
        }
        if all.iter().flatten().any(|trials| trials.untried > 0) {
            self.round(
                pool::workers(settings, cache, jobs, self.is_light),
                &mut all,
                &mut tally,
            )?;
        }
        Ok((all, tally))
    }

    /// Grades the first choice where none has been tried, and else all that are left.
    fn round(
        &self,
        workers: Vec<Worker>,
        all: &mut [Vec<Trials>],
        tally: &mut Tally,
    ) -> Result<()> {
        let is_open = |trials: &Trials| trials.tried.is_empty() || trials.untried > 0;
        let tasks_of = |(student, own): (usize, &mut Vec<Trials>)| -> Result<Vec<Task>> {
            let mut tasks = Vec::new();
            if own.iter().any(is_open) {
                let hand_ins = self
                    .exercises
                    .iter()
                    .zip(self.class.hand_ins(student, self.assignment));
                for ((exercise, hand_in), trials) in
                    hand_ins.zip(own).filter(|(_, trials)| is_open(trials))
                {
                    tasks.extend(self.advance(exercise, hand_in, trials)?);
                }
            }
            tasks.retain(|task| self.is_needed(task, tally));
            Ok(tasks)
        };
        let tasks = all
            .iter_mut()
            .enumerate()
            .map(tasks_of)
            .flat_map(|tasks| match tasks {
                Ok(tasks) => tasks.into_iter().map(Ok).collect(),
                Err(error) => vec![Err(error)],
            });
        self.pool.run(workers, tasks)
    }

    fn advance(
        &self,
        exercise: &Arc<Exercise>,
        hand_in: HandIn,
        trials: &mut Trials,
    ) -> Result<Vec<Task>> {
        let HandIn {
            candidates,
            notes,
            absence,
        } = hand_in;
        let files = candidates
            .iter()
            .flat_map(|candidate| candidate.work.files());
        let all_files: BTreeSet<_> = files.map(file_hash).collect();
        // An absence counts as the likeliest choice.
        let (done, first) = (trials.tried.len(), usize::from(absence.is_some()));
        let count = first + candidates.len();
        let wanted = if done == 0 { 1 } else { count };
        trials.untried = count - wanted;
        if let Some(absence) = absence.filter(|_| done == 0) {
            let notes = [vec![absence], notes.clone()].concat();
            let mark = self.pending(exercise, None, &notes, &all_files)?;
            trials.tried.push(Tried {
                mark,
                paths: Vec::new(),
                left_out: Vec::new(),
            });
            self.pool.progress.inc(1);
        }
        let mut tasks = Vec::new();
        let candidates = candidates.into_iter().take(wanted - first);
        for candidate in candidates.skip(trials.tried.len() - first) {
            let mark = self.pending(exercise, Some(&candidate), &notes, &all_files)?;
            let Candidate {
                work,
                paths,
                left_out,
                ..
            } = candidate;
            tasks.extend(mark.key.clone().map(|key| Task {
                key,
                exercise: exercise.clone(),
                work,
            }));
            trials.tried.push(Tried {
                mark,
                paths,
                left_out,
            });
        }
        Ok(tasks)
    }

    fn is_needed(&self, task: &Task, tally: &mut Tally) -> bool {
        if !tally.seen.insert(task.key.clone()) {
            tally.identical += 1;
        } else if self
            .pool
            .cache
            .has(&task.key, self.pool.settings.worker.timeout)
        {
            tally.cached += 1;
        } else {
            tally.graded += 1;
            return true;
        }
        self.pool.progress.inc(1);
        false
    }

    /// A mark of `missing` with the intake's findings, which stands unless it has a key.
    fn pending(
        &self,
        exercise: &Exercise,
        candidate: Option<&Candidate>,
        notes: &[String],
        all_files: &BTreeSet<String>,
    ) -> Result<Mark> {
        let (
            Pool {
                settings,
                seed,
                cache,
                ..
            },
            renderer,
        ) = (&self.pool, self.renderer);
        let (work, late) = (
            candidate.map(|c| &c.work),
            candidate.is_some_and(|c| c.late),
        );
        let own = candidate.iter().flat_map(|candidate| &candidate.notes);
        let notes = late
            .then(|| LATE.to_owned())
            .into_iter()
            .chain(own.chain(notes).cloned());
        let mut findings = as_findings(notes.collect());
        if let Some(Work::Shaders(submission)) = work {
            findings.extend(exercise.replaced_stages(submission));
        }
        let files = work
            .iter()
            .flat_map(|work| work.files())
            .map(|file| FileRead {
                name: file.name.clone(),
                blake3: file_hash(file),
            });
        let basis = Basis {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            exercise_hash: exercise.hash()?,
            files: files.collect(),
        };
        let explained = (settings.sanitize, settings.suspects);
        let setting = format!(
            "{} {} {seed} {renderer} {explained:?}",
            exercise.name, basis.exercise_hash
        );
        let failure = Failure {
            outcome: Outcome::Missing,
            findings,
        };
        Ok(Mark {
            verdict: unmarked(exercise, failure, renderer, *seed),
            graded_points: 0.0,
            late,
            adjustment: None,
            comments: Vec::new(),
            appearance: None,
            group: None,
            work: hash(String::from_iter(all_files.iter().map(String::as_str)).as_bytes())[..12]
                .to_owned(),
            outdated: false,
            reviewed: false,
            basis,
            all_files: all_files.clone(),
            key: work.map(|work| cache.key(&setting, work)).transpose()?,
            pictures: Vec::new(),
            seconds: 0.0,
        })
    }
}

fn file_hash(file: &SourceFile) -> String {
    blake3::hash(&file.bytes).to_string()
}

fn as_findings(mut notes: Vec<String>) -> Vec<Finding> {
    if notes.len() > NOTES_SHOWN + 1 {
        let more = notes.split_off(NOTES_SHOWN).len();
        notes.push(format!("and {more} more notes"));
    }
    notes
        .into_iter()
        .map(|note| Finding::new(Kind::Intake, note))
        .collect()
}
