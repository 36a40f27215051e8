//! A context without a window.

use anyhow::{Context, Result};
use glutin::config::{Api, Config, ConfigTemplateBuilder};
use glutin::context::{
    ContextApi, ContextAttributesBuilder, GlProfile, PossiblyCurrentContext, Version,
};
#[cfg(not(windows))]
use glutin::display::Display;
use glutin::prelude::*;

use super::Gl;

#[cfg(target_os = "linux")]
const REMEDY: &str = "install Mesa's EGL driver, which needs no GPU (Debian and Ubuntu: \
    `apt-get install libegl1 libegl-mesa0 libgl1-mesa-dri`; Fedora: `dnf install mesa-libEGL \
    mesa-dri-drivers`; Arch: `pacman -S mesa`)";
#[cfg(not(target_os = "linux"))]
const REMEDY: &str = "install a graphics driver with OpenGL 3.3 or later";

pub struct Headless {
    pub gl: Gl,
    pub(super) _context: PossiblyCurrentContext,
}

impl Headless {
    pub fn new() -> Result<Headless> {
        Headless::open()
            .map_err(|cause| anyhow::anyhow!("no OpenGL driver works ({cause:#}): {REMEDY}"))
    }

    /// A real GPU if one works, else Mesa's software renderer.
    #[cfg(not(any(target_os = "macos", windows)))]
    fn open() -> Result<Headless> {
        use glutin::api::egl;
        let is_software =
            |device: &egl::device::Device| device.extensions().contains("EGL_MESA_device_software");
        let mut devices: Vec<_> = egl::device::Device::query_devices()?.collect();
        devices.sort_by_key(is_software);
        if std::env::var_os("LIBGL_ALWAYS_SOFTWARE").is_some_and(|value| value != "0") {
            devices.retain(is_software);
        }
        let mut outcome = Err(anyhow::anyhow!("EGL lists no device"));
        for device in devices {
            outcome = outcome.or_else(|_| {
                // SAFETY: no native display is passed.
                let display =
                    Display::Egl(unsafe { egl::display::Display::with_device(&device, None) }?);
                Headless::surfaceless(&display)
            });
        }
        outcome
    }

    #[cfg(target_os = "macos")]
    fn open() -> Result<Headless> {
        let handle = winit::raw_window_handle::AppKitDisplayHandle::new().into();
        // SAFETY: an AppKit display handle holds no pointer.
        Headless::surfaceless(&unsafe {
            Display::new(handle, glutin::display::DisplayApiPreference::Cgl)
        }?)
    }

    /// WGL gives a context only to a window, so this one has a hidden one for the process's life.
    #[cfg(windows)]
    fn open() -> Result<Headless> {
        use glutin::display::GetGlDisplay;
        use glutin_winit::GlWindow;
        let events = winit::event_loop::EventLoop::new()?;
        let hidden = winit::window::Window::default_attributes().with_visible(false);
        let (window, config) = glutin_winit::DisplayBuilder::new()
            .with_window_attributes(Some(hidden))
            .build(&events, config_template(), |mut all| {
                all.next().expect("one config")
            })
            .map_err(|cause| anyhow::anyhow!("{cause}"))?;
        let window = window.context("no window was made")?;
        let attributes = window.build_surface_attributes(Default::default())?;
        // SAFETY: the window is never dropped.
        let surface = unsafe { config.display().create_window_surface(&config, &attributes) }?;
        let context = core_context(&config)?.make_current(&surface)?;
        std::mem::forget((events, window, surface));
        let gl = Gl::load(|name| config.display().get_proc_address(name))?;
        Ok(Headless {
            gl,
            _context: context,
        })
    }

    #[cfg(not(windows))]
    fn surfaceless(display: &Display) -> Result<Headless> {
        use glutin::config::ConfigSurfaceTypes;
        use glutin::context::NotCurrentContext;
        let template = config_template().with_surface_type(ConfigSurfaceTypes::empty());
        // SAFETY: the template names no window.
        let config = unsafe { display.find_configs(template.build()) }?.next();
        let context = match core_context(&config.context("the driver has no configuration")?)? {
            #[cfg(target_os = "macos")]
            NotCurrentContext::Cgl(context) => {
                PossiblyCurrentContext::Cgl(context.make_current_surfaceless()?)
            }
            #[cfg(not(target_os = "macos"))]
            NotCurrentContext::Egl(context) => {
                PossiblyCurrentContext::Egl(context.make_current_surfaceless()?)
            }
            #[cfg(not(target_os = "macos"))]
            _ => anyhow::bail!("the context is not EGL's"),
        };
        let gl = Gl::load(|name| display.get_proc_address(name))?;
        Ok(Headless {
            gl,
            _context: context,
        })
    }
}

/// By default glutin asks for OpenGL ES 2, which a driver may be built without.
pub(super) fn config_template() -> ConfigTemplateBuilder {
    ConfigTemplateBuilder::new().with_api(Api::OPENGL)
}

/// OpenGL 4.1 core, which every dialect is lowered to, or else 3.3.
pub(super) fn core_context(config: &Config) -> Result<glutin::context::NotCurrentContext> {
    use glutin::display::GetGlDisplay;
    let create = |major, minor| {
        let attributes = ContextAttributesBuilder::new()
            .with_profile(GlProfile::Core)
            .with_context_api(ContextApi::OpenGl(Some(Version::new(major, minor))));
        // SAFETY: the attributes name no window.
        unsafe {
            config
                .display()
                .create_context(config, &attributes.build(None))
        }
    };
    Ok(create(4, 1).or_else(|_| create(3, 3))?)
}
