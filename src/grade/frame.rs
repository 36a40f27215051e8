//! A picture as it is compared: ten bits a channel, and two flags a pixel.

use image::{Rgb, RgbImage};
use multiversion::multiversion;
use serde::{Deserialize, Serialize};

use crate::course::Exercise;
use crate::gl::Pixels;
use crate::render::{Rendered, encode_srgb};
use crate::scene::Image;
use crate::shader::Signal;

/// Four steps to each of a screenshot's 255.
pub(super) const STEPS: u32 = 1020;
const DRAWN: u32 = 1 << 30;
pub(super) const NAN: u32 = 1 << 31;

/// The number of a view, and a pixel of it from the bottom left.
pub type ViewPixel = (usize, [u32; 2]);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub size: [u32; 2],
    /// The top row first.
    pub(super) texels: Vec<u32>,
}

impl Frame {
    /// Flags NaN and infinity, then clamps, and encodes if the exercise is sRGB.
    pub fn new(
        Rendered {
            color: pixels,
            signals,
        }: &Rendered,
        exercise: &Exercise,
    ) -> Frame {
        let background = exercise.background;
        // Apart, the linear case has no branch, and is done several pixels at a time.
        let mut texels = if exercise.srgb {
            pack(pixels, background, encode_srgb)
        } else {
            pack(pixels, background, |linear| linear)
        };
        let from_top = signals
            .chunks(pixels.size[0].max(1) as usize)
            .rev()
            .flatten();
        for (texel, &signal) in texels.iter_mut().zip(from_top) {
            if Signal::from(signal) == Signal::Backdrop {
                *texel &= !DRAWN;
            }
        }
        Frame {
            size: pixels.size,
            texels,
        }
    }

    /// A screenshot, whose alpha is ignored.
    pub fn from_image(image: &Image) -> Frame {
        let rgb = image.pixels.to_rgb8();
        let pack = |Rgb(c): &Rgb<u8>| (0..3).map(|i| (4 * u32::from(c[i])) << (10 * i)).sum();
        Frame {
            size: rgb.dimensions().into(),
            texels: rgb.pixels().map(pack).collect(),
        }
    }

    /// Opaque. A NaN channel is black.
    pub fn to_image(&self) -> RgbImage {
        let mut image = RgbImage::new(self.size[0], self.size[1]);
        fill_bytes(image.as_chunks_mut().0, &self.texels);
        image
    }

    /// The same flags, with colours from 0 to 1 by their places.
    pub(super) fn recolored(&self, color: impl Fn(usize) -> [f32; 3]) -> Frame {
        let texel = |(index, texel): (usize, &u32)| {
            let [red, green, blue] = color(index).map(|value| nearest_whole(value * STEPS as f32));
            red | green << 10 | blue << 20 | texel & (DRAWN | NAN)
        };
        Frame {
            size: self.size,
            texels: self.texels.iter().enumerate().map(texel).collect(),
        }
    }

    pub(super) fn mean_with(&self, other: &Frame) -> Frame {
        self.recolored(|index| {
            [0, 1, 2].map(|at| {
                (self.steps(index)[at] + other.steps(index)[at]) as f32 / (2 * STEPS) as f32
            })
        })
    }

    pub fn len(&self) -> usize {
        self.texels.len()
    }

    /// Red, green and blue, from 0 to 1020.
    pub fn steps(&self, index: usize) -> [i32; 3] {
        steps(self.texels[index])
    }

    pub fn is_drawn(&self, index: usize) -> bool {
        self.texels[index] & DRAWN != 0
    }

    /// NaN or infinite.
    pub fn is_nan(&self, index: usize) -> bool {
        self.texels[index] & NAN != 0
    }

    /// Whether all of it is one colour.
    pub fn is_flat(&self) -> bool {
        (0..self.len()).all(|index| self.steps(index) == self.steps(0))
    }

    pub fn drawn_pixels(&self) -> usize {
        flagged(&self.texels, DRAWN)
    }

    pub fn nan_pixels(&self) -> usize {
        flagged(&self.texels, NAN)
    }
}

/// From the bottom left.
pub(super) fn pixel_at(frame: &Frame, index: usize) -> [u32; 2] {
    let [width, height] = frame.size;
    [index as u32 % width, height - 1 - index as u32 / width]
}

/// The inverse of [`pixel_at`].
pub(super) fn index_at([width, height]: [u32; 2], [x, y]: [u32; 2]) -> usize {
    ((height - 1 - y) * width + x) as usize
}

#[multiversion(targets("x86_64+avx2"))]
fn flagged(texels: &[u32], flag: u32) -> usize {
    let mut count = 0;
    for texel in texels {
        count += u32::from(texel & flag != 0);
    }
    count as usize
}

#[multiversion(targets("x86_64+avx2"))]
fn fill_bytes(pixels: &mut [[u8; 3]], texels: &[u32]) {
    for (pixel, &texel) in pixels.iter_mut().zip(texels) {
        // No channel is over 1020, so the rounding never carries into the next.
        let rounded = texel.wrapping_add(2 | 2 << 10 | 2 << 20);
        *pixel = [
            (rounded >> 2) as u8,
            (rounded >> 12) as u8,
            (rounded >> 22) as u8,
        ];
    }
}

fn pack(pixels: &Pixels, background: [f32; 3], encode: impl Fn(f32) -> f32) -> Vec<u32> {
    let step = |value: f32| {
        let clamped = if value > 0.0 { value.min(1.0) } else { 0.0 };
        nearest_whole(encode(clamped) * STEPS as f32)
    };
    let texel = |&[red, green, blue, _]: &[f32; 4]| {
        let finite = red.is_finite() & green.is_finite() & blue.is_finite();
        let covered = (red != background[0]) | (green != background[1]) | (blue != background[2]);

        let flags = (u32::from(covered) * DRAWN) | (u32::from(!finite) * NAN);
        step(red) | step(green) << 10 | step(blue) << 20 | flags
    };
    let mut texels = Vec::with_capacity(pixels.values.len());
    for row in pixels.rows_from_top() {
        texels.extend(row.iter().map(texel));
    }
    texels
}

/// For 0 to 1023. The addition leaves it in the float's low bits, far faster than `as` would.
pub(super) fn nearest_whole(value: f32) -> u32 {
    (value + (1 << 23) as f32).to_bits() & 1023
}

/// Red, green and blue.
#[inline(always)]
pub(super) fn steps(texel: u32) -> [i32; 3] {
    let channel = |shift: u32| (texel >> shift & 1023) as i32;
    [channel(0), channel(10), channel(20)]
}
