//! Colour targets with a depth buffer, and reading them back.

use anyhow::{Error, Result, ensure};
use glow::HasContext;

use super::{Gl, Sampling, Texels, Texture};

pub struct Target {
    gl: Gl,
    framebuffer: glow::Framebuffer,
    pub depth: Texture,
    pub colors: Vec<Texture>,
    /// One float a pixel, attached after the colours.
    pub signals: Option<Texture>,
    pub layout: Layout,
}

#[derive(Clone, PartialEq)]
pub struct Layout {
    pub size: [u32; 2],
    /// Each with OpenGL's number for its format. A colour is cleared to its border.
    pub colors: Vec<(u32, Sampling)>,
    pub depth: Sampling,
    pub has_signals: bool,
}

/// RGBA floats in OpenGL's order: the bottom row first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pixels {
    pub size: [u32; 2],
    pub values: Vec<[f32; 4]>,
}

impl Pixels {
    /// Rows as images have them. No other code flips a frame.
    pub fn rows_from_top(&self) -> impl Iterator<Item = &[[f32; 4]]> {
        self.values.chunks(self.size[0].max(1) as usize).rev()
    }
}

impl Target {
    pub fn new(gl: &Gl, layout: Layout) -> Result<Target> {
        let (size, count, has_signals) = (layout.size, layout.colors.len(), layout.has_signals);
        let blank = |&(format, sampling): &(u32, Sampling)| {
            Texture::new(gl, false, &[(size, Texels::Blank(format))], sampling)
        };
        let signals = has_signals
            .then(|| blank(&(glow::R32F, Sampling::EXACT)))
            .transpose()?;
        let colors = layout
            .colors
            .iter()
            .map(blank)
            .collect::<Result<Vec<_>>>()?;
        let (raw, depth) = (&gl.0, blank(&(glow::DEPTH_COMPONENT32F, layout.depth))?);
        // SAFETY: every object is live, and the target frees those made here.
        unsafe {
            let framebuffer = raw.create_framebuffer().map_err(Error::msg)?;
            let target = Target {
                gl: gl.clone(),
                framebuffer,
                depth,
                colors,
                signals,
                layout,
            };
            raw.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer));
            raw.framebuffer_texture_2d(
                glow::FRAMEBUFFER,
                glow::DEPTH_ATTACHMENT,
                glow::TEXTURE_2D,
                Some(target.depth.id),
                0,
            );
            let attachments: Vec<_> = (glow::COLOR_ATTACHMENT0..)
                .take(count + usize::from(has_signals))
                .collect();
            for (attachment, color) in attachments
                .iter()
                .zip(target.colors.iter().chain(&target.signals))
            {
                raw.framebuffer_texture_2d(
                    glow::FRAMEBUFFER,
                    *attachment,
                    glow::TEXTURE_2D,
                    Some(color.id),
                    0,
                );
            }
            raw.draw_buffers(&attachments);
            let complete =
                raw.check_framebuffer_status(glow::FRAMEBUFFER) == glow::FRAMEBUFFER_COMPLETE;
            ensure!(
                complete,
                "the driver cannot draw a {}x{} frame",
                size[0],
                size[1]
            );
            Ok(target)
        }
    }

    /// Clears the target and sets all the state that drawing depends on, whatever came before.
    /// `crop` is (x, y, width, height) from the bottom left; nothing is drawn outside it.
    pub fn begin(&self, depth_test: bool, crop: Option<[u32; 4]>) {
        let raw = &self.gl.0;
        // SAFETY: the framebuffer is live, and a border has four components.
        unsafe {
            raw.bind_framebuffer(glow::FRAMEBUFFER, Some(self.framebuffer));
            raw.viewport(0, 0, self.layout.size[0] as i32, self.layout.size[1] as i32);
            for state in [
                glow::SCISSOR_TEST,
                glow::BLEND,
                glow::CULL_FACE,
                glow::DITHER,
                glow::MULTISAMPLE,
                glow::FRAMEBUFFER_SRGB,
                glow::DEPTH_TEST,
            ] {
                raw.disable(state);
            }
            raw.color_mask(true, true, true, true);
            raw.depth_mask(true);
            raw.enable(glow::TEXTURE_CUBE_MAP_SEAMLESS);
            for (index, (_, sampling)) in (0..).zip(&self.layout.colors) {
                raw.clear_buffer_f32_slice(glow::COLOR, index, &sampling.border);
            }
            if self.signals.is_some() {
                raw.clear_buffer_f32_slice(glow::COLOR, self.colors.len() as u32, &[0.0; 4]);
            }
            if depth_test {
                raw.clear_buffer_f32_slice(glow::DEPTH, 0, &[1.0]);
                raw.enable(glow::DEPTH_TEST);
            }
            if let Some([x, y, width, height]) = crop.map(|crop| crop.map(|n| n as i32)) {
                raw.enable(glow::SCISSOR_TEST);
                raw.scissor(x, y, width, height);
            }
        }
    }

    pub fn read(&self, color: usize) -> Pixels {
        self.read_part(color, self.whole())
    }

    /// For a colour of bytes, which as floats would take four times the memory.
    pub fn read_bytes(&self, color: usize) -> Vec<[u8; 4]> {
        let ([width, height], raw) = (self.layout.size, &self.gl.0);
        let mut values = vec![[0; 4]; width as usize * height as usize];
        // SAFETY: the buffer is as long as the frame.
        unsafe {
            raw.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(self.framebuffer));
            raw.read_buffer(glow::COLOR_ATTACHMENT0 + color as u32);
            let out = glow::PixelPackData::Slice(Some(values.as_flattened_mut()));
            raw.read_pixels(
                0,
                0,
                width as i32,
                height as i32,
                glow::RGBA,
                glow::UNSIGNED_BYTE,
                out,
            );
        }
        values
    }

    pub fn whole(&self) -> [u32; 4] {
        [0, 0, self.layout.size[0], self.layout.size[1]]
    }

    /// The depth buffer, from 0 at the near plane to 1 at the far one, in every channel.
    pub fn read_depth(&self) -> Pixels {
        let [width, height] = self.layout.size.map(|side| side as i32);
        let mut depths = vec![0.0_f32; self.layout.size[0] as usize * self.layout.size[1] as usize];
        let raw = &self.gl.0;
        // SAFETY: the buffer is as long as the frame.
        unsafe {
            raw.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(self.framebuffer));
            let out = glow::PixelPackData::Slice(Some(bytemuck::cast_slice_mut(&mut depths)));
            raw.read_pixels(0, 0, width, height, glow::DEPTH_COMPONENT, glow::FLOAT, out);
        }
        Pixels {
            size: self.layout.size,
            values: depths.into_iter().map(|depth| [depth; 4]).collect(),
        }
    }

    /// `part` is (x, y, width, height) from the bottom left.
    pub fn read_part(&self, color: usize, part: [u32; 4]) -> Pixels {
        Pixels {
            size: [part[2], part[3]],
            values: self.read_floats(color, part),
        }
    }

    /// The bottom row first. Empty if there is no such attachment.
    pub fn read_signals(&self, part: [u32; 4]) -> Vec<f32> {
        let read = |_| {
            self.read_floats::<1>(self.colors.len(), part)
                .into_flattened()
        };
        self.signals.as_ref().map_or_else(Vec::new, read)
    }

    /// `N` is 1 or 4.
    fn read_floats<const N: usize>(&self, attachment: usize, part: [u32; 4]) -> Vec<[f32; N]> {
        let mut values = vec![[0.0; N]; part[2] as usize * part[3] as usize];
        let ([x, y, width, height], raw) = (part.map(|n| n as i32), &self.gl.0);
        let format = if N == 1 { glow::RED } else { glow::RGBA };
        // SAFETY: the buffer is as long as the part.
        unsafe {
            raw.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(self.framebuffer));
            raw.read_buffer(glow::COLOR_ATTACHMENT0 + attachment as u32);
            let out = glow::PixelPackData::Slice(Some(bytemuck::cast_slice_mut(
                values.as_flattened_mut(),
            )));
            raw.read_pixels(x, y, width, height, format, glow::FLOAT, out);
        }
        values
    }
}

impl Drop for Target {
    fn drop(&mut self) {
        // SAFETY: nothing else owns it.
        unsafe { self.gl.0.delete_framebuffer(self.framebuffer) }
    }
}
