//! Reads a target back.

use glow::HasContext;

use super::Target;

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
