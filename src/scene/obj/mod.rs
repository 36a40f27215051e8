//! Reads Wavefront OBJ through tobj.

mod materials;
mod polygon;
#[cfg(test)]
mod tests;
mod tidy;

use anyhow::{Result, bail};
use glam::{Vec2, Vec3};

use self::materials::Library;
use self::tidy::Tidy;
use super::model::{Placement, Sibling};
use super::{Model, Part, Vertex};

pub(super) fn read(text: &str, sibling: Sibling, placement: Placement) -> Result<Model> {
    let Tidy {
        geometry,
        materials,
        libraries,
        mut warnings,
    } = Tidy::new(text, placement)?;
    let meshes = parse(&geometry, text)?;
    drop(geometry);

    let full_color = full_color(&meshes);
    let mut library = Library::read(&libraries, sibling, &mut warnings);
    let mut parts = Vec::new();
    let mut meshes = meshes.into_iter();
    for (material, batches) in materials {
        let mut part = Part::empty();
        for mesh in meshes.by_ref().take(batches) {
            let (first, vertices) = (part.vertices.len() as u32, vertices(&mesh, full_color));
            let indices = triangulate(mesh, &vertices)?;
            part.indices
                .extend(indices.iter().map(|index| first + index));
            part.vertices.extend(vertices);
        }
        library.apply(&material, &mut part, &mut warnings);
        parts.push(part);
    }
    Ok(Model { parts, warnings })
}

/// One mesh for each batch. `text` is the file as written, for error messages.
fn parse(geometry: &str, text: &str) -> Result<Vec<tobj::Mesh>> {
    let options = tobj::LoadOptions {
        single_index: true,
        ..Default::default()
    };
    let mut unread = geometry.as_bytes();
    let models = match tobj::load_obj_buf(&mut unread, &options, |_| Ok(Default::default())) {
        Ok((models, _)) => models,
        Err(cause) => {
            // tobj names no line, but it stops reading after the one at fault.
            let line = geometry[..geometry.len() - unread.len()].lines().count();
            bail!("{}: {cause}", tidy::quote(text, line))
        }
    };
    // tobj takes `nan` and `inf` for numbers.
    let mut positions = models.iter().flat_map(|model| &model.mesh.positions);
    if positions.any(|number| !number.is_finite())
        && let Some(index) = geometry.lines().position(is_position_at_no_place)
    {
        let line = tidy::quote(text, index + 1);
        bail!("{line}: a position is NaN or infinite");
    }
    Ok(models.into_iter().map(|model| model.mesh).collect())
}

fn is_position_at_no_place(line: &str) -> bool {
    let words = line.strip_prefix("v ").unwrap_or("").split(' ').take(3);
    words.flat_map(str::parse).any(|n: f32| !n.is_finite())
}

/// Vertex colours are not in the standard. Most exporters write 0 to 1, and some write bytes.
fn full_color(meshes: &[tobj::Mesh]) -> f32 {
    let channels = meshes.iter().flat_map(|mesh| &mesh.vertex_color);
    let mut channels = channels.filter(|channel| channel.is_finite());
    let are_bytes = channels.clone().all(|c| c.fract() == 0.0 && *c <= 255.0);
    if are_bytes && channels.any(|&channel| channel > 1.0) {
        255.0
    } else {
        1.0
    }
}

fn vertices(mesh: &tobj::Mesh, full_color: f32) -> Vec<Vertex> {
    let vertex = |index: usize| Vertex {
        position: Vec3::from_slice(&mesh.positions[3 * index..]).into(),
        normal: Vec3::from_slice(&mesh.normals[3 * index..]).into(),
        uv: Vec2::from_slice(&mesh.texcoords[2 * index..]).into(),
        color: (Vec3::from_slice(&mesh.vertex_color[3 * index..]) / full_color)
            .extend(1.0)
            .into(),
        ..Vertex::UNKNOWN
    };
    (0..mesh.positions.len() / 3).map(vertex).collect()
}

fn triangulate(mesh: tobj::Mesh, vertices: &[Vertex]) -> Result<Vec<u32>> {
    // tobj lists no sizes when every face is a triangle.
    if mesh.face_arities.is_empty() {
        return Ok(mesh.indices);
    }
    let mut triangles = Vec::new();
    let mut unread = mesh.indices.as_slice();
    for size in mesh.face_arities {
        let (face, rest) = unread.split_at(size as usize);
        polygon::triangulate(face, vertices, &mut triangles)?;
        unread = rest;
    }
    Ok(triangles)
}
