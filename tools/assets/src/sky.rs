//! An evening sky over a paved square, as a cube map and as the maps that image-based lighting reads.

use crate::Files;
use crate::noise::{ramp, solid_fractal};
use crate::texture::Texture;
use anyhow::Result;
use glam::{Vec2, Vec3, vec2, vec3};
use image::Rgb;
use image::codecs::hdr::HdrEncoder;
use std::f32::consts::TAU;

const GLOSSY_SIDE: usize = 96;
const GLOSSY_LEVELS: usize = 5;
const SAMPLES: u32 = 4096;

/// For each face: its axis, and the ways in which its columns and its rows run.
const FACES: [[Vec3; 3]; 6] = [
    [Vec3::X, Vec3::NEG_Z, Vec3::NEG_Y],
    [Vec3::NEG_X, Vec3::Z, Vec3::NEG_Y],
    [Vec3::Y, Vec3::X, Vec3::Z],
    [Vec3::NEG_Y, Vec3::X, Vec3::NEG_Z],
    [Vec3::Z, Vec3::X, Vec3::NEG_Y],
    [Vec3::NEG_Z, Vec3::NEG_X, Vec3::NEG_Y],
];

pub fn files() -> Result<Files> {
    let shown = |light: &Vec3| (*light / (*light + 0.6)).powf(1.0 / 1.5) * 1.15;
    let sky = cube(512, radiance);
    let seen = |way: Vec3| look_up(&sky, way);
    let mut files = vec![
        (
            "textures/sky.png".to_owned(),
            cube(160, |way| glossy(&seen, way, 0.045, 64)).rgb(shown)?,
        ),
        (
            "textures/sky-diffuse.hdr".to_owned(),
            hdr(&cube(16, |way| diffuse(&seen, way)))?,
        ),
        (
            "textures/split-sum.png".to_owned(),
            Texture::paint(64, 64, split_sum).rgb(|sums| sums.extend(0.0))?,
        ),
    ];
    for level in 0..GLOSSY_LEVELS {
        let roughness = (level as f32 / (GLOSSY_LEVELS - 1) as f32).max(0.06);
        let samples = if level == 0 { 64 } else { SAMPLES };
        let faces = cube(GLOSSY_SIDE >> level, |way| {
            glossy(&seen, way, roughness, samples)
        });
        files.push((format!("textures/sky-glossy-{level}.hdr"), hdr(&faces)?));
    }
    Ok(files)
}

/// No two sides look alike, so that a mirrored or turned lookup shows.
fn radiance(way: Vec3) -> Vec3 {
    let (sun, around) = (vec3(0.62, 0.33, 0.71).normalize(), way.x.atan2(way.z));
    let toward_sun = way.dot(sun).max(0.0);
    let horizon = vec3(0.75, 0.42, 0.36).lerp(vec3(2.0, 1.0, 0.35), toward_sun.powi(2));
    let mut light = horizon.lerp(vec3(0.07, 0.2, 0.62), ramp(0.0, 0.55, way.y).sqrt());
    let cloud = solid_fractal(vec3(way.x, 0.0, way.z) * 1.1 / (way.y.abs() + 0.25), 3, 5);
    light = light.lerp(
        vec3(1.25, 0.95, 0.85),
        0.8 * ramp(0.05, 0.4, cloud) * ramp(0.08, 0.3, way.y),
    );
    light += vec3(22.0, 16.0, 9.0) * ramp(0.988, 0.995, toward_sun);
    let ridge = 0.09 + 0.06 * (3.0 * around + 1.0).sin() + 0.03 * (7.0 * around).sin();
    if way.y < ridge {
        light = vec3(0.07, 0.07, 0.14).lerp(horizon, 0.12);
    }
    if way.y < 0.0 {
        let place = vec2(way.x, way.z) * 1.3 / -way.y;
        let is_pale = (place.x.floor() + place.y.floor()).rem_euclid(2.0) == 0.0;
        let paving = if is_pale {
            vec3(0.5, 0.4, 0.3)
        } else {
            vec3(0.16, 0.075, 0.05)
        };
        light = paving.lerp(vec3(0.25, 0.18, 0.16), ramp(3.0, 12.0, place.length()));
    }
    for (at, height, color) in [
        (-0.7, 0.5, vec3(0.1, 1.3, 1.1)),
        (-2.0, 0.36, vec3(1.9, 0.15, 0.2)),
        (2.4, 0.6, vec3(2.4, 2.2, 1.7)),
    ] {
        if (around - at).abs() < 0.075 && (-0.14..height).contains(&way.y) {
            light = color;
        }
    }
    light
}

