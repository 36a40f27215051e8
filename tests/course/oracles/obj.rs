//! Reads the course's OBJ files, with the diffuse colours of their materials.

use std::path::Path;

use glam::{DVec2, DVec3, Vec2, Vec3};

use super::mesh::{Part, Vertex};

pub fn read(path: &Path) -> Vec<Part> {
    let loaded = tobj::load_obj(path, &tobj::GPU_LOAD_OPTIONS);
    let (models, materials) = loaded.unwrap_or_else(|cause| panic!("{}: {cause}", path.display()));
    let materials = materials.unwrap_or_else(|cause| panic!("{}: {cause}", path.display()));
    let part = |tobj::Model { mesh, .. }| {
        let (triangles, _) = mesh.indices.as_chunks::<3>();
        let corner = |index| vertex(&mesh, index as usize);
        let diffuse = mesh.material_id.and_then(|id| materials[id].diffuse);
        Part {
            triangles: triangles
                .iter()
                .map(|corners| corners.map(corner))
                .collect(),
            color: diffuse.map_or(Vec3::ONE, Vec3::from).as_dvec3(),
            texture: None,
        }
    };
    models.into_iter().map(part).collect()
}

fn vertex(mesh: &tobj::Mesh, index: usize) -> Vertex {
    let triple = |stream: &[f32]| {
        let numbers = stream.get(3 * index..3 * index + 3)?;
        Some(Vec3::from_slice(numbers).as_dvec3())
    };
    let uv = mesh.texcoords.get(2 * index..2 * index + 2);
    Vertex {
        position: triple(&mesh.positions).expect("a vertex has a position"),
        normal: triple(&mesh.normals).unwrap_or(DVec3::ZERO),
        tangent: DVec3::ZERO,
        uv: uv.map_or(DVec2::ZERO, |uv| Vec2::from_slice(uv).as_dvec2()),
        color: triple(&mesh.vertex_color).unwrap_or(DVec3::ONE),
    }
}
