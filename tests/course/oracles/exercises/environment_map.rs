//! The cube map, along the line of sight mirrored about `n`.

use glam::DVec3;

use crate::oracles::compare::Oracle;
use crate::oracles::raycast::{Caster, Hit};
use crate::oracles::scene::Space::World;

pub const ORACLE: Oracle = |scene| Caster::new(scene).painter(shade);

fn shade(hit: &Hit) -> DVec3 {
    let mirrored = (-hit.to_eye(World)).reflect(hit.normal(World));
    hit.instance.cube("u_texture_cubemap").sample(mirrored, 0.0)
}
