//! The marks of the last run, as its results.json has them.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use super::report::Basis;

pub const RESULTS: &str = "results.json";

/// By student and exercise.
pub type Earlier = BTreeMap<(String, String), EarlierMark>;

#[derive(Deserialize)]
pub struct EarlierMark {
    pub student: String,
    pub exercise: String,
    pub points: f64,
    pub graded_points: f64,
    pub seed: u64,
    pub renderer: String,
    #[serde(flatten)]
    pub basis: Basis,
    /// This and `page` are absent in a folder without state.json.
    pub work: Option<String>,
    pub page: Option<String>,
}

/// None before a first run.
pub fn read(out: &Path) -> Option<Earlier> {
    let marks: Vec<EarlierMark> =
        serde_json::from_slice(&std::fs::read(out.join(RESULTS)).ok()?).ok()?;
    let keyed = |mark: EarlierMark| ((mark.student.clone(), mark.exercise.clone()), mark);
    (!marks.is_empty()).then(|| marks.into_iter().map(keyed).collect())
}
