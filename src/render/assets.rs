//! Meshes and textures on the GPU, each uploaded once.

use std::collections::HashMap;
use std::rc::Rc;

use anyhow::Result;
use glam::Vec4;

use super::loading::{load_mesh, load_texture, material_texture, oriented};
use super::plan::{ImageDescriptor, MeshDescriptor};
use crate::course::{Files, MeshSource, Stream};
use crate::gl::{Gl, Mesh, SamplerObject, Sampling, Texels, Texture};
use crate::scene::{
    self, Bounds, Filter, Generated, Model, Sampler, TextureData, TextureKind, Vertex, Wrap,
};

pub(super) struct Assets {
    gl: Gl,
    /// Keys name a file by where it is, since two exercises may have one path.
    models: HashMap<MeshDescriptor, Rc<Uploaded>>,
    textures: HashMap<ImageDescriptor, Rc<Texture>>,
    /// One at a time, since they can be huge.
    users_model: Option<(MeshDescriptor, Rc<Uploaded>)>,
    pub white: Rc<Texture>,
    /// One of each kind.
    pub blacks: [Rc<Texture>; 3],
    samplers: Vec<(Sampling, Rc<SamplerObject>)>,
}

pub(super) struct Uploaded {
    pub parts: Vec<Part>,
    pub warnings: Vec<String>,
    bounds: Bounds,
}

pub(super) struct Part {
    pub mesh: Mesh,
    pub color: Vec4,
    pub texture: Option<Rc<Texture>>,
}

impl Assets {
    pub fn new(gl: &Gl) -> Result<Assets> {
        let black = |kind| {
            let levels = vec![Generated::Black.level(kind)];
            upload_texture(
                gl,
                &TextureData {
                    kind,
                    levels,
                    sampler: Sampler::SMOOTH,
                },
            )
        };
        Ok(Assets {
            gl: gl.clone(),
            models: HashMap::new(),
            textures: HashMap::new(),
            users_model: None,
            white: upload_texture(gl, &TextureData::plain([255; 4]))?,
            blacks: [
                black(TextureKind::Flat)?,
                black(TextureKind::Cube)?,
                black(TextureKind::Volume)?,
            ],
            samplers: Vec::new(),
        })
    }

    pub fn sampler(&mut self, sampling: Sampling) -> Result<Rc<SamplerObject>> {
        if let Some((_, known)) = self.samplers.iter().find(|(known, _)| *known == sampling) {
            return Ok(known.clone());
        }
        let sampler = Rc::new(SamplerObject::new(&self.gl, sampling)?);
        self.samplers.push((sampling, sampler.clone()));
        Ok(sampler)
    }

    pub fn model(&mut self, files: &Files, mesh: &MeshDescriptor) -> Result<Rc<Uploaded>> {
        let mut key = MeshDescriptor {
            replacement: None,
            ..mesh.clone()
        };
        if let MeshSource::File(path) = &mut key.source {
            *path = files.describe(path);
        }
        if !self.models.contains_key(&key) {
            let model = load_mesh(files, mesh)?;
            self.models
                .insert(key.clone(), upload_model(&self.gl, model, &key)?);
        }
        let own = self.models[&key].clone();
        let Some(replacement) = &mesh.replacement else {
            return Ok(own);
        };
        key.replacement = Some(replacement.clone());
        let uploaded = match self.users_model.take().filter(|(loaded, _)| *loaded == key) {
            Some((_, uploaded)) => uploaded,
            None => {
                let mut model = Model::open(&replacement.path)?;
                model.fit(replacement.bounds(own.bounds));
                upload_model(&self.gl, oriented(model, mesh.v_from_top), mesh)?
            }
        };
        self.users_model = Some((key, uploaded.clone()));
        Ok(uploaded)
    }

