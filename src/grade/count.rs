//! Finds how many steps failing work takes, so that it is held against the solution with as many.

use anyhow::Result;

use super::{Compared, Grader};
use crate::course::{Count, Exercise};
use crate::shader::Submission;
use crate::steps::whole_numbers;
use crate::verdict::FittedConstant;

/// Each costs a draw.
const MOST_TRIED: usize = 4;

impl Grader {
    /// The exercise with the work's own count, if that is not the solution's.
    pub(super) fn with_count_of(
        &mut self,
        exercise: &Exercise,
        work: &Submission,
        views: &[Compared],
    ) -> Result<Option<Exercise>> {
        let worst = views.iter().max_by(|a, b| a.score.total_cmp(&b.score));
        let Some((count, worst)) = exercise
            .count
            .as_ref()
            .zip(worst)
            .filter(|(_, worst)| worst.score > exercise.threshold / 4.0)
        else {
            return Ok(None);
        };
        let mut numbers = whole_numbers(exercise, work);
        numbers.retain(|number| (count.range[0] / 4 + 1..=4 * count.range[1]).contains(number));
        // Other loops are shorter, so a number outside the range is the count only if the picture says so.
        match numbers.iter().any(|number| count.allows(*number)) {
            true => numbers.retain(|number| count.allows(*number)),
            false => numbers.insert(0, count.value),
        }
        numbers.truncate(MOST_TRIED);
        let mut best = (usize::MAX, numbers[0]);
        for &number in numbers.iter().filter(|_| numbers.len() > 1) {
            let other = if number == count.value {
                exercise
            } else {
                &exercise.with_count(number)
            };
            let frame = self.answers.reference(other, &worst.spec)?;
            let off = |index| (0..3).map(move |at| (index, at));
            let distance = (0..frame.len())
                .flat_map(off)
                .map(|(index, at)| {
                    frame.steps(index)[at].abs_diff(worst.yours.steps(index)[at]) as usize
                })
                .sum();
            best = if distance < best.0 {
                (distance, number)
            } else {
                best
            };
        }
        Ok((best.1 != count.value).then(|| exercise.with_count(best.1)))
    }
}

/// A count under its range. More steps than the range has only come nearer to the truth.
pub(super) fn too_few(exercise: &Exercise) -> Option<FittedConstant> {
    let Count {
        name, range, value, ..
    } = exercise.count.clone()?;
    (value < range[0]).then(|| FittedConstant {
        name,
        value: vec![value.into()],
        range: range.map(f64::from),
    })
}
