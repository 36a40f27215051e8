//! Rough distances from a student's picture, for ranking guesses. They never decide a verdict.

use super::frame::{STEPS, nearest_whole};
use super::{Compared, Frame};

/// About how many pixels are looked at.
const SAMPLES: usize = 1500;

/// Pixels of one view that the reference draws or the student has wrong, apart from NaN.
pub(super) struct Samples {
    indices: Vec<usize>,
    yours: Sampled,
    pub reference: Sampled,
}

/// The channels of those pixels in one frame. As a flat run of floats, a hundred pairs of frames
/// are compared several channels at a time.
#[derive(Clone)]
pub(super) struct Sampled(Vec<f32>);

impl Samples {
    pub fn of(view: &Compared) -> Samples {
        let tells = |&index: &usize| {
            (view.reference.is_drawn(index) || view.wrong.pixels[index])
                && !view.yours.is_nan(index)
        };
        // An odd stride does not fall into columns.
        let stride = (view.drawn_pixels / SAMPLES) | 1;
        let indices: Vec<_> = (0..view.yours.len())
            .step_by(stride)
            .filter(tells)
            .collect();
        Samples {
            yours: sample(&view.yours, &indices),
            reference: sample(&view.reference, &indices),
            indices,
        }
    }

    pub fn take(&self, frame: &Frame) -> Sampled {
        sample(frame, &self.indices)
    }

    /// How far the student's picture is from another.
    pub fn error(&self, other: &Sampled) -> u32 {
        self.error_together(other, &self.reference)
    }

    /// The same for a picture with the changes of both, guessed as their sum or their product.
    pub fn error_together(&self, first: &Sampled, second: &Sampled) -> u32 {
        let miss = |((yours, &plain), (a, b)): ((&f32, &f32), (&f32, &f32))| {
            let sum = a + b - plain;
            let product = if plain == 0.0 { sum } else { a * b / plain };
            let off = |guess: f32| (guess.clamp(0.0, STEPS as f32) - yours).abs();
            nearest_whole(off(sum).min(off(product)))
        };
        let known = self.yours.0.iter().zip(&self.reference.0);
        known.zip(first.0.iter().zip(&second.0)).map(miss).sum()
    }
}

fn sample(frame: &Frame, indices: &[usize]) -> Sampled {
    let steps = indices.iter().flat_map(|&index| frame.steps(index));
    Sampled(steps.map(|step| step as f32).collect())
}
