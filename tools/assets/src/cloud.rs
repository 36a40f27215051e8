//! The density of one cumulus cloud, as a column of slices.

use crate::Files;
use crate::noise::{ramp, solid_fractal};
use crate::texture::Texture;
use anyhow::Result;
use glam::{Vec3, vec3};

const SIDE: usize = 56;
/// Centres and radii.
const HEAPS: [([f32; 3], f32); 7] = [
    ([0.0, -0.2, 0.0], 0.52),
    ([-0.45, -0.3, 0.15], 0.34),
    ([0.48, -0.28, -0.1], 0.34),
    ([0.12, 0.3, -0.1], 0.38),
    ([-0.28, 0.1, -0.3], 0.3),
    ([0.2, -0.3, 0.48], 0.3),
    ([-0.1, -0.32, -0.5], 0.3),
];

pub fn files() -> Result<Files> {
    let slices = Texture::paint(SIDE, SIDE * SIDE, |uv| {
        let along = uv.y * SIDE as f32;
        density(2.0 * vec3(uv.x, along.fract(), (along.floor() + 0.5) / SIDE as f32) - 1.0)
    });
    Ok(vec![(
        "textures/cloud-volume.png".to_owned(),
        slices.rgb(|density| Vec3::splat(*density))?,
    )])
}

/// In the cube from -1 to 1, at whose faces it is 0.
fn density(p: Vec3) -> f32 {
    let outside = HEAPS
        .iter()
        .map(|(centre, radius)| p.distance(Vec3::from(*centre)) - radius);
    let surface = outside.fold(f32::MAX, f32::min) + 0.2 * solid_fractal(4.5 * p, 3, 61);
    ramp(0.1, -0.12, surface) * ramp(-0.62, -0.42, p.y) * ramp(0.97, 0.85, p.abs().max_element())
}
