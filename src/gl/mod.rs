//! OpenGL objects that free themselves on drop. A context must outlive them, on their thread.
#![allow(unsafe_code)]

mod ending;
mod headless;
mod linker;
mod measure;
mod mesh;
mod program;
mod readback;
mod separable;
mod target;
mod texture;
mod window;
mod word_readback;

use std::ffi::{CStr, c_void};
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use glow::HasContext;

use linker::Linker;
use separable::Separable;

pub use ending::{crash_without_dialog, exit_at_once};
pub use headless::Headless;
pub use mesh::{Attribute, Capture, Mesh};
pub use program::{Location, Numbers, Program};
pub use readback::Pixels;
pub use target::{DrawState, Layout, Target};
pub use texture::{SamplerObject, Sampling, Texels, Texture};
pub use window::Screen;
pub use word_readback::WordReadback;

/// The functions of the current context, and the vertex stages that it keeps.
#[derive(Clone)]
pub struct Gl(pub Arc<glow::Context>, Rc<Linker>);

impl Gl {
    /// `find` gives the address of a function of the context that is current.
    pub fn load(mut find: impl FnMut(&CStr) -> *const c_void) -> Result<Gl> {
        // SAFETY: the caller's context is current.
        let functions = unsafe { glow::Context::from_loader_function_cstr(&mut find) };
        let version = functions.version();
        // Only Linux's drivers are known to draw stages that were linked apart as they do a pair.
        let links_separately =
            cfg!(target_os = "linux") && (version.major, version.minor) >= (4, 1);
        // SAFETY: as above, and the version is checked.
        let separable = links_separately.then(|| unsafe { Separable::load(find) });
        let linker = Linker::new(separable.flatten());
        let gl = Gl(Arc::new(functions), Rc::new(linker));
        let version = gl.0.version();
        ensure!(
            !version.is_embedded && (version.major, version.minor) >= (3, 3),
            "{} has only OpenGL {}.{}, and 3.3 is needed",
            gl.renderer(),
            version.major,
            version.minor
        );
        Ok(gl)
    }

    /// The device and the driver's version.
    pub fn renderer(&self) -> String {
        // SAFETY: both are strings of every context.
        let [device, version] =
            [glow::RENDERER, glow::VERSION].map(|key| unsafe { self.0.get_parameter_string(key) });
        format!("{device}, OpenGL {version}")
    }

    /// Whether it has OpenGL 4.1, which every dialect is lowered to. If not, it has 3.3.
    pub fn has_4_1(&self) -> bool {
        let version = self.0.version();
        (version.major, version.minor) >= (4, 1)
    }

    pub fn is_software(&self) -> bool {
        let renderer = self.renderer().to_lowercase();
        ["llvmpipe", "softpipe", "software"]
            .iter()
            .any(|name| renderer.contains(name))
    }

    /// Waits until everything asked for is drawn.
    pub fn finish(&self) {
        // SAFETY: takes no arguments.
        unsafe { self.0.finish() }
    }

    /// An error if a call has failed since the last check.
    pub fn check(&self, doing: &str) -> Result<()> {
        // SAFETY: takes no arguments.
        match unsafe { self.0.get_error() } {
            glow::NO_ERROR => Ok(()),
            glow::OUT_OF_MEMORY => bail!("the driver ran out of memory {doing}"),
            code => bail!("OpenGL error {code:#x} {doing}"),
        }
    }
}

/// [`Gl::has_4_1`], told from what [`Gl::renderer`] gave in another process.
pub fn names_4_1(renderer: &str) -> bool {
    !renderer.contains(", OpenGL 3.") && !renderer.contains(", OpenGL 4.0")
}
