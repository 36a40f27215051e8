//! Flat and cube textures, each with its own way of being sampled.

use anyhow::{Error, Result};
use glow::HasContext;

use super::Gl;

pub struct Texture {
    gl: Gl,
    pub id: glow::Texture,
    kind: u32,
    /// What shadow samplers read a depth texture through, so that plain ones can read it in the same draw.
    comparer: Option<glow::Sampler>,
}

/// RGBA, with the row at v = 0 first. A cube's faces follow each other.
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
    pub wrap: u32,
    pub border: [f32; 4],
}

impl Sampling {
    /// Unfiltered, and zero outside.
    pub const EXACT: Sampling = Sampling {
        filter: glow::NEAREST,
        wrap: glow::CLAMP_TO_BORDER,
        border: [0.0; 4],
    };
}

impl Texture {
    /// Each level comes with the size of one face.
    pub fn new(
        gl: &Gl,
        is_cube: bool,
        levels: &[([u32; 2], Texels)],
        sampling: Sampling,
    ) -> Result<Texture> {
        let kind = if is_cube {
            glow::TEXTURE_CUBE_MAP
        } else {
            glow::TEXTURE_2D
        };
        // SAFETY: the texture frees itself.
        let id = unsafe { gl.0.create_texture() }.map_err(Error::msg)?;
        let is_depth = matches!(levels[0].1, Texels::Blank(glow::DEPTH_COMPONENT32F));
        // SAFETY: it is freed with the texture.
        let comparer = is_depth
            .then(|| unsafe { gl.0.create_sampler() })
            .transpose()
            .map_err(Error::msg)?;
        let texture = Texture {
            gl: gl.clone(),
            id,
            kind,
            comparer,
        };
        texture.bind(0);
        for (level, &(size, texels)) in (0..).zip(levels) {
            texture.fill(level, size, texels);
        }
        let shrinking = match (levels.len(), sampling.filter) {
            (1, filter) => filter,
            (_, glow::LINEAR) => glow::LINEAR_MIPMAP_LINEAR,
            _ => glow::NEAREST_MIPMAP_NEAREST,
        };
        // SAFETY: the texture is bound.
        unsafe {
            for (key, value) in [
                (glow::TEXTURE_MIN_FILTER, shrinking),
                (glow::TEXTURE_MAG_FILTER, sampling.filter),
                (glow::TEXTURE_WRAP_S, sampling.wrap),
                (glow::TEXTURE_WRAP_T, sampling.wrap),
            ] {
                gl.0.tex_parameter_i32(kind, key, value as i32);
                comparer
                    .inspect(|comparer| gl.0.sampler_parameter_i32(*comparer, key, value as i32));
            }
            if let Some(comparer) = comparer {
                gl.0.sampler_parameter_i32(
                    comparer,
                    glow::TEXTURE_COMPARE_MODE,
                    glow::COMPARE_REF_TO_TEXTURE as i32,
                );
                gl.0.sampler_parameter_f32_slice(
                    comparer,
                    glow::TEXTURE_BORDER_COLOR,
                    &sampling.border,
                );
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

    /// For a depth texture, which a shadow sampler compares with and any other reads.
    pub fn bind_depth(&self, unit: u32, compares: bool) {
        self.bind(unit);
        // SAFETY: the sampler is live.
        unsafe {
            self.gl
                .0
                .bind_sampler(unit, self.comparer.filter(|_| compares))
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
        let faces = match self.kind {
            glow::TEXTURE_CUBE_MAP => {
                glow::TEXTURE_CUBE_MAP_POSITIVE_X..=glow::TEXTURE_CUBE_MAP_NEGATIVE_Z
            }
            flat => flat..=flat,
        };
        let area = width as usize * height as usize;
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
        unsafe {
            self.gl.0.delete_texture(self.id);
            self.comparer
                .inspect(|comparer| self.gl.0.delete_sampler(*comparer));
        }
    }
}
