//! PCSS, with the sizes and the samples that the solution chooses: 32 on a spiral that each pixel turns.

use std::f64::consts::{PI, TAU};

use glam::DVec2;

use crate::oracles::compare::{Oracle, Painter, Shade};
use crate::oracles::raycast::Caster;
use crate::oracles::scene::{Scene, Space::World};
use crate::oracles::shadows::{ShadowMap, shading};

pub const ORACLE: Oracle = paint;

const SAMPLES: u32 = 32;
const BIAS: f64 = 0.005;
const SEARCH_RADIUS: f64 = 0.018;
const LAMP: f64 = 0.007;

fn paint<'a>(scene: &'a Scene) -> Painter<'a> {
    let (caster, map) = (Caster::new(scene), ShadowMap::new(scene));
    Box::new(move |place| {
        let Some(hit) = caster.cast(place) else {
            return Shade::Backdrop(scene.exercise.background);
        };
        let receiver = map.place(hit.position(World));
        let blockers = |radius: f64| -> Vec<f64> {
            let depths = disc(place).map(|offset| {
                map.depth(receiver.truncate() + radius * offset, place.fract() - 0.5)
            });
            depths.filter(|depth| depth + BIAS < receiver.z).collect()
        };
        let found = blockers(SEARCH_RADIUS);
        if found.is_empty() {
            return shading(&hit).into();
        }
        let mean = found.iter().sum::<f64>() / found.len() as f64;
        let hidden = blockers(LAMP * (receiver.z - mean) / mean).len() as f64 / f64::from(SAMPLES);
        (shading(&hit) * (1.0 - hidden)).into()
    })
}

/// Single precision rounds the turn by about 1e-4, so a nudge of the place changes it by a little more.
fn disc(place: DVec2) -> impl Iterator<Item = DVec2> {
    let pixel = place.floor() + 0.5;
    let turn = 52.9829189 * pixel.dot(DVec2::new(0.06711056, 0.00583715)).fract()
        + 0.02 * (place - pixel).x;
    (0..SAMPLES).map(f64::from).map(move |index| {
        let golden_angle = PI * (3.0 - 5_f64.sqrt());
        ((index + 0.5) / f64::from(SAMPLES)).sqrt()
            * DVec2::from_angle(TAU * turn + golden_angle * index)
    })
}