    pub fn texture(&mut self, files: &Files, image: &ImageDescriptor) -> Result<Rc<Texture>> {
        // A keyboard has too many states to keep any but the present one.
        if let Some(keys @ Generated::Keyboard(_)) = &image.file.generated {
            let is_stale =
                |other: &Generated| matches!(other, Generated::Keyboard(_)) && other != keys;
            self.textures
                .retain(|known, _| !known.file.generated.as_ref().is_some_and(is_stale));
        }
        let mut key = image.clone();
        key.file
            .levels
            .iter_mut()
            .flatten()
            .for_each(|path| *path = files.describe(path));
        if !self.textures.contains_key(&key) {
            let texture = upload_texture(&self.gl, &load_texture(files, image)?)?;
            self.textures.insert(key.clone(), texture);
        }
        Ok(self.textures[&key].clone())
    }
}

fn upload_model(gl: &Gl, model: Model, mesh: &MeshDescriptor) -> Result<Rc<Uploaded>> {
    let mut textures = HashMap::new();
    let mut parts = Vec::new();
    for part in &model.parts {
        let Sampler { filter, wrap, .. } = part.sampler.sampler;
        let key = (
            part.texture.as_ref().map(std::sync::Arc::as_ptr),
            filter,
            wrap,
            part.sampler.has_mipmaps,
        );
        if let Some(image) = part
            .texture
            .as_ref()
            .filter(|_| !textures.contains_key(&key))
        {
            textures.insert(
                key,
                upload_texture(gl, &material_texture(image, part.sampler, mesh))?,
            );
        }
        let vertices: Vec<_> = part.vertices.iter().map(uploaded).collect();
        let mesh = Mesh::new(gl, &vertices, &part.indices)?;
        parts.push(Part {
            mesh,
            color: part.color,
            texture: textures.get(&key).cloned(),
        });
    }
    Ok(Rc::new(Uploaded {
        parts,
        bounds: model.bounds(),
        warnings: model.warnings,
    }))
}

/// Each direction is followed by a 0, for the streams that have it as their w.
fn uploaded(vertex: &Vertex) -> [f32; 21] {
    let mut floats = [0.0; 21];
    for stream in [
        Stream::Position,
        Stream::Normal,
        Stream::Tangent,
        Stream::Binormal,
        Stream::Uv,
        Stream::Color,
    ] {
        let values = stream.of(vertex);
        floats[place_of(stream).0..][..values.len()].copy_from_slice(values);
    }
    floats
}

/// Where a stream starts in an uploaded vertex, and its length, in floats.
pub(super) fn place_of(stream: Stream) -> (usize, usize) {
    match stream {
        Stream::Position => (0, 3),
        Stream::Normal => (3, 3),
        Stream::NormalDirection => (3, 4),
        Stream::Tangent => (7, 3),
        Stream::TangentDirection => (7, 4),
        Stream::Binormal => (11, 3),
        Stream::BinormalDirection => (11, 4),
        Stream::Uv => (15, 2),
        Stream::Color => (17, 4),
    }
}

fn upload_texture(gl: &Gl, texture: &TextureData) -> Result<Rc<Texture>> {
    let levels = texture.levels.iter().map(|level| match &level.texels {
        scene::Texels::Bytes(bytes) => (level.size, Texels::Bytes(bytes.as_flattened())),
        scene::Texels::Floats(floats) => (level.size, Texels::Floats(floats.as_flattened())),
    });
    Texture::new(
        gl,
        [glow::TEXTURE_2D, glow::TEXTURE_CUBE_MAP, glow::TEXTURE_3D][texture.kind as usize],
        &levels.collect::<Vec<_>>(),
        sampling(texture.sampler),
    )
    .map(Rc::new)
}

pub(super) fn sampling(
    Sampler {
        filter,
        wrap,
        border,
    }: Sampler,
) -> Sampling {
    Sampling {
        filter: if filter == Filter::Linear {
            glow::LINEAR
        } else {
            glow::NEAREST
        },
        wrap: wrap.map(|wrap| match wrap {
            Wrap::Repeat => glow::REPEAT,
            Wrap::Mirror => glow::MIRRORED_REPEAT,
            Wrap::Clamp => glow::CLAMP_TO_EDGE,
            Wrap::Border => glow::CLAMP_TO_BORDER,
        }),
        border,
        ..Sampling::EXACT
    }
}
