//! Makes every small edit of a solution, and weeds out those whose picture is plainly wrong.

mod edits;
mod names;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::course::Exercise;
use crate::grade::Grader;
use crate::render::read_stages;
use crate::shader::syntax::Tree;
use crate::shader::{SourceFile, StageText, Submission, text, unmangle, with_named_constants};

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

pub fn mutants(grader: &mut Grader, exercise: &Exercise) -> Result<Mutants> {
    let mut mutants = Mutants {
        made: 0,
        undecided: Vec::new(),
    };
    for pass in exercise.student_passes() {
        add_pass(&mut mutants, grader, exercise, pass)?;
    }
    // Another value for a free constant is no mistake.
    mutants.undecided.retain(|mutant| {
        exercise
            .free
            .iter()
            .all(|free| !mutant.line.contains(&format!(" {} =", free.constant)))
    });
    Ok(mutants)
}

fn add_pass(
    mutants: &mut Mutants,
    grader: &mut Grader,
    exercise: &Exercise,
    pass: usize,
) -> Result<()> {
    let read =
        |files: Submission| read_stages(exercise, pass, &files, "").map(|stages| (files, stages));
    let written = exercise.solution()?;
    let (solution, stages) = read(with_named_constants(&written)).or_else(|_| read(written))?;
    // Where the evaluator cannot run the solution, or a fit may make up for an edit, the driver judges every mutant.
    let filter = grader
        .mutant_filter(exercise, pass)
        .ok()
        .filter(|_| exercise.free.is_empty());
    for (place, checked) in stages.iter().enumerate() {
        if !exercise.passes[pass].asks_for(checked.stage) {
            continue;
        }
        let tree = Tree::parse(checked).with_context(|| {
            format!(
                "{} is too long or too deeply nested to mutate",
                checked.name
            )
        })?;
        for edited in edits::edited_copies(&tree) {
            mutants.made += 1;
            let Ok(compiled) = edited.compile() else {
                continue;
            };
            let mut mutated = stages.clone();
            mutated[place] = compiled;
            if !filter
                .as_ref()
                .is_some_and(|filter| filter.is_plainly_wrong(mutated))
            {
                mutants
                    .undecided
                    .extend(written_out(&solution, checked, &edited));
            }
        }
    }
    Ok(())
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
