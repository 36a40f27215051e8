//! One draw as the window holds it: its values, and the colours that stand for them.

use std::sync::Arc;

use egui::{Color32, ColorImage};
use glam::Vec3;
use image::RgbImage;

use crate::gl::Pixels;
use crate::grade::Frame;
use crate::scene::Camera;
use crate::verdict::count;

const NOTHING: Color32 = Color32::from_rgb(16, 18, 23);
const NOT_A_NUMBER: Color32 = Color32::from_rgb(255, 0, 255);

pub struct Layer {
    pub image: Arc<ColorImage>,
    /// What was written, unclamped. A pack's frame has no such values.
    pub pixels: Option<Pixels>,
    /// How many channels of `pixels` mean something.
    pub components: usize,
    /// The colour as the grader compares it.
    pub frame: Option<Arc<Frame>>,
    /// Says how to read the colours.
    pub legend: String,
}

impl Layer {
    pub fn color(frame: Arc<Frame>, pixels: Option<Pixels>) -> Layer {
        Layer {
            image: color_image(&frame.to_image()),
            pixels,
            components: 3,
            frame: Some(frame),
            legend: String::new(),
        }
    }

    pub fn nan(pixels: Pixels) -> Layer {
        let is_nan = |value: &[f32; 4]| !Vec3::from_slice(value).is_finite();
        let legend = match pixels.values.iter().filter(|value| is_nan(value)).count() {
            0 => "No pixel is NaN or infinite".to_owned(),
            found => format!("Magenta: NaN or infinite, on {}", count(found, "pixel")),
        };
        Layer::painted(pixels, 3, legend, |value| {
            let grey = Vec3::from_slice(&value).saturate().element_sum() / 8.0;
            Some(Vec3::splat(grey))
        })
    }

    pub fn normals(pixels: Pixels) -> Layer {
        let legend = "The mesh's normals in world space, as (n + 1) / 2".to_owned();
        Layer::painted(pixels, 3, legend, |value| {
            (value[3] > 0.0).then(|| (Vec3::from_slice(&value) + 1.0) / 2.0)
        })
    }

    pub fn uvs(pixels: Pixels) -> Layer {
        let legend = "The mesh's UVs: u is red, v is green, and a check is 1/16".to_owned();
        Layer::painted(pixels, 2, legend, |[u, v, _, covered]| {
            let check = ((16.0 * u).floor() + (16.0 * v).floor()).rem_euclid(2.0);
            let color = Vec3::new(u.rem_euclid(1.0), v.rem_euclid(1.0), 0.2 + 0.25 * check);
            (covered > 0.0).then_some(color)
        })
    }

    /// `pixels` is a depth buffer, which becomes distances along the line of sight.
    pub fn depth(mut pixels: Pixels, camera: &Camera) -> Layer {
        let view_from_clip = camera.clip_from_view(1.0).inverse();
        for value in &mut pixels.values {
            let in_view = view_from_clip.project_point3(Vec3::Z * (2.0 * value[0] - 1.0));
            *value = [-in_view.z, 0.0, 0.0, f32::from(value[0] < 1.0)];
        }
        let covered = pixels.values.iter().filter(|value| value[3] > 0.0);
        let (near, far) = range(covered.map(|value| value[0])).unwrap_or((0.0, 0.0));
        let legend = format!("Distance ahead of the camera: white is {near:.2}, dark {far:.2}");
        Layer::painted(pixels, 1, legend, |[distance, _, _, covered]| {
            let share = (distance - near) / (far - near).max(f32::EPSILON);
            (covered > 0.0).then(|| Vec3::splat(1.0 - 0.85 * share))
        })
    }

    /// Values beyond 0 and 1 widen the range that the colours cover.
    pub fn target(pixels: Pixels) -> Layer {
        let channels = pixels.values.iter().flat_map(|value| &value[..3]).copied();
        let (low, high) = range(channels.chain([0.0, 1.0])).unwrap_or((0.0, 1.0));
        let legend = format!("Red, green and blue run from {low:.2} to {high:.2}");
        Layer::painted(pixels, 4, legend, |value| {
            (value != [0.0; 4]).then(|| (Vec3::from_slice(&value) - low) / (high - low))
        })
    }

    /// The value under `at`, which runs from 0 to 1 across and down.
    pub fn value(&self, at: egui::Vec2, as_graded: bool) -> Option<Vec<f32>> {
        let [x, y] = self.pixel(at);
        match &self.pixels {
            Some(pixels) if !as_graded => {
                let value = pixels.rows_from_top().nth(y)?.get(x)?;
                Some(value[..self.components].to_vec())
            }
            _ => {
                let color = self.image[(x, y)].to_array();
                Some(color[..3].iter().map(|c| f32::from(*c) / 255.0).collect())
            }
        }
    }

    pub fn pixel(&self, at: egui::Vec2) -> [usize; 2] {
        pixel_at(at, self.image.resolution().map(|side| side as u32)).map(|place| place as usize)
    }

    /// `paint` gives none where nothing is drawn.
    fn painted(
        pixels: Pixels,
        components: usize,
        legend: String,
        paint: impl Fn([f32; 4]) -> Option<Vec3>,
    ) -> Layer {
        let color = |value: &[f32; 4]| match paint(*value) {
            _ if !Vec3::from_slice(value).is_finite() => NOT_A_NUMBER,
            Some(color) => {
                let [red, green, blue] = color.to_array().map(|c| (255.0 * c + 0.5) as u8);
                Color32::from_rgb(red, green, blue)
            }
            None => NOTHING,
        };
        let colors = pixels.rows_from_top().flatten().map(color).collect();
        Layer {
            image: Arc::new(ColorImage::new(pixels.size.map(|s| s as usize), colors)),
            pixels: Some(pixels),
            components,
            frame: None,
            legend,
        }
    }
}

/// The pixel under `at`, which runs from 0 to 1 across and down.
pub fn pixel_at(at: egui::Vec2, size: [u32; 2]) -> [u32; 2] {
    [0, 1].map(|axis| ((at[axis] * size[axis] as f32) as u32).min(size[axis] - 1))
}

pub fn color_image(image: &RgbImage) -> Arc<ColorImage> {
    let size = [image.width() as usize, image.height() as usize];
    Arc::new(ColorImage::from_rgb(size, image))
}

/// The least and the greatest of the finite values.
fn range(values: impl Iterator<Item = f32>) -> Option<(f32, f32)> {
    let spans = values.filter(|v| v.is_finite()).map(|v| (v, v));
    spans.reduce(|(low, high), (value, _)| (low.min(value), high.max(value)))
}
