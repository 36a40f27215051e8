//! Single scattering in 48 slabs of a cube, each laid over what is behind it, from the sky inward.

use std::f64::consts::PI;

use glam::{DVec3, FloatExt};
use image::GrayImage;

use crate::oracles::compare::{Oracle, Painter, Shade};
use crate::oracles::scene::Scene;
use crate::oracles::settings::setting;
use crate::oracles::studio::smoothstep;

pub const ORACLE: Oracle = paint;

const SLABS: u32 = 48;
const SUN_STRIDE: f64 = 0.15;
const SUN_SAMPLES: [f64; 5] = [0.075, 0.225, 0.375, 0.525, 0.675];

fn paint<'a>(scene: &'a Scene) -> Painter<'a> {
    let path = scene.exercise.uniforms["volume"]["volume"].as_str();
    let slices = image::open(scene.exercise.locate(path.expect("a path")));
    let slices = slices.expect("an image").flipv().into_luma8();
    let [to_sun, sun, ambient] =
        ["toSun", "sunColor", "ambient"].map(|name| DVec3::from_slice(&setting(scene, name)));
    let [extinction, g] = ["extinction", "anisotropy"].map(|name| setting(scene, name)[0]);
    let (eye, to_sun) = (scene.camera.eye(), to_sun.normalize());
    Box::new(move |place| {
        let ray = scene.camera.world_ray(place);
        let height = smoothstep(-0.4, 0.5, ray.y);
        let sky = DVec3::new(0.3, 0.42, 0.62).lerp(DVec3::new(0.03, 0.12, 0.42), height);
        let (low, high) = ((-1.0 - eye) / ray, (1.0 - eye) / ray);
        let (near, far) = (low.min(high).max_element(), low.max(high).min_element());
        if near >= far {
            return Shade::Backdrop(sky);
        }
        let phase = (1.0 - g * g) / (4.0 * PI * ray.distance(g * to_sun).powi(3));
        let thickness = (far - near) / f64::from(SLABS);
        let passed = |point, length: f64| (-extinction * density(&slices, point) * length).exp();
        Shade::Drawn((0..SLABS).fold(sky, |behind, slab| {
            let point = eye + (far - (f64::from(slab) + 0.5) * thickness) * ray;
            let shares = SUN_SAMPLES.map(|away| passed(point + away * to_sun, SUN_STRIDE));
            let light = ambient + phase * shares.iter().product::<f64>() * sun;
            light.lerp(behind, passed(point, thickness))
        }))
    })
}

/// Trilinear, and clamped at the faces of the cube from -1 to 1.
fn density(slices: &GrayImage, point: DVec3) -> f64 {
    let side = slices.width();
    let place = (point + 1.0) / 2.0 * f64::from(side) - 0.5;
    let (corner, weight) = (place.floor(), place - place.floor());
    let texel = |x, y, z| {
        let at = (corner + DVec3::new(x, y, z)).clamp(DVec3::ZERO, DVec3::splat((side - 1).into()));
        let at = at.as_uvec3();
        f64::from(slices.get_pixel(at.x, at.z * side + at.y).0[0]) / 255.0
    };
    let row = |y, z| texel(0.0, y, z).lerp(texel(1.0, y, z), weight.x);
    let slice = |z| row(0.0, z).lerp(row(1.0, z), weight.y);
    slice(0.0).lerp(slice(1.0), weight.z)
}
