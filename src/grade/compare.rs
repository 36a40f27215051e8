//! The one comparator: which pixels are wrong, and the score that they add up to.

use std::ops::Range;

use multiversion::multiversion;

use super::Frame;

/// 1.5/255, which an 8-bit screenshot of a right picture stays within.
pub const TOLERANCE_STEPS: u32 = 6;
/// Right answers differ on lone pixels along edges, so these weigh less than patches. They still
/// count, or stripes and speckle would pass.
const LONE_PIXEL_WEIGHT: f64 = 0.1;

/// Which pixels of a picture are wrong, the top row first.
#[derive(Clone)]
pub struct PixelMask {
    pub pixels: Vec<bool>,
    width: usize,
}

impl PixelMask {
    /// Both frames have one size. A NaN pixel matches only another, and no reference has one.
    pub fn between(yours: &Frame, expected: &Frame) -> PixelMask {
        PixelMask::in_span(yours, expected, 0..yours.len())
    }

    /// `span` is a run of whole rows, in pixels. Its score is never above the whole frame's.
    pub fn in_span(yours: &Frame, expected: &Frame, span: Range<usize>) -> PixelMask {
        assert_eq!(yours.size, expected.size);
        let mut pixels = vec![false; span.len()];
        find_wrong(
            &mut pixels,
            &yours.texels[span.clone()],
            &expected.texels[span],
        );
        PixelMask {
            pixels,
            width: yours.size[0] as usize,
        }
    }

    /// Keeps only the pixels that are wrong in `other` too.
    pub fn intersect(&mut self, other: &PixelMask) {
        self.pixels
            .iter_mut()
            .zip(&other.pixels)
            .for_each(|(wrong, also)| *wrong &= also);
    }

    /// Lets off the pixels of `mask`.
    pub fn excuse(&mut self, mask: &PixelMask) {
        self.pixels
            .iter_mut()
            .zip(&mask.pixels)
            .for_each(|(wrong, masked)| *wrong &= !masked);
    }

    pub fn count(&self) -> usize {
        count(&self.pixels)
    }

    /// A wrong pixel, from the top left, in the run of 32 pixels that has the most.
    pub fn densest(&self) -> Option<[u32; 2]> {
        let (run, pixels) = self
            .pixels
            .chunks(32)
            .enumerate()
            .max_by_key(|(_, run)| run.iter().filter(|wrong| **wrong).count())?;
        let index = 32 * run + pixels.iter().position(|wrong| *wrong)?;
        Some([index % self.width, index / self.width].map(|at| at as u32))
    }

    /// The share of `drawn_pixels` that starts a 2x2 block of wrong pixels, at any offset, or a
    /// tenth of the share that is wrong at all, whichever is more.
    pub fn score(&self, drawn_pixels: usize) -> f64 {
        let count = self.count();
        if count == 0 {
            return 0.0;
        }
        let blocks = count_blocks(&self.pixels, self.width);
        f64::from(blocks).max(LONE_PIXEL_WEIGHT * count as f64) / drawn_pixels.max(1) as f64
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn find_wrong(wrong: &mut [bool], yours: &[u32], expected: &[u32]) {
    for ((wrong, a), b) in wrong.iter_mut().zip(yours).zip(expected) {
        // Signed and unshifted, this takes the fewest vector instructions.
        let off = |shift: u32| {
            let channel = |texel: &u32| (texel & 1023 << shift) as i32;
            (channel(a) - channel(b)).abs() > (TOLERANCE_STEPS << shift) as i32
        };
        *wrong = off(0) | off(10) | off(20) | ((a ^ b) >> 31 != 0);
    }
}

/// Runs that are too short to overflow a byte are added up a whole register at a time.
const RUN: usize = 128;

#[multiversion(targets("x86_64+avx2"))]
fn count(pixels: &[bool]) -> usize {
    let mut count = 0;
    for run in pixels.chunks(RUN) {
        let mut in_run = 0_u8;
        for &wrong in run {
            in_run = in_run.wrapping_add(wrong.into());
        }
        count += usize::from(in_run);
    }
    count
}

/// The pixels that are the top left of a 2x2 block of wrong ones.
#[multiversion(targets("x86_64+avx2"))]
fn count_blocks(pixels: &[bool], width: usize) -> u32 {
    let (mut blocks, mut starts) = (0, vec![false; width]);
    for (above, below) in pixels.chunks(width).zip(pixels.chunks(width).skip(1)) {
        let (left, right) = (above.iter().zip(below), above[1..].iter().zip(&below[1..]));
        for (start, ((a, b), (c, d))) in starts.iter_mut().zip(left.zip(right)) {
            *start = a & b & c & d;
        }
        blocks += count(&starts);
    }
    blocks as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    fn score(texel: impl Fn(u32, u32) -> u32) -> f64 {
        let frame = |texel: &dyn Fn(u32, u32) -> u32| Frame {
            size: [100, 100],
            texels: (0..10_000).map(|i| texel(i % 100, i / 100)).collect(),
        };
        PixelMask::between(&frame(&texel), &frame(&|_, _| 500)).score(10_000)
    }

    #[test]
    fn the_tolerance_is_one_and_a_half_levels() {
        assert_eq!(score(|_, _| 506), 0.0);
        assert!(score(|_, _| 507) > 0.98);
    }

    #[test]
    fn a_patch_counts_wherever_it_lies() {
        for corner in [10, 11] {
            let inside = |at| (corner..corner + 2).contains(&at);
            assert_eq!(
                score(|x, y| if inside(x) && inside(y) { 0 } else { 500 }),
                1e-4
            );
        }
    }

    #[test]
    fn checks_and_stripes_count_though_they_fill_no_block() {
        assert_eq!(score(|x, y| 500 * ((x + y) % 2)), 0.05);
        assert_eq!(score(|x, _| 500 * (x % 2)), 0.05);
    }

    #[test]
    fn nan_is_wrong_even_where_its_other_bits_match() {
        assert!(score(|_, _| 500 | 1 << 31) > 0.98);
    }
}
