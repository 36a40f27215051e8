//! Compiles and links stages, and keeps the vertex stages that many programs share.

use std::cell::RefCell;
use std::num::NonZeroUsize;
use std::rc::Rc;
use std::sync::Arc;

use glow::HasContext;
use lru::LruCache;

use super::Gl;
use super::separable::Separable;

const VERTEX_STAGES_KEPT: NonZeroUsize = NonZeroUsize::new(8).unwrap();

pub(super) struct Linker {
    pub separable: Option<Separable>,
    /// Each linked on its own, by its source.
    vertex_stages: RefCell<LruCache<String, Rc<Linked>>>,
}

/// A program object.
pub(super) struct Linked {
    raw: Arc<glow::Context>,
    pub id: glow::Program,
}

impl Linker {
    pub fn new(separable: Option<Separable>) -> Linker {
        Linker {
            separable,
            vertex_stages: RefCell::new(LruCache::new(VERTEX_STAGES_KEPT)),
        }
    }
}

impl Gl {
    /// `prepare` gets the live program just before it is linked. The error is the driver's log.
    pub(super) fn link(
        &self,
        stages: &[(u32, &str)],
        prepare: impl FnOnce(glow::Program),
    ) -> Result<Rc<Linked>, String> {
        let raw = &self.0;
        // SAFETY: the program frees itself, and a deleted shader lasts while a program has it.
        unsafe {
            let id = raw.create_program()?;
            let linked = Rc::new(Linked {
                raw: raw.clone(),
                id,
            });
            for &(kind, source) in stages {
                let shader = raw.create_shader(kind)?;
                raw.attach_shader(id, shader);
                let version = if self.has_4_1() { 410 } else { 330 };
                raw.shader_source(shader, &format!("#version {version} core\n{source}"));
                raw.compile_shader(shader);
                let compiled = raw.get_shader_compile_status(shader);
                let log = (!compiled).then(|| raw.get_shader_info_log(shader));
                raw.delete_shader(shader);
                log.map_or(Ok(()), Err)?;
            }
            prepare(id);
            raw.link_program(id);
            match raw.get_program_link_status(id) {
                true => Ok(linked),
                false => Err(raw.get_program_info_log(id)),
            }
        }
    }

    /// Links each stage on its own, the vertex stage only if it is new. None if the driver will not.
    pub(super) fn link_separately(&self, vertex: &str, fragment: &str) -> Option<[Rc<Linked>; 2]> {
        let separable = self.1.separable.as_ref()?;
        // SAFETY: `link` hands over a live program that is not linked yet.
        let allow = |id| unsafe { separable.allow(id) };
        let link = |kind, source| self.link(&[(kind, source)], allow).ok();
        let mut kept = self.1.vertex_stages.borrow_mut();
        let vertex =
            kept.try_get_or_insert_ref(vertex, || link(glow::VERTEX_SHADER, vertex).ok_or(()));
        Some([vertex.ok()?.clone(), link(glow::FRAGMENT_SHADER, fragment)?])
    }
}

impl Drop for Linked {
    fn drop(&mut self) {
        // SAFETY: nothing else owns it.
        unsafe { self.raw.delete_program(self.id) }
    }
}
