//! What a probe found, as plain data that is also the JSON output.

use serde::{Deserialize, Serialize};

use super::picture;
use super::record::{COUNT_BASE, TYPES};
use crate::gl::Pixels;
use crate::shader::Stage;

/// Before the fragment stage, a "pixel" is an invocation. Where a line is reached several
/// times, the range and the picture are those of the last time.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reading {
    #[serde(rename = "type")]
    pub ty: String,
    pub stage: Stage,
    pub view: String,
    /// None if no pixel was asked for, or if it does not reach the line.
    pub value: Option<Vec<f32>>,
    /// For each component, over its finite values. Empty if there are none.
    pub min: Vec<f32>,
    pub max: Vec<f32>,
    /// NaN or infinite.
    pub nan_pixels: usize,
    pub negative_pixels: usize,
    pub reached_pixels: usize,
    /// How often the chosen pixel reaches the line, and its value each time.
    pub visits: usize,
    pub iterations: Vec<Vec<f32>>,
    pub vertices: Vec<Invocation>,
    /// The magnitude that is full brightness in the picture.
    pub scale: f32,
    /// RGB bytes, the top row first.
    #[serde(with = "serde_bytes", default, skip_serializing_if = "Vec::is_empty")]
    pub picture: Vec<u8>,
}

/// A vertex, or a run of a later stage, with its value each time it reaches the line.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Invocation {
    pub index: usize,
    pub values: Vec<Vec<f32>>,
}

pub(super) fn summary(counts: &Pixels, last: &Pixels, stage: Stage, view: &str) -> Reading {
    let reached: Vec<_> = counts
        .values
        .iter()
        .zip(&last.values)
        .filter(|(count, _)| visits(count) > Some(0))
        .collect();
    let ty = reached
        .first()
        .and_then(|(count, _)| TYPES.get(count[1] as usize))
        .copied()
        .unwrap_or_default();
    let values = || reached.iter().map(|(_, value)| &value[..size_of_type(ty)]);
    let extreme = |pick: fn(f32, f32) -> f32| {
        let of = |component: usize| {
            values()
                .map(|value| value[component])
                .filter(|value| value.is_finite())
                .reduce(pick)
        };
        let each: Vec<_> = (0..size_of_type(ty)).map(of).collect();
        if each.iter().all(Option::is_none) {
            Vec::new()
        } else {
            each.into_iter()
                .map(|one| one.unwrap_or(f32::NAN))
                .collect()
        }
    };
    let (min, max) = (extreme(f32::min), extreme(f32::max));
    Reading {
        ty: ty.to_owned(),
        stage,
        view: view.to_owned(),
        value: None,
        scale: picture::scale(&min, &max),
        min,
        max,
        nan_pixels: values()
            .filter(|value| value.iter().any(|one| !one.is_finite()))
            .count(),
        negative_pixels: values()
            .filter(|value| value.iter().any(|one| *one < 0.0))
            .count(),
        reached_pixels: reached.len(),
        visits: 0,
        iterations: Vec::new(),
        vertices: Vec::new(),
        picture: Vec::new(),
    }
}

/// How often an invocation reached the line, or none where nothing was drawn.
pub(super) fn visits(count: &[f32; 4]) -> Option<usize> {
    (count[0] >= COUNT_BASE).then(|| (count[0] - COUNT_BASE) as usize)
}

pub(super) fn size_of_type(name: &str) -> usize {
    TYPES
        .iter()
        .position(|ty| *ty == name)
        .map_or(0, |number| number % 4 + 1)
}
