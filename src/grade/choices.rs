//! What a student has chosen where the task leaves it to them: free constants, and whole variants.

use serde::{Deserialize, Serialize};

use crate::course::Exercise;
use crate::verdict::FittedConstant;

/// The default is the solution as it is written.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Choices {
    /// A variant that holds for the whole picture.
    pub whole: Option<usize>,
    /// The components of all free constants in turn, or none for the solution's own.
    pub constants: Vec<f32>,
}

impl Choices {
    pub fn constants(&self, exercise: &Exercise) -> Vec<f32> {
        if self.constants.is_empty() {
            exercise.own_constants()
        } else {
            self.constants.clone()
        }
    }

    pub(super) fn with_constants(&self, exercise: &Exercise, constants: Vec<f32>) -> Choices {
        Choices {
            whole: self.whole,
            constants: if constants == exercise.own_constants() {
                Vec::new()
            } else {
                constants
            },
        }
    }

    pub(super) fn shown(&self, exercise: &Exercise) -> Vec<FittedConstant> {
        let digits = if exercise.estimate.is_some() { 2 } else { 3 };
        let constants = self.constants(exercise);
        let shown = exercise
            .split_constants(&constants)
            .map(|(free, values)| FittedConstant {
                name: free.name.clone(),
                value: values.iter().map(|value| rounded(*value, digits)).collect(),
                range: free.range.map(|end| rounded(end, 6)),
            });
        shown.collect()
    }
}

/// People write round numbers, and equal ones share their frames.
pub(super) fn tidied(value: f32) -> f32 {
    let round = rounded(value, 2) as f32;
    match () {
        _ if value.abs() < 2e-4 => 0.0,
        _ if (round - value).abs() <= 0.0015 * value.abs() + 2e-4 * f32::from(value > 0.035) => {
            round
        }
        _ => rounded(value, 4) as f32,
    }
}

/// To this many significant digits.
fn rounded(value: f32, digits: usize) -> f64 {
    format!("{value:.0$e}", digits - 1).parse().unwrap_or(0.0)
}
