//! Reduces a glTF material to a base colour, its texture and the way that texture is laid on.

use anyhow::{Context, Result};
use glam::{DAffine2, DVec2, Vec2, Vec4};
use gltf::json::texture::{self, Info, MagFilter, MinFilter, WrappingMode};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Image, Index, Material, Root};

use super::buffers::{Buffers, file_name};
use super::get;
use crate::scene::material_images::MaterialImages;
use crate::scene::{Filter, Part, PartSampler, Sampler, Wrap};

pub(super) struct Surface<'a> {
    color: Vec4,
    texture: Option<&'a Info>,
    /// The `n` of the `TEXCOORD_n` that the texture uses.
    pub uv_set: u32,
    image_from_uv: DAffine2,
}

impl<'a> Surface<'a> {
    pub(super) fn of(root: &'a Root, material: Option<Index<Material>>) -> Result<Self> {
        let material = material.map(|index| get(root, index, "material"));
        let (color, texture) = material.transpose()?.map_or(([1.0; 4], None), base_color);
        let extensions = texture.and_then(|info| info.extensions.as_ref());
        let transform = extensions.and_then(|all| all.texture_transform.as_ref());
        let uv_set = transform.and_then(|transform| transform.tex_coord);
        Ok(Surface {
            color: color.into(),
            texture,
            uv_set: uv_set.or(texture.map(|info| info.tex_coord)).unwrap_or(0),
            image_from_uv: transform.map_or(DAffine2::IDENTITY, |transform| {
                DAffine2::from_scale_angle_translation(
                    Vec2::from(transform.scale.0).as_dvec2(),
                    // The angle is counter-clockwise in an image whose v runs down.
                    -f64::from(transform.rotation.0),
                    Vec2::from(transform.offset.0).as_dvec2(),
                )
            }),
        })
    }

    /// A stored UV, transformed and then measured from the bottom left.
    pub(super) fn uv(&self, stored: [f64; 2]) -> [f32; 2] {
        let from_top = self.image_from_uv.transform_point2(DVec2::from(stored));
        [from_top.x as f32, (1.0 - from_top.y) as f32]
    }

    /// A part of this material, as yet without triangles.
    pub(super) fn part(
        &self,
        buffers: &Buffers,
        textures: &mut MaterialImages,
        warnings: &mut Vec<String>,
    ) -> Part {
        let root = buffers.root;
        let texture = self.texture.and_then(|info| {
            // A WebP or KTX2 texture names its image in an extension, and has no source.
            let source = root.get(info.index).map(|texture| texture.source);
            let image = source.and_then(|source| root.get(source));
            let file = image.and_then(|image| file_name(image.uri.as_deref()?));
            let name = match (file, image.and(source)) {
                (Some(file), _) => file.to_owned(),
                (None, Some(source)) => format!("images[{source}]"),
                (None, None) => format!("textures[{}]", info.index),
            };
            let read = || bytes(buffers, image.context("it has no PNG or JPEG image")?);
            textures.get(&name, read, warnings)
        });
        Part {
            color: self.color,
            texture,
            sampler: self
                .texture
                .and_then(|info| root.get(root.get(info.index)?.sampler?))
                .map_or(PartSampler::PLAIN, sampler),
            ..Part::empty()
        }
    }
}

fn sampler(written: &texture::Sampler) -> PartSampler {
    let wrap = |mode| match mode {
        Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    let is_sharp = matches!(written.mag_filter, Some(Valid(MagFilter::Nearest)));
    PartSampler {
        sampler: Sampler {
            filter: if is_sharp {
                Filter::Nearest
            } else {
                Filter::Linear
            },
            wrap: [written.wrap_s, written.wrap_t].map(wrap),
            border: [0.0; 4],
        },
        has_mipmaps: !matches!(
            written.min_filter,
            None | Some(Valid(MinFilter::Nearest | MinFilter::Linear))
        ),
    }
}

fn base_color(material: &Material) -> ([f32; 4], Option<&Info>) {
    let extensions = material.extensions.as_ref();
    if let Some(glossy) = extensions.and_then(|all| all.pbr_specular_glossiness.as_ref()) {
        return (glossy.diffuse_factor.0, glossy.diffuse_texture.as_ref());
    }
    let pbr = &material.pbr_metallic_roughness;
    (pbr.base_color_factor.0, pbr.base_color_texture.as_ref())
}

fn bytes(buffers: &Buffers, image: &Image) -> Result<Vec<u8>> {
    match image.buffer_view {
        Some(view) => Ok(buffers.view(view)?.0.to_vec()),
        None => buffers.fetch(image.uri.as_deref().context("it has no data")?),
    }
}
