//! Makes every small edit of a solution, and weeds out those whose picture is plainly wrong.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Instrumenter;
use super::batch::{Trial, View, batch_length};
use super::changes::{Change, Free, changes};
use crate::course::Exercise;
use crate::grade::{FrameSpec, Grader};
use crate::shader::syntax::Tree;
use crate::shader::{CheckedStage, SourceFile, Stage, StageText, Submission, text, unmangle};
use crate::verdict::WorkResult;

/// A mutant gets this many times the quads that it must spoil to be sure of failing.
const SAMPLE_FACTORS: [f64; 2] = [2.0, 12.0];

#[derive(Debug, Serialize, Deserialize)]
pub struct Mutants {
    pub made: usize,
    /// Those that only a full check can judge.
    pub undecided: Vec<Mutant>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Mutant {
    pub file: String,
    /// The code that the edit touches, before and after, without comments.
    pub line: String,
    pub edit: String,
    pub submission: Submission,
}

pub fn mutants(grader: &mut Grader, exercise: &Exercise) -> WorkResult<Mutants> {
    let mut instrumenter = Instrumenter {
        grader,
        exercise,
        is_timed: false,
    };
    let (solution, stages) = instrumenter.read_for_changes(&exercise.solution()?)?;
    let mut views = Vec::new();
    for spec in FrameSpec::all(exercise, 0) {
        let reference = instrumenter.grader.answers.reference(exercise, &spec)?;
        let compared = instrumenter
            .grader
            .compare(exercise, spec, (*reference).clone())?;
        views.push(instrumenter.view(&compared)?);
    }
    let mut mutants = Mutants {
        made: 0,
        undecided: Vec::new(),
    };
    for checked in stages
        .iter()
        .filter(|checked| solution.slots.contains_key(&exercise.slot(checked.stage)))
    {
        let tree = Tree::parse(checked).ok_or_else(|| {
            anyhow::anyhow!(
                "{} is too long or too deeply nested to mutate",
                checked.name
            )
        })?;
        let all = changes(&tree);
        let mut made: Vec<_> = all.iter().filter(|change| change.price.mutant).collect();
        made.sort_by_key(|change| change.at);
        mutants.made += made.len();
        let spoiled = if instrumenter.can_batch() {
            instrumenter.spoiled(&stages, &tree, &made, &views)?
        } else {
            Vec::new()
        };
        made.retain(|change| !spoiled.iter().any(|other| std::ptr::eq(*other, *change)));
        mutants
            .undecided
            .extend(made.into_iter().filter_map(|change| {
                written_out(&solution, checked, &change.apply(&tree, value(change)))
            }));
    }
    Ok(mutants)
}

/// A tenth more, or the least step that a zero or a whole number can take.
fn value(change: &Change) -> f64 {
    match change.free {
        Some(Free {
            written,
            whole: true,
        }) => written + (written / 10.0).round().max(1.0),
        Some(Free { written: 0.0, .. }) => 0.1,
        Some(Free { written, .. }) => format!("{:.5e}", 1.1 * written).parse().unwrap_or(written),
        None => 0.0,
    }
}

impl Instrumenter<'_> {
    /// The changes that spoil enough whole quads of one view to fail, whatever they do elsewhere.
    fn spoiled<'c>(
        &mut self,
        stages: &[CheckedStage],
        tree: &Tree,
        changes: &[&'c Change],
        views: &[View],
    ) -> Result<Vec<&'c Change>> {
        let switchable: Vec<_> = changes
            .iter()
            .copied()
            .filter(|change| change.is_switchable(tree))
            .collect();
        let (mut rest, mut spoiled) = (&switchable[..], Vec::new());
        while !rest.is_empty() {
            let (first, later) = rest.split_at(batch_length(tree, rest));
            rest = later;
            for batch in self.batches(stages, tree, first)? {
                let mut alive: Vec<_> = (0..batch.changes.len()).collect();
                // An earlier stage pays for a whole draw, so it starts with the larger sample.
                let factors = &SAMPLE_FACTORS[usize::from(batch.stage != Stage::Fragment)..];
                for (factor, number) in factors
                    .iter()
                    .flat_map(|factor| (0..views.len()).map(move |view| (factor, view)))
                {
                    let view = &views[number];
                    let allowed = self.exercise.threshold * view.drawn_pixels as f64;
                    let share = ((factor * allowed) as usize + 8).min(view.right.len());
                    let mut deck = view.right.iter().copied().cycle();
                    let trial = |&change: &usize| Trial {
                        change,
                        value: value(batch.changes[change]),
                        view: number,
                        quads: deck.by_ref().take(share).collect(),
                    };
                    let trials: Vec<_> = alive.iter().map(trial).collect();
                    for (trial, colors) in trials.iter().zip(self.run(&batch, views, &trials)?) {
                        let faults = view.faults(&trial.quads, &colors);
                        // A batch has a lower loop budget, so its NaN proves nothing.
                        let is_spoiled = |(faults, colors): &(&[bool], &[Option<_>])| {
                            !faults.contains(&false) && !colors.contains(&None)
                        };
                        if faults
                            .chunks(4)
                            .zip(colors.chunks(4))
                            .filter(is_spoiled)
                            .count() as f64
                            > allowed
                        {
                            alive.retain(|change| *change != trial.change);
                            spoiled.push(batch.changes[trial.change]);
                        }
                    }
                }
            }
        }
        Ok(spoiled)
    }
}

/// The solution's files with the lines in which `after` differs from `before`.
fn written_out(solution: &Submission, before: &StageText, after: &StageText) -> Option<Mutant> {
    let lines = before
        .text
        .split('\n')
        .zip(after.text.split('\n'))
        .zip(before.origins.iter());
    let changed: Vec<_> = lines.filter(|((old, new), _)| old != new).collect();
    let name = &*changed.first()?.1.file;
    let mut submission = solution.clone();
    let file = submission.files_mut().find(|file| file.name == name)?;
    let mut code: Vec<_> = text::code(&file.text())
        .lines()
        .map(str::to_owned)
        .collect();
    for ((_, new), origin) in &changed {
        *code.get_mut(origin.line as usize - 1)? = unmangle(new);
    }
    *file = SourceFile::new(name, code.join("\n"));
    let shown = |lines: Vec<&str>| {
        unmangle(
            &lines
                .iter()
                .flat_map(|line| line.split_whitespace())
                .collect::<Vec<_>>()
                .join(" "),
        )
    };
    let (old, new) = changed.iter().map(|(pair, _)| *pair).unzip();
    Some(Mutant {
        file: name.to_owned(),
        line: shown(old),
        edit: shown(new),
        submission,
    })
}
