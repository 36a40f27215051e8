//! The answers that an audit hands in, each with what is expected of it.

use anyhow::Result;

use crate::course::Exercise;
use crate::fit::value_in;
use crate::shader::Submission;

/// With more free constants than this, some corners of their ranges stand for the rest.
const MOST_CORNER_BITS: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Expected {
    Right,
    Starter,
    Mistake,
    /// A mistake with other free constants than the solution's. These may make it faint, so it only has to fail.
    Failing,
}

pub(super) struct Answer {
    pub name: String,
    pub expected: Expected,
    pub submission: Submission,
}

/// Those that the author wrote.
pub(super) fn written(exercise: &Exercise) -> Result<Vec<Answer>> {
    let answer = |name: &str, expected, submission| Answer {
        name: name.to_owned(),
        expected,
        submission,
    };
    let mut answers = vec![
        answer("solution", Expected::Right, exercise.solution()?),
        answer("starter", Expected::Starter, exercise.starter()?),
    ];
    answers.extend(
        exercise
            .rewrites()?
            .into_iter()
            .map(|(name, files)| answer(&name, Expected::Right, files)),
    );
    for (index, variant) in exercise.variants.iter().enumerate() {
        let expected = if variant.is_accepted() {
            Expected::Right
        } else {
            Expected::Mistake
        };
        answers.push(answer(&variant.name, expected, exercise.variant(&[index])?));
    }
    Ok(answers)
}

/// The first seed tries the corners of the free constants' ranges. Each later one tries the solution and
/// every variant at a place within them.
pub(super) fn with_other_constants(
    exercise: &Exercise,
    seed: u64,
    is_first: bool,
) -> Result<Vec<Answer>> {
    let (mut answers, mut random) = (Vec::new(), fastrand::Rng::with_seed(seed));
    let mut add = |name: &str, expected, submission, constants: &[f32]| {
        let values: Vec<_> = exercise
            .split_constants(constants)
            .map(|(free, values)| format!("{} = {values:?}", free.constant))
            .collect();
        answers.push(Answer {
            name: format!("{name} with {}", values.join(", ")),
            expected,
            submission: exercise.with_constants(submission, constants),
        });
    };
    let count = exercise.free.len();
    if count > 0 && is_first {
        for corner in 0..1_u64 << count.min(MOST_CORNER_BITS) {
            let corner = corner | random.u64(..) << MOST_CORNER_BITS;
            let ends = exercise.free.iter().enumerate().flat_map(|(at, free)| {
                vec![free.range[(corner >> (at % 64) & 1) as usize]; free.value.len()]
            });
            add(
                "solution",
                Expected::Right,
                exercise.solution()?,
                &ends.collect::<Vec<_>>(),
            );
        }
    } else if count > 0 {
        let inside = |range| format!("{:.2e}", value_in(range, 0.01 + 0.98 * random.f32())).parse();
        let constants = exercise
            .constant_ranges()
            .into_iter()
            .map(inside)
            .collect::<Result<Vec<f32>, _>>()?;
        add(
            "solution",
            Expected::Right,
            exercise.solution()?,
            &constants,
        );
        for (index, variant) in exercise.variants.iter().enumerate() {
            add(
                &variant.name,
                if variant.is_accepted() {
                    Expected::Right
                } else {
                    Expected::Failing
                },
                exercise.variant(&[index])?,
                &constants,
            );
        }
    }
    answers.extend(with_other_count(exercise, &mut random, is_first)?);
    Ok(answers)
}

/// The solution with some count in its range, and after the first seed each mistake too.
fn with_other_count(
    exercise: &Exercise,
    random: &mut fastrand::Rng,
    is_first: bool,
) -> Result<Vec<Answer>> {
    let Some(count) = &exercise.count else {
        return Ok(Vec::new());
    };
    let value = value_in(count.range.map(|end| end as f32), random.f32()).round() as u32;
    let other = exercise.with_count(value);
    let answer = |name: &str, expected, submission| Answer {
        name: format!("{name} with {} = {value}", count.constant),
        expected,
        submission,
    };
    let mut answers = vec![answer("solution", Expected::Right, other.solution()?)];
    for (index, variant) in exercise.mistaken_variants().filter(|_| !is_first) {
        answers.push(answer(
            &variant.name,
            Expected::Failing,
            other.variant(&[index])?,
        ));
    }
    Ok(answers)
}
