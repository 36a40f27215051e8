//! Meshes as plain lists of triangles in model space.

use std::collections::HashMap;
use std::f64::consts::{PI, TAU};
use std::path::Path;

use glam::{DQuat, DVec2, DVec3};

use super::texture::Texture;
use super::{glb, obj};

/// The triangles of one material.
pub struct Part {
    pub triangles: Vec<Triangle>,
    pub color: DVec3,
    pub texture: Option<Texture>,
}

pub type Triangle = [Vertex; 3];

#[derive(Clone, Copy)]
pub struct Vertex {
    pub position: DVec3,
    pub normal: DVec3,
    /// Only grids and spheres have one.
    pub tangent: DVec3,
    /// From the bottom left of the image.
    pub uv: DVec2,
    pub color: DVec3,
}

/// Reads an OBJ or GLB file. The readers leave a missing normal at zero.
pub fn open(path: &Path) -> Vec<Part> {
    let mut parts = match path.extension().and_then(|extension| extension.to_str()) {
        Some("obj") => obj::read(path),
        Some("glb") => glb::read(path),
        _ => panic!("{} is neither OBJ nor GLB", path.display()),
    };
    complete_normals(&mut parts);
    parts
}

/// The unit grid in the xz plane, with u along +x and v along -z.
pub fn grid(cells: u32) -> Part {
    surface(cells, cells, |uv| {
        [DVec3::new(uv.x - 0.5, 0.0, 0.5 - uv.y), DVec3::Y, DVec3::X]
    })
}

/// The unit sphere, with u eastward from -z and v northward.
pub fn sphere(cells: u32) -> Part {
    surface(cells, cells / 2, |uv| {
        let turn = DQuat::from_rotation_y(TAU * uv.x);
        let point = turn * DVec3::new(0.0, -(PI * uv.y).cos(), -(PI * uv.y).sin());
        [point, point, turn * DVec3::NEG_X]
    })
}

/// `at` gives the position, the normal and the tangent.
fn surface(columns: u32, rows: u32, at: fn(DVec2) -> [DVec3; 3]) -> Part {
    let vertex = |(column, row): (u32, u32)| {
        let uv = DVec2::new(column.into(), row.into()) / DVec2::new(columns.into(), rows.into());
        let [position, normal, tangent] = at(uv);
        Vertex {
            position,
            normal,
            tangent,
            uv,
            color: DVec3::ONE,
        }
    };
    let mut triangles = Vec::new();
    for v in 0..rows {
        for u in 0..columns {
            triangles.push([(u, v), (u + 1, v), (u + 1, v + 1)].map(vertex));
            triangles.push([(u, v), (u + 1, v + 1), (u, v + 1)].map(vertex));
        }
    }
    Part {
        triangles,
        color: DVec3::ONE,
        texture: None,
    }
}

/// The normal of the counter-clockwise side, as long as twice the triangle's area.
pub fn area_normal([a, b, c]: &Triangle) -> DVec3 {
    (b.position - a.position).cross(c.position - a.position)
}

/// The vertex at barycentric coordinates `weights`. Its normal is not of unit length.
pub fn interpolate([a, b, c]: &Triangle, weights: DVec3) -> Vertex {
    let DVec3 { x, y, z } = weights;
    Vertex {
        position: x * a.position + y * b.position + z * c.position,
        normal: x * a.normal + y * b.normal + z * c.normal,
        tangent: x * a.tangent + y * b.tangent + z * c.tangent,
        uv: x * a.uv + y * b.uv + z * c.uv,
        color: x * a.color + y * b.color + z * c.color,
    }
}

/// A missing normal is the area-weighted mean of all faces that meet at that position.
fn complete_normals(parts: &mut [Part]) {
    // Adding zero turns -0 into 0.
    let key = |vertex: &Vertex| (vertex.position + 0.0).to_array().map(f64::to_bits);
    let mut sums = HashMap::<_, DVec3>::new();
    for triangle in parts.iter().flat_map(|part| &part.triangles) {
        for vertex in triangle {
            *sums.entry(key(vertex)).or_default() += area_normal(triangle);
        }
    }
    for vertex in parts
        .iter_mut()
        .flat_map(|part| &mut part.triangles)
        .flatten()
    {
        let given = vertex.normal.try_normalize();
        vertex.normal = given.unwrap_or_else(|| sums[&key(vertex)].normalize());
    }
}
