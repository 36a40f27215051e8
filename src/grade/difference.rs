//! The reference in dim grey, with orange where a frame is too bright, blue where it is too dark,
//! and magenta where it is NaN. It has a palette, which is a third of the bytes to compress.

use std::sync::LazyLock;

use anyhow::Result;
use image::RgbImage;
use multiversion::multiversion;

use super::frame::{NAN, STEPS, steps};
use super::{Frame, PixelMask, encode_png};

const TOO_DARK: [f32; 3] = [60.0, 160.0, 255.0];
const TOO_BRIGHT: [f32; 3] = [255.0, 150.0, 30.0];
const MAGENTA: [u8; 3] = [255, 0, 255];
/// A grey is the sum of the reference's steps over this.
const DIMMING: i32 = 40;
const GREYS: i32 = 3 * STEPS as i32 / DIMMING + 1;
/// Of each colour, one for every level of error. Larger errors take the last.
const SHADES: i32 = 64;

/// The greys, the shades of too dark, the shades of too bright, and magenta.
static PALETTE: LazyLock<Vec<[u8; 3]>> = LazyLock::new(|| {
    // The faintest wrong pixel must still stand out from the grey.
    let strength = |level: i32| 0.45 + 0.55 * (level as f32 / (SHADES - 1) as f32).sqrt();
    let shades =
        |full: [f32; 3]| (0..SHADES).map(move |level| full.map(|c| (c * strength(level)) as u8));
    (0..GREYS)
        .map(|grey| [grey as u8; 3])
        .chain(shades(TOO_DARK))
        .chain(shades(TOO_BRIGHT))
        .chain([MAGENTA])
        .collect()
});

pub struct Difference {
    size: [u32; 2],
    /// Places in the palette.
    pixels: Vec<u8>,
}

impl Difference {
    pub fn new(yours: &Frame, reference: &Frame, wrong: &PixelMask) -> Difference {
        let mut pixels = vec![0; yours.len()];
        paint(&mut pixels, &yours.texels, &reference.texels, &wrong.pixels);
        Difference {
            size: yours.size,
            pixels,
        }
    }

    pub fn to_image(&self) -> RgbImage {
        let mut image = RgbImage::new(self.size[0], self.size[1]);
        for (pixel, &place) in image.as_chunks_mut().0.iter_mut().zip(&self.pixels) {
            *pixel = PALETTE[usize::from(place)];
        }
        image
    }

    pub(super) fn encode(&self) -> Result<Vec<u8>> {
        encode_png(self.size, &self.pixels, |encoder| {
            encoder.set_color(png::ColorType::Indexed);
            encoder.set_palette(PALETTE.as_flattened());
            encoder.set_compression(png::Compression::Fastest);
            Ok(())
        })
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn paint(pixels: &mut [u8], yours: &[u32], reference: &[u32], wrong: &[bool]) {
    for (((pixel, &yours), &reference), &wrong) in
        pixels.iter_mut().zip(yours).zip(reference).zip(wrong)
    {
        let ([r, g, b], [red, green, blue]) = (steps(yours), steps(reference));
        let over = (r - red).max(g - green).max(b - blue);
        let under = (red - r).max(green - g).max(blue - b);
        let shade = SHADES * i32::from(over >= under) + (over.max(under) >> 2).min(SHADES - 1);
        let grey = i32::from((red + green + blue) as u16 / DIMMING as u16);
        let number = if wrong { GREYS + shade } else { grey };
        *pixel = if yours & NAN == 0 {
            number
        } else {
            GREYS + 2 * SHADES
        } as u8;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_error_has_its_colour_and_the_rest_is_dim() {
        let frame = |texels: [u32; 6]| Frame {
            size: [6, 1],
            texels: texels.into(),
        };
        let white = STEPS | STEPS << 10 | STEPS << 20;
        let yours = frame([white, 0, white, 507, NAN, 503]);
        let reference = frame([white, white, 0, 500, 0, 500]);
        let difference =
            Difference::new(&yours, &reference, &PixelMask::between(&yours, &reference));
        let shown = difference.to_image();
        let [right, dark, bright, faint, nan, within] =
            [0, 1, 2, 3, 4, 5].map(|x| shown.get_pixel(x, 0).0);
        assert_eq!([right, within], [[76; 3], [12; 3]]);
        assert_eq!(
            [dark, bright, nan],
            [[60, 160, 255], [255, 150, 30], MAGENTA]
        );
        assert!(
            faint[0] > 120 && faint[0] < 255 && faint[2] < 30,
            "{faint:?}"
        );

        let saved = image::load_from_memory(&difference.encode().unwrap()).unwrap();
        assert_eq!(saved.into_rgb8(), shown);
    }
}
