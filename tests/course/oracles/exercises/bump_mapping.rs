//! `inverse-square`, with the normal tilted against the height's rise over one texel.

use glam::{DVec2, DVec3};

use crate::oracles::compare::Oracle;
use crate::oracles::materials::{from_tangent_frame, lit};
use crate::oracles::raycast::{Caster, Hit};

pub const ORACLE: Oracle = |scene| Caster::new(scene).painter(shade);

fn shade(hit: &Hit) -> DVec3 {
    let map = hit.instance.texture("u_texture_2");
    let height = |texels: DVec2| map.sample(hit.vertex.uv + texels / map.size()).x;
    let rise = DVec2::new(height(DVec2::X), height(DVec2::Y)) - height(DVec2::ZERO);
    let scale = hit.instance.number("u_height_scaling") * hit.instance.number("u_normal_scaling");
    lit(hit, from_tangent_frame(hit, (-scale * rise).extend(1.0)))
}
