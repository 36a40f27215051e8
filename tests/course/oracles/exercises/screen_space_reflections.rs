//! The floor's rays, marched over the depths of the pixels with the solution's 80 steps and 6 halvings.

use glam::{DVec2, DVec3, UVec2};

use crate::oracles::camera::{Camera, FAR};
use crate::oracles::compare::{Oracle, Painter, Shade};
use crate::oracles::raycast::{Caster, Hit};
use crate::oracles::scene::Scene;
use crate::oracles::scene::Space::{View, World};

pub const ORACLE: Oracle = paint;

const STEPS: u32 = 80;
const HALVINGS: u32 = 6;
const LIFT: f64 = 0.03;
const BORDER: f64 = 0.15;

/// What the given pass leaves: each pixel's colour and its distance ahead of the eye.
struct Buffer<'a> {
    camera: &'a Camera,
    pixels: Vec<(DVec3, f64)>,
}

fn paint<'a>(scene: &'a Scene) -> Painter<'a> {
    let caster = Caster::new(scene);
    let buffer = Buffer::new(scene, &caster);
    caster.painter(move |hit| shade(hit, &buffer))
}

fn shade(hit: &Hit, buffer: &Buffer) -> Shade {
    let (own, mirroring) = (lit(hit), hit.instance.number("mirroring"));
    if mirroring == 0.0 {
        return own.into();
    }
    let (n, v) = (hit.normal(View), hit.to_eye(View));
    let reach = hit.instance.number("reach");
    let start = hit.position(View) + LIFT * n;
    let whole_ray = reach * (2.0 * n.dot(v) * n - v);
    let gap = |share: f64| buffer.gap(start + share * whole_ray);

    let inside = 0.0..hit.instance.number("thickness");
    let mut width = f64::from(STEPS).recip();
    let mut ends = (1..=STEPS).map(|step| f64::from(step) * width);
    let Some(mut share) = ends.find(|&end| inside.contains(&gap(end))) else {
        return own.into();
    };
    for _ in 0..HALVINGS {
        width /= 2.0;
        if gap(share - width) > 0.0 {
            share -= width;
        }
    }

    let place = buffer.camera.project(start + share * whole_ray);
    let margin = 0.5 - (place / buffer.camera.size - 0.5).abs().max_element();
    let weight = mirroring * (margin / BORDER).clamp(0.0, 1.0) * (1.0 - share);
    own.lerp(buffer.color(place), weight).into()
}

/// The given shading: sky and sun on soft-edged tiles.
fn lit(hit: &Hit) -> DVec3 {
    let to_sun = DVec3::new(0.4, 0.6, 0.7).normalize();
    let sun = hit.normal(World).dot(to_sun).max(0.0) * DVec3::new(0.62, 0.55, 0.42);
    let DVec3 { x, y, z } = 5.0 * hit.position(World);
    let ramp = (0.5 + 5.0 * x.sin() * (y + z).sin()).clamp(0.0, 1.0);
    let tile = 1.0 - hit.instance.number("tiling") * ramp * ramp * (3.0 - 2.0 * ramp);
    hit.instance.rgb("tint") * hit.part.color * tile * (DVec3::new(0.5, 0.53, 0.62) + sun)
}

impl<'a> Buffer<'a> {
    fn new(scene: &'a Scene, caster: &Caster) -> Buffer<'a> {
        let size = scene.exercise.size;
        let pixel = |index| {
            let hit = caster.cast(UVec2::new(index % size, index / size).as_dvec2() + 0.5);
            hit.map_or((scene.exercise.background, FAR), |hit| {
                (lit(&hit), -hit.position(View).z)
            })
        };
        Buffer {
            camera: &scene.camera,
            pixels: (0..size * size).map(pixel).collect(),
        }
    }

    fn pixel(&self, place: DVec2) -> (DVec3, f64) {
        let size = self.camera.size;
        let [column, row] = place.to_array().map(|at| at.clamp(0.0, size - 1.0).floor());
        self.pixels[(row * size + column) as usize]
    }

    /// How far a view-space point lies behind what its pixel shows.
    fn gap(&self, point: DVec3) -> f64 {
        -point.z - self.pixel(self.camera.project(point)).1
    }

    /// Filtered between the four nearest pixels.
    fn color(&self, place: DVec2) -> DVec3 {
        let corner = (place - 0.5).floor();
        let along = place - 0.5 - corner;
        let at = |x, y| self.pixel(corner + DVec2::new(x, y)).0;
        let row = |y| at(0.0, y).lerp(at(1.0, y), along.x);
        row(0.0).lerp(row(1.0), along.y)
    }
}