/// The six faces in a row, as OpenGL orders and turns them.
fn cube(side: usize, light: impl Fn(Vec3) -> Vec3) -> Texture<Vec3> {
    Texture::paint(6 * side, side, |uv| {
        let [axis, across, down] = FACES[(6.0 * uv.x) as usize];
        light(
            (axis + (2.0 * (6.0 * uv.x).fract() - 1.0) * across + (1.0 - 2.0 * uv.y) * down)
                .normalize(),
        )
    })
}

fn look_up(cube: &Texture<Vec3>, way: Vec3) -> Vec3 {
    let longest = way.abs().max_position();
    let face = 2 * longest + usize::from(way[longest] < 0.0);
    let [axis, across, down] = FACES[face];
    let place = (vec2(way.dot(across), -way.dot(down)) / way.dot(axis))
        .clamp(Vec2::splat(-0.999), Vec2::splat(0.999));
    *cube.at(vec2(
        (face as f32 + 0.5 + 0.5 * place.x) / 6.0,
        0.5 + 0.5 * place.y,
    ))
}

/// Hammersley's points.
fn points(count: u32) -> impl Iterator<Item = Vec2> {
    (0..count).map(move |at| {
        vec2(
            (at as f32 + 0.5) / count as f32,
            at.reverse_bits() as f32 / 2_f32.powi(32),
        )
    })
}

fn about(axis: Vec3, cosine: f32, turn: f32) -> Vec3 {
    let ((first, second), sine) = (
        axis.any_orthonormal_pair(),
        (1.0 - cosine * cosine).max(0.0).sqrt(),
    );
    cosine * axis + sine * ((TAU * turn).cos() * first + (TAU * turn).sin() * second)
}

/// A half vector that is as likely as GGX says.
fn facet(normal: Vec3, roughness: f32, point: Vec2) -> Vec3 {
    about(
        normal,
        ((1.0 - point.x) / (1.0 + (roughness.powi(4) - 1.0) * point.x)).sqrt(),
        point.y,
    )
}

/// The irradiance over pi.
fn diffuse(seen: &impl Fn(Vec3) -> Vec3, normal: Vec3) -> Vec3 {
    points(8 * SAMPLES)
        .map(|point| seen(about(normal, point.x.sqrt(), point.y)))
        .sum::<Vec3>()
        / (8 * SAMPLES) as f32
}

/// Karis's prefiltering, which takes the normal and the eye to lie along the reflection.
fn glossy(seen: &impl Fn(Vec3) -> Vec3, way: Vec3, roughness: f32, samples: u32) -> Vec3 {
    let lights = points(samples).map(|point| (-way).reflect(facet(way, roughness, point)));
    let sum: glam::Vec4 = lights
        .map(|light| seen(light).extend(1.0) * light.dot(way).max(0.0))
        .sum();
    sum.truncate() / sum.w
}

/// The scale and the bias of F0, at the cosine of the view and the roughness.
fn split_sum(uv: Vec2) -> Vec2 {
    let (eye, k) = (
        vec3((1.0 - uv.x * uv.x).sqrt(), 0.0, uv.x),
        uv.y * uv.y / 2.0,
    );
    let visible = |cosine: f32| cosine / (cosine * (1.0 - k) + k);
    let term = |point| {
        let half = facet(Vec3::Z, uv.y, point);
        let (light, along) = ((-eye).reflect(half), eye.dot(half).max(0.0));
        let (weight, fresnel) = (
            visible(light.z.max(0.0)) * visible(eye.z) * along / (half.z * eye.z),
            (1.0 - along).powi(5),
        );
        weight * vec2(1.0 - fresnel, fresnel)
    };
    points(SAMPLES).map(term).sum::<Vec2>() / SAMPLES as f32
}

fn hdr(texture: &Texture<Vec3>) -> Result<Vec<u8>> {
    let top_down = texture.texels.chunks(texture.width).rev().flatten();
    let pixels: Vec<_> = top_down.map(|light| Rgb(light.to_array())).collect();
    let mut bytes = Vec::new();
    HdrEncoder::new(&mut bytes).encode(&pixels, texture.width, texture.height)?;
    Ok(bytes)
}
