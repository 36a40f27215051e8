//! Meshes and textures as a shader sees them, whether it runs on a driver or in the evaluator.

use std::f32::consts::{PI, TAU};

use anyhow::Result;
use image::{DynamicImage, GenericImage, Rgba32FImage, imageops};

use super::plan::{ImageDescriptor, MeshDescriptor};
use crate::course::{Files, MeshSource, TextureFormat};
use crate::scene::{
    Image, Level, Model, PartSampler, Sampler, TextureData, TextureKind, Wrap, cube_direction,
};

/// The exercise's own mesh, never a user's replacement.
pub fn load_mesh(files: &Files, mesh: &MeshDescriptor) -> Result<Model> {
    let model = match &mesh.source {
        MeshSource::File(path) => files.model(path, &|_| {})?,
        MeshSource::Grid(cells) => Model::grid(*cells),
        MeshSource::Sphere(cells) => Model::sphere(*cells),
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

pub fn load_texture(
    files: &Files,
    ImageDescriptor { file, v_from_top }: &ImageDescriptor,
) -> Result<TextureData> {
    let (size, is_cube) = (files.texture_size(file)?, file.kind == TextureKind::Cube);
    let level = |paths: &Vec<String>| {
        // OpenGL takes a cube's faces from the top.
        let read = |path: &String| {
            Ok(texels(
                &files.image(path)?,
                *v_from_top || is_cube,
                file.format,
            ))
        };
        let images = paths.iter().map(read).collect::<Result<Vec<_>>>()?;
        if is_cube {
            cube_level(images, file.format)
        } else {
            Ok(Level {
                size: if file.kind == TextureKind::Volume {
                    size
                } else {
                    [images[0].width(), images[0].height()]
                },
                ..Level::of(&images[0])
            })
        }
    };
    let mut texture = TextureData {
        kind: file.kind,
        levels: file
            .levels
            .iter()
            .map(level)
            .chain(
                file.generated
                    .iter()
                    .map(|generated| Ok(generated.level(file.kind))),
            )
            .collect::<Result<_>>()?,
        sampler: Sampler {
            filter: file.filter,
            wrap: [if is_cube { Wrap::Clamp } else { file.wrap }; 2],
            border: [0.0; 4],
        },
    };
    if file.makes_mipmaps {
        texture.make_mipmaps();
    }
    Ok(texture)
}

/// A course's own meshes are read plainly whatever their files ask, as packs hold frames of them.
pub fn material_texture(image: &Image, asked: PartSampler, mesh: &MeshDescriptor) -> TextureData {
    let PartSampler {
        sampler,
        has_mipmaps,
    } = if mesh.replacement.is_some() {
        asked
    } else {
        PartSampler::PLAIN
    };
    let mut texture = TextureData::flat(
        Level::of(&texels(image, mesh.v_from_top, mesh.format)),
        sampler,
    );
    if has_mipmaps {
        texture.make_mipmaps();
    }
    texture
}

/// From six faces, a row of them, or a panorama whose middle is toward -z and whose top is +y.
fn cube_level(images: Vec<DynamicImage>, format: TextureFormat) -> Result<Level> {
    let (first, is_panorama) = (
        images[0].to_rgba32f(),
        images[0].width() == 2 * images[0].height(),
    );
    let side = if is_panorama {
        (first.width() / 4).max(1)
    } else {
        first.height()
    };
    let mut column = Rgba32FImage::new(side, 6 * side);
    for face in 0..6 {
        let from_panorama = |x: u32, y: u32| {
            let way = cube_direction(
                face as usize,
                [x, y].map(|at| (at as f32 + 0.5) / side as f32),
            )
            .normalize();
            let (u, v) = (0.5 + way.x.atan2(-way.z) / TAU, way.y.acos() / PI);
            imageops::sample_bilinear(&first, u.clamp(0.0, 1.0), v.clamp(0.0, 1.0))
                .unwrap_or([0.0; 4].into())
        };
        let pixels = match images.get(face as usize).filter(|_| images.len() == 6) {
            Some(own) => own.to_rgba32f(),
            None if is_panorama => Rgba32FImage::from_fn(side, side, from_panorama),
            None => Rgba32FImage::from_fn(side, side, |x, y| *first.get_pixel(face * side + x, y)),
        };
        column.copy_from(&pixels, 0, face * side)?;
    }
    let column = DynamicImage::from(column);
    let column = if format == TextureFormat::Byte {
        column.into_rgba8().into()
    } else {
        column
    };
    Ok(Level {
        size: [side; 2],
        ..Level::of(&column)
    })
}

/// RGBA in bytes or in floats, from the row at v = 0. sRGB is decoded here, because drivers may
/// filter it before or after.
fn texels(image: &Image, v_from_top: bool, format: TextureFormat) -> DynamicImage {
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
