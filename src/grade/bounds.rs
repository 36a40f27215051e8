//! Compares a picture that converges as the student takes more steps, with those at the ends of what they may choose.

use std::rc::Rc;

use super::compare::TOLERANCE_STEPS;
use super::{Frame, PixelMask};

/// Right answers that are this far apart in a pixel show different things there, such as a hit and a miss.
const JUMP_STEPS: i32 = 48;
/// In pixels: how far from such a place another choice may have its own.
const REACH: u32 = 2;

/// Lets off each pixel that lies between the solution and the `ends`. Near where those jump apart,
/// it may lie anywhere among their pixels around it.
pub(super) fn excuse(wrong: &mut PixelMask, yours: &Frame, solution: &Frame, ends: &[Rc<Frame>]) {
    if ends.is_empty() {
        return;
    }
    let [width, height] = yours.size;
    let around = |index: usize| {
        let near = |at: u32, side: u32| at.saturating_sub(REACH)..(at + REACH + 1).min(side);
        let columns = near(index as u32 % width, width);
        near(index as u32 / width, height)
            .flat_map(move |y| columns.clone().map(move |x| (y * width + x) as usize))
    };
    let span = |index: usize| {
        let own = solution.steps(index).map(|steps| [steps; 2]);
        ends.iter()
            .map(|end| end.steps(index).map(|steps| [steps; 2]))
            .fold(own, joined)
    };
    let spans: Vec<_> = (0..yours.len()).map(span).collect();
    let jumps = |index: usize| {
        spans[index]
            .iter()
            .any(|[low, high]| high - low > JUMP_STEPS)
    };
    for (index, wrong) in wrong
        .pixels
        .iter_mut()
        .enumerate()
        .filter(|(_, wrong)| **wrong)
    {
        let span = match around(index).any(jumps) {
            true => around(index)
                .map(|near| spans[near])
                .fold(spans[index], joined),
            false => spans[index],
        };
        let is_outside = |(found, [low, high]): (i32, [i32; 2])| {
            (found - found.clamp(low, high)).unsigned_abs() > TOLERANCE_STEPS
        };
        *wrong = yours.is_nan(index) || yours.steps(index).into_iter().zip(span).any(is_outside);
    }
}

/// The least and the greatest of each channel.
fn joined(a: [[i32; 2]; 3], b: [[i32; 2]; 3]) -> [[i32; 2]; 3] {
    std::array::from_fn(|at| [a[at][0].min(b[at][0]), a[at][1].max(b[at][1])])
}
