//! The event loop: opens the window, hands input to the workbench, and paints when a frame is due.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use egui::ViewportId;
use egui_glow::egui_winit;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::ModifiersState;
use winit::window::{Window, WindowId};

use super::events::{Event, EventSender};
use super::keys::Command;
use super::playground_input::browser_code;
use super::render_thread::RenderThread;
use super::workbench::Workbench;
use super::{Launch, report, ui};
use crate::gl::Screen;

const SIZE: LogicalSize<f64> = LogicalSize::new(1280.0, 720.0);
const LEAST_SIZE: LogicalSize<f64> = LogicalSize::new(480.0, 320.0);
/// Where nothing waits for the display, an animation would otherwise take a whole core.
const SHORTEST_FRAME: Duration = Duration::from_millis(12);
/// A frame that only says "Compiling" would delay a picture that comes sooner than this.
const PICTURE_WAIT: Duration = Duration::from_millis(250);
const NO_WINDOW: &str = "cannot open a window; `shadergym watch`, `check` and `shot` need none";

/// Returns when the user quits. Threads that it started may still be in the driver.
pub fn run(launch: Launch) -> Result<()> {
    let events = EventLoop::with_user_event().build().context(NO_WINDOW)?;
    let mut app = App {
        unopened: Some((launch, EventSender::new(events.create_proxy()))),
        open: None,
        outcome: Ok(()),
    };
    events.run_app(&mut app)?;
    app.outcome
}

struct App<'a> {
    unopened: Option<(Launch<'a>, EventSender)>,
    open: Option<Open<'a>>,
    outcome: Result<()>,
}

struct Open<'a> {
    bench: Workbench<'a>,
    input: egui_winit::State,
    painter: egui_glow::Painter,
    screen: Screen,
    modifiers: ModifiersState,
    title: String,
    last_frame: Instant,
    due: Option<Instant>,
}

impl App<'_> {
    fn with(&mut self, events: &ActiveEventLoop, act: impl FnOnce(&mut Open) -> Result<()>) {
        let Some(open) = self.open.as_mut().filter(|_| !events.exiting()) else {
            return;
        };
        self.outcome = act(open);
        if self.outcome.is_err() || open.bench.has_quit() {
            events.exit();
        }
    }
}

impl ApplicationHandler<Event> for App<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if let Some((launch, sender)) = self.unopened.take() {
            match Open::new(events, launch, sender) {
                Ok(open) => self.open = Some(open),
                Err(error) => {
                    self.outcome = Err(error);
                    events.exit();
                }
            }
        }
    }

    fn user_event(&mut self, events: &ActiveEventLoop, event: Event) {
        self.with(events, |open| {
            let delay = if event.leads_to_a_picture() {
                PICTURE_WAIT
            } else {
                Duration::ZERO
            };
            open.bench.hear(event)?;
            // The render thread starts on a new program without waiting for a frame.
            open.bench.dispatch();
            open.wake_at(Instant::now() + delay);
            Ok(())
        });
    }

    fn window_event(&mut self, events: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        self.with(events, |open| match id == open.screen.window.id() {
            true => open.handle(event),
            false => Ok(()),
        });
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        self.with(events, |open| {
            if open.due.take_if(|due| *due <= Instant::now()).is_some() {
                open.screen.window.request_redraw();
            }
            events.set_control_flow(open.due.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
            Ok(())
        });
    }

    /// The context must go before the connection to the display does.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some(mut open) = self.open.take() {
            open.bench.share_pin(None);
            open.painter.destroy();
        }
    }
}

