//! Compiles the stages of a program.

use glow::HasContext;

use super::Gl;

const KEPT: usize = 4;

/// The last few by their source, the newest first. Most exercises give every submission one.
#[derive(Default)]
pub(super) struct VertexShaders(Vec<(String, glow::Shader)>);

impl Gl {
    /// The error is the driver's log.
    ///
    /// # Safety
    /// `program` must be live.
    pub(super) unsafe fn attach(
        &self,
        program: glow::Program,
        kind: u32,
        source: &str,
    ) -> Result<(), String> {
        let (raw, kept) = (&self.0, &mut self.1.borrow_mut().0);
        let is_vertex = kind == glow::VERTEX_SHADER;
        // SAFETY: a kept shader is live, and a deleted one lasts while a program has it.
        unsafe {
            if let Some((_, shader)) = kept.iter().find(|(known, _)| is_vertex && known == source) {
                raw.attach_shader(program, *shader);
                return Ok(());
            }
            let shader = raw.create_shader(kind)?;
            raw.attach_shader(program, shader);
            raw.shader_source(shader, source);
            raw.compile_shader(shader);
            let compiled = raw.get_shader_compile_status(shader);
            if compiled && is_vertex {
                kept.insert(0, (source.to_owned(), shader));
                let dropped = kept.drain(KEPT.min(kept.len())..);
                dropped.for_each(|(_, old)| raw.delete_shader(old));
            } else {
                raw.delete_shader(shader);
            }
            match compiled {
                true => Ok(()),
                false => Err(raw.get_shader_info_log(shader)),
            }
        }
    }
}
