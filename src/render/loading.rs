//! Meshes and images as a shader sees them, whether it runs on a driver or in the evaluator.

use anyhow::Result;
use image::DynamicImage;

use super::plan::MeshDescriptor;
use crate::course::{Files, MeshSource, TextureFormat};
use crate::scene::{Image, Model};

/// The exercise's own mesh, never a user's replacement.
pub fn load_mesh(files: &Files, mesh: &MeshDescriptor) -> Result<Model> {
    let model = match &mesh.source {
        MeshSource::File(path) => files.model(path, &|_| {})?,
        MeshSource::Grid(cells) => Model::grid(*cells),
        MeshSource::Screen => Model::screen_quad(),
    };
    Ok(oriented(model, mesh.v_from_top))
}

pub(super) fn oriented(mut model: Model, v_from_top: bool) -> Model {
    let vertices = model.parts.iter_mut().flat_map(|part| &mut part.vertices);
    for vertex in vertices.filter(|_| v_from_top) {
        vertex.uv[1] = 1.0 - vertex.uv[1];
        vertex.binormal = vertex.binormal.map(|component| -component);
    }
    model
}

/// RGBA in bytes or in floats, from the row at v = 0. sRGB is decoded here, because drivers may
/// filter it before or after.
pub fn texels(image: &Image, v_from_top: bool, format: TextureFormat) -> DynamicImage {
    let image = if v_from_top {
        image.pixels.clone()
    } else {
        image.pixels.flipv()
    };
    if format == TextureFormat::Byte {
        return image.into_rgba8().into();
    }
    let mut floats = image.into_rgba32f();
    for pixel in floats
        .pixels_mut()
        .filter(|_| format == TextureFormat::Srgb)
    {
        pixel.0[..3]
            .iter_mut()
            .for_each(|channel| *channel = decode_srgb(*channel));
    }
    floats.into()
}

fn decode_srgb(encoded: f32) -> f32 {
    if encoded <= 0.04045 {
        encoded / 12.92
    } else {
        ((encoded + 0.055) / 1.055).powf(2.4)
    }
}

pub fn encode_srgb(linear: f32) -> f32 {
    if linear <= 0.003_130_8 {
        12.92 * linear
    } else {
        1.055 * linear.powf(1.0 / 2.4) - 0.055
    }
}
