//! A small summary of a wrong picture, by which equal ones are grouped.

use std::ops::Range;

use multiversion::multiversion;
use serde::{Deserialize, Serialize};

use super::Compared;
use super::frame::steps;

/// Cells a side.
const CELLS: usize = 16;
/// In steps of 1/1020. A few edge pixels move a cell's mean by less.
const TOLERANCE: u16 = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Signature {
    /// Each view's mean colour by cell.
    means: Vec<u16>,
    scores: Vec<f64>,
}

impl Signature {
    pub(super) fn new(views: &[Compared]) -> Signature {
        let mut means = Vec::new();
        for frame in views.iter().map(|view| &view.yours) {
            let [width, height] = frame.size.map(|side| side as usize);
            let span = |cell: usize, side: usize| cell * side / CELLS..(cell + 1) * side / CELLS;
            for cell in 0..CELLS * CELLS {
                let (columns, rows) = (span(cell % CELLS, width), span(cell / CELLS, height));
                let pixels = (columns.len() * rows.len()).max(1) as i32;
                let sum = cell_sum(&frame.texels, width, columns, rows);
                means.extend(sum.map(|sum| (sum / pixels) as u16));
            }
        }
        Signature {
            means,
            scores: views.iter().map(|view| view.score).collect(),
        }
    }

    /// Whether two pictures of one exercise and seed are the same, up to rounding.
    pub fn matches(&self, other: &Signature) -> bool {
        let close = |(a, b): (&f64, &f64)| (a - b).abs() <= 0.001 + 0.02 * a.max(*b);
        self.means.len() == other.means.len()
            && self.scores.iter().zip(&other.scores).all(close)
            && self
                .means
                .iter()
                .zip(&other.means)
                .all(|(a, b)| a.abs_diff(*b) <= TOLERANCE)
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn cell_sum(texels: &[u32], width: usize, columns: Range<usize>, rows: Range<usize>) -> [i32; 3] {
    let mut sum = [0; 3];
    for row in rows {
        for &texel in &texels[row * width..][columns.clone()] {
            let [red, green, blue] = steps(texel);
            sum = [sum[0] + red, sum[1] + green, sum[2] + blue];
        }
    }
    sum
}
