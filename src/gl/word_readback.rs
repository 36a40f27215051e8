//! Draws frames of one 32-bit word a pixel, and reads them all back with one wait for the device.

use anyhow::{Error, Result, ensure};
use glow::HasContext;

use super::Gl;
use super::mesh::Buffer;

pub struct WordReadback {
    gl: Gl,
    framebuffer: glow::Framebuffer,
    target: glow::Renderbuffer,
    size: [u32; 2],
    /// One for each frame, kept for the next time.
    buffers: Vec<Buffer>,
}

impl WordReadback {
    pub fn new(gl: &Gl, size: [u32; 2]) -> Result<WordReadback> {
        let (raw, [width, height]) = (&gl.0, size.map(|side| side as i32));
        // SAFETY: both objects are live, and are freed on drop.
        unsafe {
            let words = WordReadback {
                gl: gl.clone(),
                framebuffer: raw.create_framebuffer().map_err(Error::msg)?,
                target: raw.create_renderbuffer().map_err(Error::msg)?,
                size,
                buffers: Vec::new(),
            };
            raw.bind_renderbuffer(glow::RENDERBUFFER, Some(words.target));
            raw.renderbuffer_storage(glow::RENDERBUFFER, glow::R32UI, width, height);
            raw.bind_framebuffer(glow::FRAMEBUFFER, Some(words.framebuffer));
            raw.framebuffer_renderbuffer(
                glow::FRAMEBUFFER,
                glow::COLOR_ATTACHMENT0,
                glow::RENDERBUFFER,
                Some(words.target),
            );
            gl.check("making a frame").map(|()| words)
        }
    }

    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Keeps what `draw` fills the target with as the frame at `index`, without waiting for it.
    pub fn record(&mut self, index: usize, draw: impl FnOnce()) -> Result<()> {
        let (raw, kind) = (&self.gl.0, glow::PIXEL_PACK_BUFFER);
        let [width, height] = self.size.map(|side| side as i32);
        // SAFETY: every object is live, and each buffer is as long as a frame.
        unsafe {
            raw.bind_framebuffer(glow::FRAMEBUFFER, Some(self.framebuffer));
            raw.viewport(0, 0, width, height);
            raw.disable(glow::SCISSOR_TEST);
            draw();
            while self.buffers.len() <= index {
                self.buffers.push(Buffer::new(&self.gl, kind, &[])?);
                raw.buffer_data_size(kind, 4 * width * height, glow::STREAM_READ);
            }
            raw.bind_buffer(kind, Some(self.buffers[index].id));
            let (format, out) = (glow::RED_INTEGER, glow::PixelPackData::BufferOffset(0));
            raw.read_pixels(0, 0, width, height, format, glow::UNSIGNED_INT, out);
            raw.bind_buffer(kind, None);
        }
        self.gl.check("reading a frame")
    }

    /// A frame that was recorded, the bottom row first.
    pub fn read(&self, index: usize) -> Result<Vec<u32>> {
        let (raw, kind) = (&self.gl.0, glow::COPY_READ_BUFFER);
        let count = self.size[0] as usize * self.size[1] as usize;
        // SAFETY: the buffer holds `count` words, which are copied while it is mapped.
        unsafe {
            raw.bind_buffer(kind, Some(self.buffers[index].id));
            let start = raw.map_buffer_range(kind, 0, 4 * count as i32, glow::MAP_READ_BIT);
            ensure!(!start.is_null(), "the driver cannot read a frame back");
            let words = std::slice::from_raw_parts(start.cast::<u32>(), count).to_vec();
            raw.unmap_buffer(kind);
            Ok(words)
        }
    }
}

impl Drop for WordReadback {
    fn drop(&mut self) {
        // SAFETY: nothing else owns them.
        unsafe {
            self.gl.0.delete_framebuffer(self.framebuffer);
            self.gl.0.delete_renderbuffer(self.target);
        }
    }
}
