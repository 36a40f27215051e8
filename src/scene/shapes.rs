//! The models that need no file: the grid, the sphere and the screen quad.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};

use super::{Model, Part, Vertex};

impl Model {
    /// A unit square in the xz plane, centred on the origin and facing up, with u along +x and
    /// v along -z. It has at least one cell.
    pub fn grid(cells: u32) -> Model {
        sheet(cells.max(1), Vec3::new(-0.5, 0.0, 0.5), Vec3::NEG_Z)
    }

    /// The unit sphere, with `cells` round its equator and half as many from pole to pole. u runs
    /// eastward and is 0.5 at +z, and v runs upward.
    pub fn sphere(cells: u32) -> Model {
        surface([cells, cells / 2], |uv| {
            let (east, north) = (TAU * (uv.x - 0.5), PI * (uv.y - 0.5));
            let normal = Vec3::new(
                east.sin() * north.cos(),
                north.sin(),
                east.cos() * north.cos(),
            );
            let tangent = Vec3::new(east.cos(), 0.0, -east.sin());
            [normal, tangent, normal.cross(tangent)]
        })
    }

    /// A square whose position and UV both run from 0 to 1, at z = 0.
    pub fn screen_quad() -> Model {
        sheet(1, Vec3::ZERO, Vec3::Y)
    }
}

/// A unit square from `origin`, with u along +x.
fn sheet(cells: u32, origin: Vec3, binormal: Vec3) -> Model {
    surface([cells; 2], |uv| {
        [origin + Vec3::X * uv.x + binormal * uv.y, Vec3::X, binormal]
    })
}

/// `at` gives the position, the tangent and the binormal. Cells are split from (u0, v0) to (u1, v1).
fn surface([columns, rows]: [u32; 2], at: impl Fn(Vec2) -> [Vec3; 3]) -> Model {
    let side = columns + 1;
    let mut part = Part::empty();
    for (row, column) in (0..=rows).flat_map(|row| (0..side).map(move |column| (row, column))) {
        let uv = Vec2::new(column as f32 / columns as f32, row as f32 / rows as f32);
        let [position, tangent, binormal] = at(uv);
        part.vertices.push(Vertex {
            position: position.into(),
            normal: tangent.cross(binormal).into(),
            tangent: tangent.into(),
            binormal: binormal.into(),
            uv: uv.into(),
            color: [1.0; 4],
        });
        if row < rows && column < columns {
            let corners = [0, 1, side + 1, 0, side + 1, side];
            part.indices
                .extend(corners.map(|c| row * side + column + c));
        }
    }
    Model {
        parts: vec![part],
        warnings: Vec::new(),
    }
}
