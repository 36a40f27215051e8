//! Compares a picture that estimates something from samples, and so is noisy where that is in doubt.
//!
//! The reference is drawn with all free sizes a little smaller, and all a little larger. Where those
//! agree with the solution, the comparison is as strict as ever. Near where they do not, the mean
//! colour around a pixel must lie between theirs.

use super::frame::STEPS;
use super::{Frame, PixelMask};
use crate::course::Estimate;

/// `right` has at least one frame. `is_sized` says whether those come from free sizes. Without any, any pixel may be noisy.
pub(super) fn wrong_pixels(
    yours: &Frame,
    right: &[&Frame],
    own: &Frame,
    is_sized: bool,
    rule: Estimate,
) -> PixelMask {
    let (size, reach, smaller) = (yours.size, rule.scale / 2, right[0]);
    let [first, second] =
        [right[right.len() - 1], own].map(|other| PixelMask::between(smaller, other).pixels);
    let doubt = averaged(
        first
            .iter()
            .zip(second)
            .map(|(first, second)| [f32::from(*first | second | !is_sized)])
            .collect(),
        size,
        reach,
    );
    let means = |frame: &Frame| {
        averaged(
            (0..frame.len())
                .map(|index| frame.steps(index).map(|steps| steps as f32))
                .collect(),
            size,
            reach,
        )
    };
    let (found, bounds): (_, Vec<_>) = (
        means(yours),
        right.iter().map(|frame| means(frame)).collect(),
    );
    let (mut wrong, tolerance) = (
        PixelMask::between(yours, smaller),
        rule.tolerance * STEPS as f32,
    );
    for (at, wrong) in wrong
        .pixels
        .iter_mut()
        .enumerate()
        .filter(|(at, _)| doubt[*at][0] > 1e-4)
    {
        let is_off = |channel: usize| {
            let mut gaps = bounds
                .iter()
                .map(|bound| found[at][channel] - bound[at][channel]);
            gaps.clone().all(|gap| gap > tolerance) || gaps.all(|gap| gap < -tolerance)
        };
        *wrong = yours.is_nan(at) || (0..3).any(is_off);
    }
    wrong
}

/// In steps, over the pixels that are at most `reach` away on both axes.
pub(super) fn mean_around(frame: &Frame, index: usize, reach: u32) -> [f32; 3] {
    let [width, height] = frame.size;
    let near = |at: u32, side: u32| at.saturating_sub(reach)..(at + reach + 1).min(side);
    let (columns, rows) = (
        near(index as u32 % width, width),
        near(index as u32 / width, height),
    );
    let count = (columns.len() * rows.len()) as f32;
    let all = rows.flat_map(|y| {
        columns
            .clone()
            .map(move |x| frame.steps((y * width + x) as usize))
    });
    all.fold([0.0; 3], |sum, steps| {
        [0, 1, 2].map(|at| sum[at] + steps[at] as f32 / count)
    })
}

/// The same for every pixel, along the rows and then down the columns.
fn averaged<const N: usize>(
    mut values: Vec<[f32; N]>,
    size: [u32; 2],
    reach: u32,
) -> Vec<[f32; N]> {
    let ([width, height], reach) = (size.map(|side| side as usize), reach as usize);
    for (lines, length, [line_step, step]) in
        [(height, width, [width, 1]), (width, height, [1, width])]
    {
        let mut sums = vec![[0.0; N]; length + 1];
        for start in (0..lines).map(|line| line * line_step) {
            (0..length).for_each(|at| {
                sums[at + 1] =
                    std::array::from_fn(|part| sums[at][part] + values[start + at * step][part])
            });
            for at in 0..length {
                let (from, to) = (at.saturating_sub(reach), (at + reach + 1).min(length));
                values[start + at * step] = std::array::from_fn(|part| {
                    (sums[to][part] - sums[from][part]) / (to - from) as f32
                });
            }
        }
    }
    values
}
