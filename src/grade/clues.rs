//! What a mark hands to the debugger: the pixel that tells the most, and how to correct the work.

use serde::{Deserialize, Serialize};

use super::Compared;
use super::frame::STEPS;
use crate::steps::Correction;

/// A pixel counts only as much as the least of those this far from it, so that it lies on no edge.
const REACH: usize = 2;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Clues {
    /// The index of a view, and a pixel of it at the graded size, from the top left.
    pub view: usize,
    pub pixel: [u32; 2],
    pub corrections: Vec<Correction>,
}

impl Clues {
    /// The most wrong pixel of the worst view. Of work that passes, a bright one near the middle of the first.
    pub(super) fn new(
        views: &[Compared],
        passed: bool,
        corrections: Vec<Correction>,
    ) -> Option<Clues> {
        let worst = (0..views.len()).max_by(|a, b| views[*a].score.total_cmp(&views[*b].score))?;
        let view = if passed { 0 } else { worst };
        let Compared {
            yours,
            reference,
            wrong,
            ..
        } = &views[view];
        let [width, height] = yours.size.map(|side| side as usize);
        let worth = |index: usize| match () {
            _ if passed => {
                i32::from(reference.is_drawn(index))
                    * (1 + reference.steps(index).iter().sum::<i32>())
            }
            _ if !wrong.pixels[index] => 0,
            _ if yours.is_nan(index) => 3 * STEPS as i32,
            _ => (0..3)
                .map(|at| (yours.steps(index)[at] - reference.steps(index)[at]).abs())
                .sum(),
        };
        let rank = |index: &usize| {
            let around = [0, REACH, REACH * width]
                .into_iter()
                .flat_map(|step| [index + step, index.wrapping_sub(step)]);
            let least = around
                .map(|near| if near < yours.len() { worth(near) } else { 0 })
                .min()
                .unwrap_or(0);
            let off = (index % width)
                .abs_diff(width / 2)
                .max((index / width).abs_diff(height / 2));
            let nearness = width.max(height) - off;
            (least as usize * nearness, worth(*index))
        };
        let index = (0..yours.len()).max_by_key(rank)?;
        Some(Clues {
            view,
            pixel: [index % width, index / width].map(|at| at as u32),
            corrections,
        })
    }
}
