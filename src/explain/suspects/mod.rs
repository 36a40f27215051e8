//! Finds the line at fault in work that matches no known mistake, by finding an edit that mends it.

mod fit;
mod numbers;
mod sieve;

use std::time::{Duration, Instant};

use anyhow::Result;

use super::batch::{View, batch_length};
use super::changes::{Change, changes};
use super::{Instrumenter, replaced};
use crate::course::Exercise;
use crate::grade::{FrameSpec, Grader, appearance};
use crate::render::{LoweredPasses, Pipeline};
use crate::shader::syntax::Tree;
use crate::shader::{CheckedStage, Submission};
use crate::verdict::limits::{SEARCH_BATCHES, SEARCH_FACTOR, SEARCH_TIME};
use crate::verdict::{Finding, Kind, WorkResult};
use numbers::Numbers;
use sieve::Candidate;

const MOST_LINES: usize = 3;
/// A line whose edit costs this much more than the best one is not worth a student's time.
const RIVAL_COST: i32 = 6;
/// Code that the starter gave is seldom where the slip is.
const GIVEN_LINE_COST: i32 = 3;
/// Full checks that may fail, for each batch.
const FAILED_CHECKS: usize = 4;
/// Changes that need a compile of their own, for each stage.
const LONE_CHANGES: usize = 12;

/// Up to three suspect lines, best first, or else one finding that says what can be seen.
pub fn suspects(
    grader: &mut Grader,
    exercise: &Exercise,
    submission: &Submission,
    seed: u64,
) -> WorkResult<Vec<Finding>> {
    let start = Instant::now();
    let (_, pipeline) = grader.build(exercise, submission)?;
    let mut frames = Vec::new();
    for spec in FrameSpec::all(exercise, seed) {
        frames.push((grader.draw(exercise, &pipeline, &spec)?, spec));
    }
    let deadline = start + SEARCH_TIME.max(start.elapsed() * SEARCH_FACTOR);
    grader.stop_clock();
    let compared = frames
        .into_iter()
        .map(|(frame, spec)| grader.compare(exercise, spec, frame));
    let compared = compared.collect::<Result<Vec<_>>>()?;

    let mut instrumenter = Instrumenter::new(grader, exercise);
    let mut views = compared
        .iter()
        .map(|view| instrumenter.view(view))
        .collect::<Result<Vec<_>>>()?;
    views.sort_by_key(|view| std::cmp::Reverse(view.wrong.len()));
    let (_, stages) = instrumenter.read_for_changes(submission)?;
    let searched = stages.iter().filter(|checked| {
        submission.slots.contains_key(&exercise.slot(checked.stage)) && !checked.origins.is_empty()
    });
    let trees: Vec<_> = searched.filter_map(Tree::parse).collect();
    let mut search = Search {
        instrumenter,
        stages: &stages,
        views: &views,
        numbers: Numbers::of(exercise),
        found: Vec::new(),
        deadline,
    };
    if views.first().is_some_and(|view| !view.wrong.is_empty()) {
        search.run(&trees)?;
    }
    let mut findings = search.findings();
    if findings.is_empty()
        && let Some(seen) = appearance(&compared, exercise.threshold)
    {
        let message = format!("no single small edit mends this; {seen}");
        let help = "more than one line may be wrong, or a step missing; `shadergym probe` shows any value on the way";
        findings.push(Finding::new(Kind::SuspectLine, message).with_help(help));
    }
    Ok(findings)
}

struct Search<'s> {
    instrumenter: Instrumenter<'s>,
    stages: &'s [CheckedStage],
    /// The most wrong first.
    views: &'s [View],
    numbers: Numbers,
    /// One for each line that an edit is confirmed to mend, with the edit's cost.
    found: Vec<(i32, Finding)>,
    deadline: Instant,
}

