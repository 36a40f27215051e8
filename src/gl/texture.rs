//! Two-dimensional RGBA textures without mipmaps.

use anyhow::{Error, Result};
use glow::HasContext;

use super::Gl;

pub struct Texture {
    gl: Gl,
    pub id: glow::Texture,
}

/// RGBA, with the row at v = 0 first.
#[derive(Clone, Copy)]
pub enum Texels<'a> {
    Bytes(&'a [u8]),
    Floats(&'a [f32]),
    /// Floats, still to be drawn.
    Blank,
    /// The same with a red channel only.
    BlankRed,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sampling {
    /// Bilinear and repeating.
    Smooth,
    /// Unfiltered, and zero outside.
    Exact,
}

impl Texture {
    pub fn new(
        gl: &Gl,
        [width, height]: [u32; 2],
        texels: Texels,
        sampling: Sampling,
    ) -> Result<Texture> {
        let (format, ty, bytes) = match texels {
            Texels::Bytes(bytes) => (glow::RGBA8, glow::UNSIGNED_BYTE, Some((bytes, 4))),
            Texels::Floats(floats) => (
                glow::RGBA32F,
                glow::FLOAT,
                Some((bytemuck::cast_slice(floats), 16)),
            ),
            Texels::Blank => (glow::RGBA32F, glow::FLOAT, None),
            Texels::BlankRed => (glow::R32F, glow::FLOAT, None),
        };
        let texel_count = width as usize * height as usize;
        assert!(bytes.is_none_or(|(bytes, each)| bytes.len() == texel_count * each));
        let (filter, wrap) = match sampling {
            Sampling::Smooth => (glow::LINEAR, glow::REPEAT),
            Sampling::Exact => (glow::NEAREST, glow::CLAMP_TO_BORDER),
        };
        // SAFETY: the data is as long as the size says.
        let texture = unsafe {
            let texture = Texture {
                gl: gl.clone(),
                id: gl.0.create_texture().map_err(Error::msg)?,
            };
            texture.bind(0);
            gl.0.pixel_store_i32(glow::UNPACK_ALIGNMENT, 1);
            let data = glow::PixelUnpackData::Slice(bytes.map(|(bytes, _)| bytes));
            gl.0.tex_image_2d(
                glow::TEXTURE_2D,
                0,
                format as i32,
                width as i32,
                height as i32,
                0,
                glow::RGBA,
                ty,
                data,
            );
            for (key, value) in [
                (glow::TEXTURE_MIN_FILTER, filter),
                (glow::TEXTURE_MAG_FILTER, filter),
                (glow::TEXTURE_WRAP_S, wrap),
                (glow::TEXTURE_WRAP_T, wrap),
            ] {
                gl.0.tex_parameter_i32(glow::TEXTURE_2D, key, value as i32);
            }
            texture
        };
        gl.check(&format!("making a {width}x{height} texture"))?;
        Ok(texture)
    }

    pub fn bind(&self, unit: u32) {
        // SAFETY: the texture is live.
        unsafe {
            self.gl.0.active_texture(glow::TEXTURE0 + unit);
            self.gl.0.bind_texture(glow::TEXTURE_2D, Some(self.id));
        }
    }
}

impl Drop for Texture {
    fn drop(&mut self) {
        // SAFETY: nothing else owns it.
        unsafe { self.gl.0.delete_texture(self.id) }
    }
}
