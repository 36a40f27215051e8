//! Colour targets with a depth buffer, and the state that they are drawn with.

use std::cell::{OnceCell, RefCell};
use std::collections::HashSet;

use anyhow::{Error, Result, ensure};
use glow::HasContext;

use super::{Gl, Sampling, Texels, Texture};

pub struct Target {
    pub(super) gl: Gl,
    pub(super) framebuffer: glow::Framebuffer,
    pub depth: Texture,
    pub colors: Vec<Texture>,
    /// One float a pixel, attached after the colours.
    pub signals: Option<Texture>,
    pub layout: Layout,
    cubes: Vec<OnceCell<Texture>>,
    /// Those made since the last draw: the colour, whether as a cube, and whether its mipmaps.
    forms: RefCell<HashSet<(usize, bool, bool)>>,
}

#[derive(Default)]
pub struct DrawState<'a> {
    pub depth_test: bool,
    /// The depths that it starts with, in place of the far plane.
    pub depth_from: Option<&'a Target>,
    /// For each colour, OpenGL's four factors. With any, no depth is written.
    pub blends: Vec<Option<[u32; 4]>>,
    /// (x, y, width, height) from the bottom left. Nothing is drawn outside it.
    pub crop: Option<[u32; 4]>,
}

#[derive(Clone, PartialEq)]
pub struct Layout {
    pub size: [u32; 2],
    /// Each with OpenGL's number for its format. A colour is cleared to its border.
    pub colors: Vec<(u32, Sampling)>,
    pub depth: Sampling,
    pub has_signals: bool,
}

impl Target {
    pub fn new(gl: &Gl, layout: Layout) -> Result<Target> {
        let (size, count, has_signals) = (layout.size, layout.colors.len(), layout.has_signals);
        let blank = |&(format, sampling): &(u32, Sampling)| {
            Texture::new(
                gl,
                glow::TEXTURE_2D,
                &[(size, Texels::Blank(format))],
                sampling,
            )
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
                cubes: (0..count).map(|_| OnceCell::new()).collect(),
                forms: RefCell::default(),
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
    pub fn begin(&self, state: &DrawState) {
        self.forms.borrow_mut().clear();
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
            if state.depth_test {
                raw.clear_buffer_f32_slice(glow::DEPTH, 0, &[1.0]);
                raw.enable(glow::DEPTH_TEST);
            }
            state.depth_from.inspect(|other| self.take_depth(other));
            if state.blends.iter().any(Option::is_some) {
                self.blend(&state.blends);
            }
            if let Some([x, y, width, height]) = state.crop.map(|crop| crop.map(|n| n as i32)) {
                raw.enable(glow::SCISSOR_TEST);
                raw.scissor(x, y, width, height);
            }
        }
    }

    /// Starts from another target's depths. Both have one size.
    fn take_depth(&self, other: &Target) {
        let ([width, height], raw) = (self.layout.size.map(|side| side as i32), &self.gl.0);
        // SAFETY: both framebuffers are live, and this one is bound.
        unsafe {
            raw.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(other.framebuffer));
            raw.blit_framebuffer(
                0,
                0,
                width,
                height,
                0,
                0,
                width,
                height,
                glow::DEPTH_BUFFER_BIT,
                glow::NEAREST,
            );
        }
    }

    /// Needs OpenGL 4.0.
    fn blend(&self, blends: &[Option<[u32; 4]>]) {
        let raw = &self.gl.0;
        // SAFETY: each number is that of a draw buffer.
        unsafe {
            raw.depth_mask(false);
            raw.blend_equation(glow::FUNC_ADD);
            for (index, blend) in (0..).zip(blends) {
                if let Some([color, onto, alpha, onto_alpha]) = *blend {
                    raw.enable_draw_buffer(glow::BLEND, index);
                    raw.blend_func_separate_draw_buffer(index, color, onto, alpha, onto_alpha);
                }
            }
            // Every layer counts, so a later one must not hide an earlier one's spent budget.
            if self.signals.is_some() {
                raw.enable_draw_buffer(glow::BLEND, self.colors.len() as u32);
                raw.blend_equation_draw_buffer(self.colors.len() as u32, glow::MAX);
            }
        }
    }

    /// One of its colours as it is sampled: as the cube whose faces it holds in a column, or with
    /// mipmaps. Either is made once after each draw, which leaves another texture bound.
    pub fn sampled(&self, color: usize, as_cube: bool, with_mipmaps: bool) -> Result<&Texture> {
        let is_new = |form| self.forms.borrow_mut().insert((color, as_cube, form));
        let mut texture = &self.colors[color];
        if as_cube {
            let side = self.layout.size[0].min(self.layout.size[1] / 6).max(1);
            if self.cubes[color].get().is_none() {
                let faces = [([side; 2], Texels::Blank(self.layout.colors[color].0))];
                _ = self.cubes[color].set(Texture::new(
                    &self.gl,
                    glow::TEXTURE_CUBE_MAP,
                    &faces,
                    Sampling::EXACT,
                )?);
            }
            texture = self.cubes[color].get().expect("it has just been made");
            if is_new(false) {
                self.copy_faces(color, texture, side as i32);
            }
        }
        if with_mipmaps && is_new(true) {
            texture.make_mipmaps();
        }
        Ok(texture)
    }

    fn copy_faces(&self, color: usize, cube: &Texture, side: i32) {
        cube.bind(0);
        // SAFETY: the cube is bound, and each face lies within the target.
        unsafe {
            self.gl
                .0
                .bind_framebuffer(glow::READ_FRAMEBUFFER, Some(self.framebuffer));
            self.gl
                .0
                .read_buffer(glow::COLOR_ATTACHMENT0 + color as u32);
            for face in 0..6 {
                let name = glow::TEXTURE_CUBE_MAP_POSITIVE_X + face as u32;
                self.gl
                    .0
                    .copy_tex_sub_image_2d(name, 0, 0, 0, 0, face * side, side, side);
            }
        }
    }
}

impl Drop for Target {
    fn drop(&mut self) {
        // SAFETY: nothing else owns it.
        unsafe { self.gl.0.delete_framebuffer(self.framebuffer) }
    }
}