impl Search<'_> {
    fn run(&mut self, trees: &[Tree]) -> Result<()> {
        let lists = trees
            .iter()
            .map(|tree| self.weighed(tree))
            .collect::<Result<Vec<_>>>()?;
        let mut queues: Vec<Vec<&Change>> =
            lists.iter().map(|list| list.iter().collect()).collect();
        let mut lone_left = vec![LONE_CHANGES; trees.len()];
        for _ in 0..SEARCH_BATCHES {
            if self.time_left().is_zero() {
                break;
            }
            // Only an edit as natural as the best so far could displace it.
            let best = self
                .found
                .iter()
                .map(|(cost, _)| *cost)
                .min()
                .unwrap_or(i32::MAX);
            queues
                .iter_mut()
                .for_each(|queue| queue.retain(|change| change.price.cost <= best));
            let fronts = queues
                .iter()
                .enumerate()
                .rev()
                .filter_map(|(stage, queue)| Some((queue.first()?.price.cost, stage)));
            let Some((_, stage)) = fronts.min_by_key(|(cost, _)| *cost) else {
                break;
            };
            let (tree, queue) = (&trees[stage], &mut queues[stage]);
            let taken = queue.drain(..batch_length(tree, queue));
            let (batched, lone): (Vec<_>, Vec<_>) = taken
                .partition(|change| self.instrumenter.can_batch() && change.is_switchable(tree));

            let mut candidates = Vec::new();
            for batch in self.instrumenter.batches(self.stages, tree, &batched)? {
                candidates.extend(self.sieve(&batch)?);
            }
            self.confirm(tree, candidates)?;
            for candidate in lone
                .into_iter()
                .flat_map(|change| self.lone_candidates(change))
                .collect::<Vec<_>>()
            {
                if lone_left[stage] > 0
                    && self.found.iter().all(|(cost, _)| *cost >= candidate.cost)
                {
                    lone_left[stage] -= 1;
                    self.confirm(tree, vec![candidate])?;
                }
            }
        }
        Ok(())
    }

    fn time_left(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    /// A stage's changes, the most natural first.
    fn weighed(&self, tree: &Tree) -> Result<Vec<Change>> {
        let squeezed = |line: &str| line.split_whitespace().collect::<String>();
        let starter = self.instrumenter.exercise.starter()?;
        let given: Vec<_> = starter
            .files()
            .flat_map(|file| file.text().lines().map(squeezed).collect::<Vec<_>>())
            .collect();
        let mut changes = changes(tree);
        for change in &mut changes {
            if tree
                .origin(change.at)
                .is_some_and(|origin| given.contains(&squeezed(&origin.source)))
            {
                change.price.cost += GIVEN_LINE_COST;
            }
        }
        changes.sort_by_key(|change| change.price.cost);
        Ok(changes)
    }

    /// Makes each edit for real, and keeps the lines of those that pass a full check.
    fn confirm(&mut self, tree: &Tree, mut candidates: Vec<Candidate>) -> Result<()> {
        candidates.sort_by_key(|candidate| (candidate.doubtful, candidate.cost));
        let mut failures = 0;
        for Candidate {
            change,
            value,
            cost,
            ..
        } in candidates
        {
            let message = format!(
                "one small edit of this line makes every view match; the slip looks like {}",
                change.price.slip.description()
            );
            let finding = Finding {
                column: None,
                ..tree.checked.finding(Kind::SuspectLine, change.at, message)
            };
            let same_line =
                |other: &Finding| (&other.file, other.line) == (&finding.file, finding.line);
            let is_outdone = self
                .found
                .iter()
                .filter(|(known, _)| *known <= cost)
                .count()
                >= MOST_LINES
                || self.found.iter().any(|(known, other)| {
                    *known + RIVAL_COST < cost || *known <= cost && same_line(other)
                });
            let is_late = self.time_left().is_zero() && !self.found.is_empty();
            if is_outdone || is_late || failures >= FAILED_CHECKS {
                continue;
            }
            if self.passes(&change.apply(tree, value))? {
                self.found.retain(|(_, other)| !same_line(other));
                self.found.push((cost, finding));
            } else {
                failures += 1;
            }
        }
        Ok(())
    }

    fn passes(&mut self, edited: &crate::shader::StageText) -> Result<bool> {
        let Instrumenter {
            grader, exercise, ..
        } = &mut self.instrumenter;
        grader.start_clock(exercise);
        let Ok(edited) = edited.compile() else {
            return Ok(false);
        };
        let Ok(lowered) =
            LoweredPasses::with_given_passes(exercise, &replaced(self.stages, &edited))
        else {
            return Ok(false);
        };
        let Ok(pipeline) = Pipeline::new(&grader.answers.renderer.gl, &lowered) else {
            return Ok(false);
        };
        for View { spec, .. } in self.views {
            grader.start_clock(exercise);
            let Ok(frame) = grader.draw(exercise, &pipeline, spec) else {
                return Ok(false);
            };
            grader.stop_clock();
            if grader.compare(exercise, spec.clone(), frame)?.score > exercise.threshold {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn findings(mut self) -> Vec<Finding> {
        self.found.sort_by_key(|(cost, _)| *cost);
        let best = self.found.first().map_or(0, |(cost, _)| *cost);
        let rivals = self
            .found
            .into_iter()
            .filter(|(cost, _)| *cost <= best + RIVAL_COST)
            .take(MOST_LINES);
        let help = |rank: usize| match rank {
            0 => "compare it with the lesson, or look at its values with `shadergym probe`",
            _ => "this is a less likely place for the same slip, so change only one of the lines",
        };
        rivals
            .enumerate()
            .map(|(rank, (_, finding))| finding.with_help(help(rank)))
            .collect()
    }
}
