//! Reads work so that each number keeps the line where it is written.
//!
//! The compiler folds a macro or a `const` into its uses, and a wrong exponent is where it is declared.

use anyhow::Result;

use crate::course::Exercise;
use crate::render;
use crate::shader::lexer::{closing, text_at, tokens};
use crate::shader::{CheckedStage, Edits, Submission, with_named_constants};

/// Whatever does not compile that way is read as it is.
pub fn read_with_named_constants(
    exercise: &Exercise,
    pass: usize,
    submission: &Submission,
) -> Result<Vec<CheckedStage>> {
    let read = |files: &Submission| render::read_stages(exercise, pass, files, "");
    let stages = read(&with_named_constants(submission)).or_else(|_| read(submission))?;
    let as_variables = |stage: CheckedStage| {
        let is_students = exercise.passes[pass].asks_for(stage.stage);
        let text = Some(without_const(&stage)).filter(|text| is_students && *text != stage.text);
        text.and_then(|text| stage.edited(text, "").compile().ok())
            .unwrap_or(stage)
    };
    Ok(stages.into_iter().map(as_variables).collect())
}

/// A constant that gives a size, a layout or a case has to stay one.
fn without_const(stage: &CheckedStage) -> String {
    let tokens = tokens(&stage.text);
    let starts_constant = |at: &usize| {
        tokens[*at].text == "[" && *at > 1 && tokens[at - 2].is_word()
            || matches!(text_at(&tokens, at.wrapping_sub(1)), "layout" | "case")
    };
    let needed: Vec<_> = (0..tokens.len())
        .filter(starts_constant)
        .flat_map(|at| &tokens[at..=closing(&tokens, at)])
        .map(|token| token.text)
        .collect();
    let mut edits = Edits::default();
    for (at, token) in tokens
        .iter()
        .enumerate()
        .filter(|(_, token)| token.text == "const")
    {
        let mut declared = tokens[at..]
            .iter()
            .take_while(|token| token.text != ";" && token.text != "{");
        if !declared.any(|word| word.is_word() && needed.contains(&word.text))
            && stage.origin(token.start).is_none_or(|origin| origin.own)
        {
            edits.replace(token.span(), "     ");
        }
    }
    edits.apply(&stage.text)
}

/// The whole numbers in the student's own lines, the greatest first.
pub fn whole_numbers(exercise: &Exercise, work: &Submission) -> Vec<u32> {
    let mut numbers = Vec::new();
    for stage in exercise
        .student_passes()
        .flat_map(|pass| render::read_stages(exercise, pass, work, ""))
        .flatten()
    {
        let own = tokens(&stage.text).into_iter().filter(|token| {
            token.is_number() && stage.origin(token.start).is_none_or(|origin| origin.own)
        });
        let values = own.filter_map(|token| {
            token
                .text
                .trim_end_matches(['f', 'F', 'u', 'U'])
                .parse::<f32>()
                .ok()
        });
        numbers.extend(
            values
                .filter(|value| {
                    value.fract() == 0.0
                        && exercise
                            .passes
                            .iter()
                            .any(|pass| pass.asks_for(stage.stage))
                })
                .map(|value| value as u32),
        );
    }
    numbers.sort_unstable_by(|a, b| b.cmp(a));
    numbers.dedup();
    numbers
}
