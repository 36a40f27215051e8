//! Flat, cube and volume textures, each with its own way of being sampled, and samplers for other ways.

use anyhow::{Error, Result};
use glow::HasContext;

use super::Gl;

pub struct Texture {
    gl: Gl,
    pub id: glow::Texture,
    kind: u32,
}

/// Reads a texture in another way than its own, so that one draw can read it in several.
pub struct SamplerObject {
    gl: Gl,
    id: glow::Sampler,
}

/// RGBA, with the row at v = 0 first. A cube's faces and a volume's slices follow each other.
#[derive(Clone, Copy)]
pub enum Texels<'a> {
    Bytes(&'a [u8]),
    Floats(&'a [f32]),
    /// Still to be drawn, in this one of OpenGL's formats.
    Blank(u32),
}

/// In OpenGL's numbers.
#[derive(Clone, Copy, PartialEq)]
pub struct Sampling {
    pub filter: u32,
    pub wrap: [u32; 2],
    pub border: [f32; 4],
    pub has_mipmaps: bool,
    /// As a shadow sampler does.
    pub compares: bool,
}

impl Sampling {
    /// Unfiltered, and zero outside.
    pub const EXACT: Sampling = Sampling {
        filter: glow::NEAREST,
        wrap: [glow::CLAMP_TO_BORDER; 2],
        border: [0.0; 4],
        has_mipmaps: false,
        compares: false,
    };

    fn parameters(self) -> [(u32, i32); 6] {
        let shrinking = match (self.has_mipmaps, self.filter) {
            (false, filter) => filter,
            (true, glow::LINEAR) => glow::LINEAR_MIPMAP_LINEAR,
            _ => glow::NEAREST_MIPMAP_NEAREST,
        };
        let comparing = if self.compares {
            glow::COMPARE_REF_TO_TEXTURE
        } else {
            glow::NONE
        };
        [
            (glow::TEXTURE_MIN_FILTER, shrinking),
            (glow::TEXTURE_MAG_FILTER, self.filter),
            (glow::TEXTURE_WRAP_S, self.wrap[0]),
            (glow::TEXTURE_WRAP_T, self.wrap[1]),
            (glow::TEXTURE_WRAP_R, self.wrap[1]),
            (glow::TEXTURE_COMPARE_MODE, comparing),
        ]
        .map(|(key, value)| (key, value as i32))
    }
}

impl SamplerObject {
    pub fn new(gl: &Gl, sampling: Sampling) -> Result<SamplerObject> {
        // SAFETY: the sampler frees itself.
        unsafe {
            let id = gl.0.create_sampler().map_err(Error::msg)?;
            for (key, value) in sampling.parameters() {
                gl.0.sampler_parameter_i32(id, key, value);
            }
            gl.0.sampler_parameter_f32_slice(id, glow::TEXTURE_BORDER_COLOR, &sampling.border);
            Ok(SamplerObject { gl: gl.clone(), id })
        }
    }

    /// After the texture.
    pub fn bind(&self, unit: u32) {
        // SAFETY: the sampler is live.
        unsafe { self.gl.0.bind_sampler(unit, Some(self.id)) }
    }
}

impl Texture {
    /// `kind` is OpenGL's number. Each level comes with the size of one face or slice.
    pub fn new(
        gl: &Gl,
        kind: u32,
        levels: &[([u32; 2], Texels)],
        sampling: Sampling,
    ) -> Result<Texture> {
        // SAFETY: the texture frees itself.
        let id = unsafe { gl.0.create_texture() }.map_err(Error::msg)?;
        let texture = Texture {
            gl: gl.clone(),
            id,
            kind,
        };
        texture.bind(0);
        for (level, &(size, texels)) in (0..).zip(levels) {
            texture.fill(level, size, texels);
        }
        let sampling = Sampling {
            has_mipmaps: levels.len() > 1,
            ..sampling
        };
        // SAFETY: the texture is bound.
        unsafe {
            for (key, value) in sampling.parameters() {
                gl.0.tex_parameter_i32(kind, key, value);
            }
            gl.0.tex_parameter_i32(kind, glow::TEXTURE_MAX_LEVEL, levels.len() as i32 - 1);
            gl.0.tex_parameter_f32_slice(kind, glow::TEXTURE_BORDER_COLOR, &sampling.border);
        }
        let [width, height] = levels[0].0;
        gl.check(&format!("making a {width}x{height} texture"))?;
        Ok(texture)
    }

    pub fn bind(&self, unit: u32) {
        // SAFETY: the texture is live.
        unsafe {
            self.gl.0.active_texture(glow::TEXTURE0 + unit);
            self.gl.0.bind_texture(self.kind, Some(self.id));
            self.gl.0.bind_sampler(unit, None);
        }
    }

    /// For a texture that has been drawn. It leaves the texture bound.
    pub(super) fn make_mipmaps(&self) {
        self.bind(0);
        // SAFETY: the texture is bound.
        unsafe {
            self.gl
                .0
                .tex_parameter_i32(self.kind, glow::TEXTURE_MAX_LEVEL, 1000);
            self.gl.0.generate_mipmap(self.kind);
        }
    }

    fn fill(&self, level: i32, [width, height]: [u32; 2], texels: Texels) {
        let (format, ty, bytes) = match texels {
            Texels::Bytes(bytes) => (glow::RGBA8, glow::UNSIGNED_BYTE, Some((bytes, 4))),
            Texels::Floats(floats) => (
                glow::RGBA32F,
                glow::FLOAT,
                Some((bytemuck::cast_slice(floats), 16)),
            ),
            Texels::Blank(format) => (format, glow::FLOAT, None),
        };
        let channels = if format == glow::DEPTH_COMPONENT32F {
            glow::DEPTH_COMPONENT
        } else {
            glow::RGBA
        };
        let area = width as usize * height as usize;
        if let Some((bytes, each)) = bytes.filter(|_| self.kind == glow::TEXTURE_3D) {
            let [width, height, depth] = [
                width as i32,
                height as i32,
                (bytes.len() / each / area) as i32,
            ];
            let data = glow::PixelUnpackData::Slice(Some(bytes));
            // SAFETY: the depth is worked out from the data's length, and rows of RGBA are aligned.
            return unsafe {
                self.gl.0.tex_image_3d(
                    self.kind,
                    level,
                    format as i32,
                    width,
                    height,
                    depth,
                    0,
                    channels,
                    ty,
                    data,
                )
            };
        }
        let faces = match self.kind {
            glow::TEXTURE_CUBE_MAP => {
                glow::TEXTURE_CUBE_MAP_POSITIVE_X..=glow::TEXTURE_CUBE_MAP_NEGATIVE_Z
            }
            flat => flat..=flat,
        };
        for (at, face) in faces.enumerate() {
            let data = bytes.map(|(bytes, each)| &bytes[at * area * each..][..area * each]);
            // SAFETY: the data is as long as the size says.
            unsafe {
                self.gl.0.pixel_store_i32(glow::UNPACK_ALIGNMENT, 1);
                let data = glow::PixelUnpackData::Slice(data);
                self.gl.0.tex_image_2d(
                    face,
                    level,
                    format as i32,
                    width as i32,
                    height as i32,
                    0,
                    channels,
                    ty,
                    data,
                );
            }
        }
    }
}

impl Drop for Texture {
    fn drop(&mut self) {
        // SAFETY: nothing else owns it.
        unsafe { self.gl.0.delete_texture(self.id) }
    }
}

impl Drop for SamplerObject {
    fn drop(&mut self) {
        // SAFETY: nothing else owns it.
        unsafe { self.gl.0.delete_sampler(self.id) }
    }
}
