//! Chooses the pixels that free constants are fitted at, and reads the student's colours there.

use super::frame::{STEPS, index_at, pixel_at};
use super::{Compared, Frame, PixelMask, ViewPixel, estimate};
use crate::course::Exercise;

/// Of each kind, in each view.
const SAMPLES: usize = 40;

/// Those that differ, and for an exact picture the brightest and any others too.
pub(super) fn telling_pixels(exercise: &Exercise, views: &[Compared]) -> Vec<ViewPixel> {
    let mut pixels = Vec::new();
    for (number, view) in views
        .iter()
        .enumerate()
        .filter(|(_, view)| view.spec.size == views[0].spec.size)
    {
        let differing = wrong(&PixelMask::between(&view.yours, &view.reference));
        let drawn: Vec<_> = (0..view.yours.len())
            .step_by(3)
            .filter(|index| view.reference.is_drawn(*index))
            .collect();
        pixels.extend(spread(view, number, &drawn, SAMPLES));
        if exercise.estimate.is_some() {
            pixels.extend(spread(view, number, &differing, 3 * SAMPLES));
            continue;
        }
        let tone = |frame: &Frame, index: usize| frame.steps(index).iter().sum::<i32>();
        let gain = |index: usize| tone(&view.yours, index) - tone(&view.reference, index);
        let keys: [&dyn Fn(usize) -> i32; 3] =
            [&|index| -tone(&view.yours, index), &gain, &|index| {
                -gain(index)
            }];
        for key in keys {
            let mut sorted = drawn.clone();
            sorted.sort_by_cached_key(|index| key(*index));
            pixels.extend(spread(
                view,
                number,
                &sorted[..sorted.len() / 40],
                SAMPLES * 3 / 4,
            ));
        }
    }
    pixels
}

fn wrong(mask: &PixelMask) -> Vec<usize> {
    (0..mask.pixels.len())
        .filter(|index| mask.pixels[*index])
        .collect()
}

fn spread(view: &Compared, number: usize, indices: &[usize], count: usize) -> Vec<ViewPixel> {
    let chosen = indices.iter().step_by((indices.len() / count) | 1);
    chosen
        .map(|index| (number, pixel_at(&view.yours, *index)))
        .collect()
}

/// The student's colours. An estimate's noise is averaged out over a few pixels.
pub(super) fn targets(
    exercise: &Exercise,
    views: &[Compared],
    pixels: &[ViewPixel],
) -> Vec<[f32; 3]> {
    let reach = exercise.estimate.map_or(0, |estimate| estimate.scale / 4);
    let color = |&(view, pixel): &ViewPixel| {
        let frame = &views[view].yours;
        let index = index_at(frame.size, pixel);
        match frame.is_nan(index) {
            true => [f32::NAN; 3],
            false => estimate::mean_around(frame, index, reach).map(|steps| steps / STEPS as f32),
        }
    };
    pixels.iter().map(color).collect()
}

/// More pixels for a second fit, among those that the first has left wrong.
pub(super) fn wrong_pixels(views: &[Compared]) -> impl Iterator<Item = ViewPixel> {
    let of_view =
        |(number, view): (usize, &Compared)| spread(view, number, &wrong(&view.wrong), 2 * SAMPLES);
    views
        .iter()
        .enumerate()
        .filter(|(_, view)| view.spec.size == views[0].spec.size)
        .flat_map(of_view)
}
