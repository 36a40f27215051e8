//! A window with a context that draws into it.

use std::num::NonZeroU32;

use anyhow::{Context, Result, anyhow};
use glutin::config::Config;
use glutin::context::PossiblyCurrentContext;
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use glutin::surface::{Surface, SwapInterval, WindowSurface};
use glutin_winit::{DisplayBuilder, GlWindow};
use winit::event_loop::ActiveEventLoop;
use winit::window::{Window, WindowAttributes};

use super::headless::{config_template, core_context};
use super::{Gl, Headless};

/// Its context is current on the thread that opened it. The fields drop in the order they must.
pub struct Screen {
    pub gl: Gl,
    context: PossiblyCurrentContext,
    surface: Surface<WindowSurface>,
    config: Config,
    pub window: Window,
}

/// Makes a context on the thread that calls it.
type Opener = Box<dyn FnOnce() -> Result<Headless> + Send>;

impl Screen {
    pub fn open(events: &ActiveEventLoop, attributes: WindowAttributes) -> Result<Screen> {
        let template = config_template()
            .with_alpha_size(0)
            .with_depth_size(0)
            .with_stencil_size(0);
        let cost = |c: &Config| (c.num_samples(), c.alpha_size(), c.depth_size());
        let (window, config) = DisplayBuilder::new()
            .with_window_attributes(Some(attributes))
            .build(events, template, |all| {
                all.min_by_key(cost)
                    .expect("glutin fails by itself when there is no configuration")
            })
            .map_err(|cause| anyhow!("{cause}"))?;
        let window = window.context("no window was made")?;
        let surface = surface_of(&window, &config)?;
        let context = core_context(&config)?.make_current(&surface)?;
        // Without it frames may tear, and nothing worse.
        _ = surface.set_swap_interval(&context, SwapInterval::Wait(NonZeroU32::MIN));
        Ok(Screen {
            gl: Gl::load(|name| config.display().get_proc_address(name))?,
            context,
            surface,
            config,
            window,
        })
    }

    /// For drawing on another thread. It shares nothing with the window's context, not even a
    /// software renderer's threads, so a slow frame there does not hold up one here.
    pub fn second_context(&self, events: &ActiveEventLoop) -> Result<Opener> {
        if !cfg!(windows) {
            return Ok(Box::new(Headless::new));
        }
        // WGL gives a context only to a window, and a process has only one event loop to make one.
        let hidden = Window::default_attributes().with_visible(false);
        let window = glutin_winit::finalize_window(events, hidden, &self.config)?;
        let surface = surface_of(&window, &self.config)?;
        let (context, display) = (core_context(&self.config)?, self.config.display());
        std::mem::forget(window);
        Ok(Box::new(move || {
            let context = context.make_current(&surface)?;
            std::mem::forget(surface);
            Ok(Headless {
                gl: Gl::load(|name| display.get_proc_address(name))?,
                _context: context,
            })
        }))
    }

    /// Call it when the window's size has changed.
    pub fn fit(&self) {
        self.window.resize_surface(&self.surface, &self.context);
    }

    pub fn present(&self) -> Result<()> {
        (self.surface.swap_buffers(&self.context)).context("cannot show the frame")
    }
}

fn surface_of(window: &Window, config: &Config) -> Result<Surface<WindowSurface>> {
    let attributes = window.build_surface_attributes(Default::default())?;
    // SAFETY: both callers keep the window for as long as the surface.
    Ok(unsafe { config.display().create_window_surface(config, &attributes) }?)
}
