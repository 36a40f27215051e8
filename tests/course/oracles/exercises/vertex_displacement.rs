//! Each vertex moves along its normal by its height. The given stage lights flat triangles.

use glam::DVec3;

use crate::oracles::compare::Oracle;
use crate::oracles::mesh::{Triangle, Vertex, area_normal};
use crate::oracles::raycast::{Caster, Hit};
use crate::oracles::scene::{Instance, Space::World};
use crate::oracles::terms::cosine;

pub const ORACLE: Oracle = |scene| Caster::reshaped(scene, displace).painter(shade);

/// No object is scaled, so a length in model space is the same in the world.
fn displace(instance: &Instance, triangle: Triangle) -> Vec<Triangle> {
    let lift =
        |uv| instance.number("u_height_scaling") * instance.texture("u_texture_2").sample(uv).x;
    vec![triangle.map(|vertex| Vertex {
        position: vertex.position + lift(vertex.uv) * vertex.normal,
        ..vertex
    })]
}

fn shade(hit: &Hit) -> DVec3 {
    let facing = (hit.instance.normals_to(World) * area_normal(&hit.triangle)).normalize();
    let (n, way) = (
        facing * facing.dot(hit.to_eye(World)).signum(),
        hit.way_to("u_light_pos", World),
    );
    let light =
        hit.instance.rgb("u_light_intensity") * cosine(n, way.normalize()) / way.length_squared();
    let height = hit.instance.texture("u_texture_1").sample(hit.vertex.uv).x;
    DVec3::new(0.55, 0.2, 0.12).lerp(DVec3::new(1.0, 0.85, 0.6), height)
        * (DVec3::new(0.16, 0.19, 0.3) + light)
}
