//! Each face is cut at level 5 and put on the unit sphere. The moon is smaller, and circles the planet.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3};

use crate::oracles::compare::Oracle;
use crate::oracles::mesh::{Triangle, Vertex, interpolate};
use crate::oracles::raycast::{Caster, Hit};
use crate::oracles::scene::{Instance, Space::World};
use crate::oracles::terms::{blinn, cosine};

pub const ORACLE: Oracle = |scene| {
    Caster::reshaped(scene, |instance, face| {
        tessellate(instance, face, scene.view.time)
    })
    .painter(shade)
};

const LEVEL: usize = 5;

/// A vertex's `tangent` carries its point of the unit sphere.
fn tessellate(instance: &Instance, face: Triangle, time: f64) -> Vec<Triangle> {
    let (turn, centre, radius) = match instance.number("is_moon") == 1.0 {
        true => (
            DQuat::from_rotation_y(TAU * time / 4.0),
            2.0 * DVec3::X,
            0.3,
        ),
        false => (DQuat::IDENTITY, DVec3::ZERO, 1.0),
    };
    let vertex = |weights| {
        let point = interpolate(&face, weights).position.normalize();
        Vertex {
            position: turn * (centre + radius * point),
            normal: turn * point,
            tangent: point,
            ..face[0]
        }
    };
    pattern()
        .into_iter()
        .map(|triangle| triangle.map(vertex))
        .collect()
}

/// OpenGL's concentric rings, in barycentric coordinates. It leaves the diagonals between them open,
/// and drivers take those of Direct3D 11.
fn pattern() -> Vec<[DVec3; 3]> {
    let point = |ring: usize, side: usize, step: usize| {
        let (inset, along) = (
            2.0 / 3.0 * ring as f64 / LEVEL as f64,
            step as f64 / LEVEL as f64,
        );
        inset
            + (1.0 - 3.0 * inset - along) * DVec3::AXES[side]
            + along * DVec3::AXES[(side + 1) % 3]
    };
    let mut triangles = vec![[0, 1, 2].map(|side| point(LEVEL / 2, side, 0))];
    for (ring, side) in (0..LEVEL / 2).flat_map(|ring| (0..3).map(move |side| (ring, side))) {
        let (outer, inner, count) = (
            |step| point(ring, side, step),
            |step| point(ring + 1, side, step),
            LEVEL - 2 * ring - 2,
        );
        triangles.extend([
            [outer(0), outer(1), inner(0)],
            [outer(count + 1), outer(count + 2), inner(count)],
        ]);
        for step in 0..count {
            let [a, b, c, d] = [
                outer(step + 1),
                outer(step + 2),
                inner(step + 1),
                inner(step),
            ];
            triangles.extend(if 2 * step < count {
                [[a, b, c], [a, c, d]]
            } else {
                [[a, b, d], [b, c, d]]
            });
        }
    }
    triangles
}

/// The given fragment stage.
fn shade(hit: &Hit) -> DVec3 {
    let DVec3 { x, y, z } = hit.vertex.tangent.normalize();
    let ramp = |from: f64, to: f64, value: f64| {
        let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
        share * share * (3.0 - 2.0 * share)
    };
    let land = (3.0 * x + 2.0 * (4.0 * y).sin()).sin()
        + (4.0 * z + 1.5 * (3.0 * x).sin() + 1.0).sin()
        + 0.4 * (7.0 * y + 3.0 * z).sin();
    let ground =
        DVec3::new(0.08, 0.3, 0.75).lerp(DVec3::new(0.35, 0.65, 0.25), ramp(0.3, 0.5, land));
    let surface = match hit.instance.number("is_moon") == 1.0 {
        true => DVec3::new(0.75, 0.73, 0.7),
        false => ground.lerp(DVec3::splat(0.95), ramp(0.86, 0.92, y.abs())),
    };
    let dip = (1.0 - 25.0 * (1.0 - hit.vertex.tangent.length())).clamp(0.2, 1.5);
    let l = hit.way_to("sun_in_view", World).normalize();
    surface * dip * (0.2 + cosine(hit.vertex.normal, l))
        + 0.25 * blinn(hit.normal(World), l, hit.to_eye(World), 40.0)
}
