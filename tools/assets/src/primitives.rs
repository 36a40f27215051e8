//! The small meshes: sphere, cube, quad, knot, pebble, gem, ring, icosahedron and leaf.

use crate::Files;
use crate::mesh::Mesh;
use crate::noise::jitter;
use crate::obj::{
    self,
    Attributes::{Normals, NormalsAndUvs},
};
use crate::shapes::{block, convex_hull, icosphere, rectangle, sphere, surface};
use anyhow::Result;
use fastrand::Rng;
use glam::{Vec3, vec3};
use std::f32::consts::TAU;

pub fn files() -> Result<Files> {
    let cube = block(2.0, 2.0, 2.0).at(0.0, -1.0, 0.0);
    let quad = rectangle(Vec3::ZERO, 2.0 * Vec3::X, -2.0 * Vec3::Z);
    Ok(vec![
        obj::file(
            "icosahedron",
            "Twenty faces, with their corners on the unit sphere.",
            &icosphere(1),
            Normals,
        ),
        obj::file(
            "leaf",
            "A flat leaf from the origin along +x, facing up.",
            &leaf(),
            NormalsAndUvs,
        ),
        obj::file(
            "sphere",
            "The unit sphere. u = 0.5 faces +z.",
            &sphere(24, 16),
            NormalsAndUvs,
        ),
        obj::file(
            "cube",
            "A cube of side 2. Each face has UVs from 0 to 1.",
            &cube,
            NormalsAndUvs,
        ),
        obj::file(
            "quad",
            "A square of side 2: u along +x, v along -z.",
            &quad,
            NormalsAndUvs,
        ),
        obj::file(
            "knot",
            "A tube along a trefoil knot.",
            &knot(),
            NormalsAndUvs,
        ),
        obj::file(
            "pebble",
            "A coarse, lopsided blob with smooth normals.",
            &pebble(),
            Normals,
        ),
        obj::file(
            "gem",
            "A convex polyhedron with edges near 1 long.",
            &gem(),
            Normals,
        ),
        obj::file(
            "ring",
            "A torus about y with edges near 1 long.",
            &ring(),
            Normals,
        ),
    ])
}

fn knot() -> Mesh {
    let curve = |t: f32| {
        let radius = 0.56 + 0.27 * (3.0 * t).cos();
        vec3(
            radius * (2.0 * t).sin(),
            radius * (2.0 * t).cos(),
            0.29 * (3.0 * t).sin(),
        )
    };
    let tube = surface(78, 10, |uv| {
        let (t, around) = (uv.x.fract() * TAU, uv.y.fract() * TAU);
        let along = (curve(t + 0.01) - curve(t - 0.01)).normalize();
        // The curve never runs along z, so this frame closes up without a twist.
        let side = along.cross(Vec3::Z).normalize();
        curve(t) + 0.17 * (side * around.cos() + side.cross(along) * around.sin())
    });
    tube.smoothed(180.0)
}

fn pebble() -> Mesh {
    let lobes = [
        (vec3(0.8, 0.55, 0.2), 0.34),
        (vec3(-0.9, -0.2, 0.35), 0.27),
        (vec3(0.2, -0.6, -0.75), 0.18),
        (vec3(0.3, -0.6, 0.75), 0.12),
        (vec3(-0.35, 0.85, 0.3), -0.1),
    ];
    let radius = |p: Vec3| {
        let swell =
            |&(axis, size): &(Vec3, f32)| size * (4.0 * (p.dot(axis.normalize()) - 1.0)).exp();
        0.72 + lobes.iter().map(swell).sum::<f32>()
    };
    icosphere(3).deformed(|p| p * radius(p)).smoothed(180.0)
}

fn gem() -> Mesh {
    let mut rng = Rng::with_seed(3);
    let mut points: Vec<Vec3> = (0..36).map(|_| jitter(&mut rng).normalize()).collect();
    // Points that repel each other even out the edges, but settle into no symmetry this soon.
    for _ in 0..40 {
        let push = |p: Vec3| {
            points
                .iter()
                .map(|&q| (p - q) / (p.distance(q) + 0.1).powi(4))
                .sum::<Vec3>()
        };
        points = points
            .iter()
            .map(|&p| (p + 0.02 * push(p)).normalize())
            .collect();
    }
    convex_hull(&points).scaled(1.7, 1.75, 1.6)
}

fn ring() -> Mesh {
    const AROUND: f32 = 9.0;
    const ACROSS: f32 = 4.0;
    // Odd rows are staggered by half a step, so that no two triangles share a plane.
    let point = |i: f32, j: f32| {
        let (i, j) = (i % AROUND, j % ACROSS);
        let (turn, tube) = ((i + j % 2.0 / 2.0) / AROUND * TAU, j / ACROSS * TAU);
        let radius = 1.4 + 0.6 * tube.cos();
        vec3(radius * turn.sin(), 0.65 * tube.sin(), radius * turn.cos())
    };
    let mut mesh = Mesh::default();
    for j in (0..ACROSS as u8).map(f32::from) {
        for i in (0..AROUND as u8).map(f32::from) {
            let shift = j % 2.0;
            mesh.add(&[point(i, j), point(i + 1.0, j), point(i + shift, j + 1.0)]);
            mesh.add(&[
                point(i + 1.0 - shift, j),
                point(i + 1.0, j + 1.0),
                point(i, j + 1.0),
            ]);
        }
    }
    mesh
}

fn leaf() -> Mesh {
    surface(24, 2, |uv| {
        let half_width = 0.004 + 0.3 * (TAU / 2.0 * uv.x.powf(0.75)).sin().max(0.0);
        vec3(
            uv.x,
            0.0,
            0.08 * (TAU / 2.0 * uv.x).sin() + half_width * (1.0 - 2.0 * uv.y),
        )
    })
}