impl<'a> Open<'a> {
    fn new(events: &ActiveEventLoop, launch: Launch<'a>, sender: EventSender) -> Result<Open<'a>> {
        let room = (events
            .primary_monitor()
            .or(events.available_monitors().next()))
        .map(|monitor| monitor.size().to_logical::<f64>(monitor.scale_factor()))
        .filter(|room| room.width >= LEAST_SIZE.width)
        .unwrap_or(SIZE);
        let size = LogicalSize::new(SIZE.width.min(room.width), SIZE.height.min(room.height));
        let attributes = Window::default_attributes()
            .with_title(format!("{} - shadergym", launch.first.name))
            .with_inner_size(size)
            .with_min_inner_size(LEAST_SIZE);
        let screen = Screen::open(events, attributes).context(NO_WINDOW)?;
        // If that fails, the mouse still works.
        #[cfg(target_os = "linux")]
        drop(super::focus::take_if_unmanaged(&screen.window));
        let painter = egui_glow::Painter::new(screen.gl.0.clone(), "", None, false)?;
        let egui = egui::Context::default();
        ui::apply_theme(&egui);
        let scale = Some(screen.window.scale_factor() as f32);
        let largest = Some(painter.max_texture_side());
        let context = screen.second_context(events)?;
        let render_thread = RenderThread::start(context, sender.clone(), launch.report.is_some());
        Ok(Open {
            bench: Workbench::new(launch, sender, render_thread)?,
            input: egui_winit::State::new(egui, ViewportId::ROOT, events, scale, None, largest),
            painter,
            screen,
            modifiers: ModifiersState::empty(),
            title: String::new(),
            last_frame: Instant::now(),
            due: Some(Instant::now()),
        })
    }

    fn handle(&mut self, event: WindowEvent) -> Result<()> {
        // egui gives all the input of a frame to the last place of the pointer and the first of
        // the focus, and a slider misses a press that ends within the frame. So whatever follows a
        // button, or a key that leaves a field, needs a frame of its own.
        let follows = matches!(
            event,
            WindowEvent::KeyboardInput { .. }
                | WindowEvent::CursorMoved { .. }
                | WindowEvent::MouseInput { .. }
        );
        if follows && self.input.egui_input().events.iter().any(moves_focus) {
            self.frame()?;
        }
        match &event {
            WindowEvent::RedrawRequested => return self.frame(),
            WindowEvent::CloseRequested => self.bench.obey(Command::Quit),
            WindowEvent::Resized(_) => self.screen.fit(),
            WindowEvent::Focused(false) => {
                self.bench.held.clear();
                self.bench.open.input.keys.down.clear();
            }
            WindowEvent::ModifiersChanged(state) => self.modifiers = state.state(),
            WindowEvent::DroppedFile(path) => self.bench.try_model(path.clone()),
            WindowEvent::KeyboardInput { event, .. }
                if let Some(code) = self.code_for_shader(event) =>
            {
                self.bench.open.input.key(code, event.state.is_pressed());
                self.wake_at(Instant::now());
                return Ok(());
            }
            WindowEvent::KeyboardInput {
                event,
                is_synthetic,
                ..
            } => {
                if !event.state.is_pressed() {
                    self.bench.held.remove(&event.physical_key);
                } else if !is_synthetic && self.press(event)? {
                    self.wake_at(Instant::now());
                    return Ok(());
                }
            }
            _ => {}
        }
        if (self.input.on_window_event(&self.screen.window, &event)).repaint {
            self.wake_at(Instant::now());
        }
        Ok(())
    }

    /// A project that reads the keyboard gets the keys, unless a field is being typed in.
    fn code_for_shader(&self, key: &KeyEvent) -> Option<u8> {
        let is_read = self.bench.open.exercise.wiring.as_ref()?.reads_keyboard();
        browser_code(key.physical_key)
            .filter(|_| is_read && !self.input.egui_ctx().text_edit_focused())
    }

    /// Whether the key was a command. The interface never sees those, or Tab would move its focus
    /// and Space would press the button that was clicked last.
    fn press(&mut self, key: &KeyEvent) -> Result<bool> {
        let is_chord = !(self.modifiers - ModifiersState::SHIFT).is_empty();
        let Some(command) = Command::of(key).filter(|_| !is_chord) else {
            return Ok(false);
        };
        let egui = self.input.egui_ctx();
        let closes_popup = command == Command::Escape && egui.any_popup_open();
        if closes_popup
            || (egui.text_edit_focused()
                && !command.works_while_typing()
                && !(command == Command::Escape && self.bench.panels.help))
        {
            return Ok(false);
        }
        if !key.repeat {
            self.bench.obey(command);
        }
        match command {
            Command::Fly(motion) => _ = self.bench.held.insert(key.physical_key, motion),
            Command::Search => self.frame()?,
            _ => {}
        }
        Ok(true)
    }

    fn frame(&mut self) -> Result<()> {
        (self.last_frame, self.due) = (Instant::now(), None);
        let (window, egui) = (&self.screen.window, self.input.egui_ctx().clone());
        let size: [u32; 2] = window.inner_size().into();
        if size.contains(&0) {
            return Ok(());
        }
        self.bench.advance();
        let input = self.input.take_egui_input(window);
        let mut output = egui.run_ui(input, |root| ui::show(root, &mut self.bench));
        self.bench.advance_time();
        let next_frame = self.bench.dispatch();
        (self.input).handle_platform_output(window, output.platform_output);
        if self.title != self.bench.title() {
            self.title = self.bench.title();
            window.set_title(&self.title);
        }

        let scale = output.pixels_per_point;
        let path = self.bench.launch.report.as_ref();
        let described = path.map(|path| (path, report::texts(&output.shapes, scale)));
        let primitives = egui.tessellate(output.shapes, scale);
        self.painter
            .clear(size, ui::BACKDROP.to_normalized_gamma_f32());
        (self.painter).paint_and_update_textures(
            size,
            scale,
            &primitives,
            &mut output.textures_delta,
        );
        self.screen.present()?;
        if let Some((path, texts)) = described {
            report::write(path, &self.bench, &egui, &texts)?;
        }

        let asked = output.viewport_output.get(&ViewportId::ROOT);
        let asked = asked.and_then(|root| Instant::now().checked_add(root.repaint_delay));
        for time in asked.into_iter().chain(next_frame) {
            self.wake_at(time);
        }
        Ok(())
    }

    fn wake_at(&mut self, time: Instant) {
        let time = time.max(self.last_frame + SHORTEST_FRAME);
        self.due = Some(self.due.map_or(time, |due| due.min(time)));
    }
}

fn moves_focus(event: &egui::Event) -> bool {
    match event {
        egui::Event::Key { key, pressed, .. } => {
            *pressed && matches!(key, egui::Key::Enter | egui::Key::Escape)
        }
        other => matches!(other, egui::Event::PointerButton { .. }),
    }
}
