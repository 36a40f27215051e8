//! Meshes and textures on the GPU, each uploaded once.

use std::collections::HashMap;

use std::rc::Rc;

use anyhow::Result;
use glam::Vec4;

use super::loading::{load_mesh, oriented, texels};
use super::plan::{ImageDescriptor, MeshDescriptor};
use crate::course::{Files, MeshSource, TextureFormat};
use crate::gl::{Gl, Mesh, Sampling, Texels, Texture};
use crate::scene::{Bounds, Image, Model};

pub(super) struct Assets {
    gl: Gl,
    /// Keys name a file by where it is, since two exercises may have one path.
    models: HashMap<MeshDescriptor, Rc<Uploaded>>,
    textures: HashMap<ImageDescriptor, Rc<Texture>>,
    /// One at a time, since they can be huge.
    users_model: Option<(MeshDescriptor, Rc<Uploaded>)>,
    pub white: Rc<Texture>,
    pub black: Rc<Texture>,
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
        let plain = |texel: [u8; 4]| {
            Texture::new(gl, [1, 1], Texels::Bytes(&texel), Sampling::Smooth).map(Rc::new)
        };
        Ok(Assets {
            gl: gl.clone(),
            models: HashMap::new(),
            textures: HashMap::new(),
            users_model: None,

            white: plain([255; 4])?,
            black: plain([0, 0, 0, 255])?,
        })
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
                .insert(key.clone(), upload_model(&self.gl, model, mesh)?);
        }
        let own = self.models[&key].clone();
        let Some(path) = &mesh.replacement else {
            return Ok(own);
        };
        key.replacement = Some(path.clone());
        let uploaded = match self.users_model.take().filter(|(loaded, _)| *loaded == key) {
            Some((_, uploaded)) => uploaded,
            None => {
                let mut model = Model::open(path)?;
                model.fit(own.bounds);
                upload_model(&self.gl, oriented(model, mesh.v_from_top), mesh)?
            }
        };
        self.users_model = Some((key, uploaded.clone()));
        Ok(uploaded)
    }

    pub fn texture(&mut self, files: &Files, image: &ImageDescriptor) -> Result<Rc<Texture>> {
        let key = ImageDescriptor {
            path: files.describe(&image.path),
            ..image.clone()
        };
        if !self.textures.contains_key(&key) {
            let texture = upload_image(
                &self.gl,
                &files.image(&image.path)?,
                image.v_from_top,
                image.format,
            )?;
            self.textures.insert(key.clone(), texture);
        }
        Ok(self.textures[&key].clone())
    }
}

fn upload_model(gl: &Gl, model: Model, mesh: &MeshDescriptor) -> Result<Rc<Uploaded>> {
    let MeshDescriptor {
        v_from_top, format, ..
    } = *mesh;
    let mut textures = HashMap::new();
    let mut parts = Vec::new();
    for part in &model.parts {
        let key = part.texture.as_ref().map(std::sync::Arc::as_ptr);
        if let Some(image) = part
            .texture
            .as_ref()
            .filter(|_| !textures.contains_key(&key))
        {
            textures.insert(key, upload_image(gl, image, v_from_top, format)?);
        }
        let mesh = Mesh::new(gl, &part.vertices, &part.indices)?;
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

fn upload_image(
    gl: &Gl,
    image: &Image,
    v_from_top: bool,
    format: TextureFormat,
) -> Result<Rc<Texture>> {
    let image = texels(image, v_from_top, format);
    let texels = image
        .as_rgba32f()
        .map_or(Texels::Bytes(image.as_bytes()), |floats| {
            Texels::Floats(floats)
        });
    Texture::new(
        gl,
        [image.width(), image.height()],
        texels,
        Sampling::Smooth,
    )
    .map(Rc::new)
}
