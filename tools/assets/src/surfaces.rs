//! Maps for whole surfaces: dunes to bump and displace, the five maps of a quilted metal, pale tiles and a leaf.

use crate::Files;
use crate::noise::{ramp, tiling, tiling_fractal};
use crate::texture::{Texture, hex};
use anyhow::Result;
use glam::{Vec2, Vec3, vec2, vec3};
use std::f32::consts::{PI, TAU};

pub fn files() -> Result<Files> {
    let quilt = Texture::paint(256, 256, |uv| uv);
    let grey = |value: fn(Vec2) -> f32| quilt.rgb(|uv| Vec3::splat(value(*uv)));
    let files = [
        // It is not square, so that a width taken for a height shows.
        (
            "dunes-height",
            Texture::paint(384, 192, dunes).heights(|height| *height)?,
        ),
        (
            "quilt-albedo",
            quilt.rgb(|uv| enamel(*uv).lerp(hex(0xf2c265), rib(*uv)))?,
        ),
        ("quilt-metallic", grey(rib)?),
        (
            "quilt-roughness",
            grey(|uv| 0.12 + 0.3 * rib(uv) + 0.4 * ramp(0.0, 0.5, tiling(uv, 4, 8)))?,
        ),
        (
            "quilt-occlusion",
            grey(|uv| 1.0 - 0.6 * ramp(0.12, 0.0, (edge(uv) - 0.16).abs()))?,
        ),
        (
            "quilt-normal",
            quilt.rgb(|uv| 0.5 + 0.5 * quilt_normal(*uv))?,
        ),
        (
            "tiles-color",
            Texture::paint(256, 256, tiles).rgb(|color| *color)?,
        ),
        (
            "leaf-color",
            Texture::paint(64, 64, leaf).rgb(|color| *color)?,
        ),
    ];
    Ok(files
        .map(|(name, bytes)| (format!("textures/{name}.png"), bytes))
        .into())
}

/// It is level along the top and the bottom, which are a sphere's poles.
fn dunes(uv: Vec2) -> f32 {
    let drift = tiling_fractal(uv * vec2(2.0, 1.0), 3, 2, 4);
    let crest = (TAU * (9.0 * uv.x + 5.0 * uv.y + 1.5 * drift)).sin();
    0.5 + (0.3 * crest + 0.2 * drift) * ramp(0.05, 0.6, (PI * uv.y).sin())
}

/// In diamonds, of which eight go round a sphere.
fn diamonds(uv: Vec2) -> Vec2 {
    vec2(8.0 * uv.x + 5.0 * uv.y, 8.0 * uv.x - 5.0 * uv.y)
}

/// From 0 on a rib to 0.5 in the middle of a diamond.
fn edge(uv: Vec2) -> f32 {
    (0.5 - (diamonds(uv).fract_gl() - 0.5).abs()).min_element()
}

fn rib(uv: Vec2) -> f32 {
    ramp(0.14, 0.1, edge(uv))
}

fn enamel(uv: Vec2) -> Vec3 {
    let is_even = diamonds(uv).floor().element_sum().rem_euclid(2.0) == 0.0;
    if is_even {
        hex(0x1f8f96)
    } else {
        hex(0xe8e0d0)
    }
}

fn quilt_normal(uv: Vec2) -> Vec3 {
    let height = |uv: Vec2| 0.006 * ramp(0.16, 0.0, edge(uv)) + 0.008 * ramp(0.14, 0.6, edge(uv));
    let slope = |step: Vec2| (height(uv + step) - height(uv - step)) / (2.0 * step.length());
    vec3(-0.6 * slope(Vec2::X / 256.0), -slope(Vec2::Y / 256.0), 1.0).normalize()
}

fn tiles(uv: Vec2) -> Vec3 {
    let place = 8.0 * uv;
    let joint = ramp(
        0.035,
        0.01,
        (0.5 - (place.fract() - 0.5).abs()).min_element(),
    );
    let tile = if place.floor().element_sum() % 2.0 == 0.0 {
        hex(0xf0e4cc)
    } else {
        hex(0xe6d3b4)
    };
    tile.lerp(hex(0xc9b394), joint)
}

fn leaf(uv: Vec2) -> Vec3 {
    let off = (uv.y - 0.5).abs();
    let veins =
        ramp(0.04, 0.01, off).max(0.5 * ramp(0.8, 1.0, (TAU * (5.0 * uv.x - 2.5 * off)).cos()));
    hex(0x5f9e3a)
        .lerp(hex(0xe8892b), ramp(0.1, 1.0, uv.x))
        .lerp(hex(0xf3dc8a), 0.7 * veins)
}
