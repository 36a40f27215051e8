//! The given shading, or black where the map holds something nearer by more than the solution's bias.

use glam::{DVec2, DVec3};

use crate::oracles::compare::{Oracle, Shade};
use crate::oracles::raycast::{Caster, Hit};
use crate::oracles::scene::Space::World;
use crate::oracles::shadows::{ShadowMap, shading};

pub const ORACLE: Oracle = |scene| {
    let map = ShadowMap::new(scene);
    Caster::new(scene).painter(move |hit| shade(hit, &map))
};

const BIAS: f64 = 0.004;
/// What the lower digits of a depth lose in bytes, and a driver in placing a steep triangle.
const DOUBT: f64 = 1e-4;

fn shade(hit: &Hit, map: &ShadowMap) -> Shade {
    let place = map.place(hit.position(World));
    match map.depth(place.truncate(), DVec2::ZERO) + BIAS - place.z {
        margin if margin.abs() < DOUBT => Shade::Undecided,
        margin if margin < 0.0 => DVec3::ZERO.into(),
        _ => shading(hit).into(),
    }
}
