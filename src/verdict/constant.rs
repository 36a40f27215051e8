//! A free constant, with the value that fits a student's pictures.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FittedConstant {
    pub name: String,
    /// Its components.
    pub value: Vec<f64>,
    pub range: [f64; 2],
}

impl FittedConstant {
    pub fn is_in_range(&self) -> bool {
        self.value
            .iter()
            .all(|value| (self.range[0]..=self.range[1]).contains(value))
    }
}

impl std::fmt::Display for FittedConstant {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (values, [low, high]) = (
            self.value.iter().map(f64::to_string).collect::<Vec<_>>(),
            self.range,
        );
        write!(
            out,
            "{} fits as {} (free from {low} to {high})",
            self.name,
            values.join(", ")
        )
    }
}
