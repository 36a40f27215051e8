//! Bilinear, repeating textures without mipmaps, and the sRGB curve.

use glam::{DVec2, DVec4, Vec4};
use image::{DynamicImage, Rgba32FImage};

pub struct Texture {
    texels: Rgba32FImage,
    is_srgb: bool,
}

impl Texture {
    pub fn new(image: DynamicImage, is_srgb: bool) -> Texture {
        let texels = image.flipv().into_rgba32f();
        Texture { texels, is_srgb }
    }

    /// `uv` is from the bottom left of the image, always. Where an exercise puts the origin at
    /// the top, the harness flips meshes and images alike, so the picture must not change.
    pub fn sample(&self, uv: DVec2) -> DVec4 {
        let size = self.size();
        let place = uv * size - 0.5;
        let (corner, weight) = (place.floor(), place - place.floor());
        let texel = |x, y| self.texel((corner + DVec2::new(x, y)).rem_euclid(size));
        let row = |y| texel(0.0, y).lerp(texel(1.0, y), weight.x);
        row(0.0).lerp(row(1.0), weight.y)
    }

    pub fn size(&self) -> DVec2 {
        DVec2::new(self.texels.width().into(), self.texels.height().into())
    }

    fn texel(&self, at: DVec2) -> DVec4 {
        let stored = Vec4::from(self.texels.get_pixel(at.x as u32, at.y as u32).0).as_dvec4();
        if self.is_srgb {
            stored.truncate().map(linear_from_srgb).extend(stored.w)
        } else {
            stored
        }
    }
}

pub fn srgb_from_linear(value: f64) -> f64 {
    if value <= 0.0031308 {
        12.92 * value
    } else {
        1.055 * value.powf(1.0 / 2.4) - 0.055
    }
}

fn linear_from_srgb(value: f64) -> f64 {
    if value <= 0.04045 {
        value / 12.92
    } else {
        ((value + 0.055) / 1.055).powf(2.4)
    }
}
