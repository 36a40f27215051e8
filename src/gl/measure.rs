//! Measures a context: how long its draws take, and how many objects it holds.

use std::num::NonZeroU32;
use std::time::{Duration, Instant};

use anyhow::{Error, Result};
use glow::HasContext;

use super::Gl;

/// Drivers count names up from 1, and no run of this program comes near this one.
const HIGHEST_NAME: u32 = 1 << 16;

impl Gl {
    /// How long the device works on what `draw` asks of it.
    pub fn time(&self, draw: impl FnOnce() -> Result<()>) -> Result<Duration> {
        self.finish();
        // A software renderer's own timer leaves out the vertex stages.
        if self.is_software() {
            let start = Instant::now();
            draw()?;
            self.finish();
            return Ok(start.elapsed());
        }
        let nanoseconds = self.query(glow::TIME_ELAPSED, draw)?;
        Ok(Duration::from_nanos(nanoseconds.into()))
    }

    /// The textures, buffers, framebuffers, renderbuffers, programs and shaders that the driver
    /// says exist. It asks after every name, so it takes milliseconds.
    pub fn live_objects(&self) -> usize {
        let raw = &self.0;
        // SAFETY: these calls take any name, live or not.
        let kinds = |name| unsafe {
            [
                raw.is_texture(glow::NativeTexture(name)),
                raw.is_buffer(glow::NativeBuffer(name)),
                raw.is_framebuffer(glow::NativeFramebuffer(name)),
                raw.is_renderbuffer(glow::NativeRenderbuffer(name)),
                raw.is_program(glow::NativeProgram(name)),
                raw.is_shader(glow::NativeShader(name)),
            ]
        };
        let names = (1..HIGHEST_NAME).filter_map(NonZeroU32::new);
        names.flat_map(kinds).filter(|live| *live).count()
    }

    pub(super) fn query(&self, kind: u32, draw: impl FnOnce() -> Result<()>) -> Result<u32> {
        // SAFETY: the query is ended before it is read, and deleted on every path.
        unsafe {
            let query = self.0.create_query().map_err(Error::msg)?;
            self.0.begin_query(kind, query);
            let drawn = draw();
            self.0.end_query(kind);
            let result = self.0.get_query_parameter_u32(query, glow::QUERY_RESULT);
            self.0.delete_query(query);
            drawn.map(|()| result)
        }
    }
}
