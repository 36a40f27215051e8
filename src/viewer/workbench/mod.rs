//! Everything that the window holds, and how it moves on with each frame.

mod commands;
mod editing;
mod incoming;
mod pinning;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use egui::ColorImage;
use winit::keyboard::PhysicalKey;

use super::Launch;
use super::camera_motion::{self, Motion};
use super::editor::Editor;
use super::events::EventSender;
use super::open_exercise::{OpenExercise, Status};
use super::render_thread::{DrawRequest, Job, Mode, RenderThread, Shot};
use super::tasks::Workers;
use super::ui::{Panels, Tab};
use crate::course::Exercise;
use crate::workspace::{Document, Pin, Progress};

/// A scene counts as moving for this long after its last change, which covers a wheel's steps.
const MOTION_LINGERS: Duration = Duration::from_millis(200);
/// A frame that comes later than this moves the camera no further.
const LONGEST_STEP: Duration = Duration::from_millis(100);
const NOTICE_LASTS: Duration = Duration::from_secs(8);

pub struct Workbench<'a> {
    pub launch: Launch<'a>,
    pub open: OpenExercise,
    pub progress: Progress,
    pub mode: Mode,
    pub panels: Panels,
    pub notice: Option<Notice>,
    /// The keys that are down and move the camera.
    pub held: HashMap<PhysicalKey, Motion>,
    /// The last request sent to the render thread.
    pub requested: Option<DrawRequest>,
    /// The files that the Code tab has shown, of any exercise.
    pub documents: HashMap<PathBuf, Document>,
    /// As the workspace has it, for editors.
    shared_pin: Option<Pin>,
    sender: EventSender,
    workers: Workers,
    render_thread: RenderThread,
    editor: Editor,
    /// The place in the course, which stays on an exercise that would not open.
    position: Option<usize>,
    last_frame: Instant,
    moving_until: Instant,
    /// Screenshots that wait for a program to draw, and those that the render thread has.
    shots_wanted: usize,
    shots_requested: usize,
    /// How often the user has asked to quit.
    quits: usize,
    /// Of text that quitting would lose.
    is_warned: bool,
}

/// A passing message over the picture.
pub struct Notice {
    pub text: String,
    pub is_trouble: bool,
    until: Instant,
}

impl<'a> Workbench<'a> {
    pub fn new(
        launch: Launch<'a>,
        sender: EventSender,
        render_thread: RenderThread,
    ) -> Result<Workbench<'a>> {
        let first = launch.first.clone();
        let mut open = OpenExercise::open(
            first.clone(),
            (launch.work)(&first)?,
            &launch.channels,
            &sender,
        );
        let plays = open.is_playground() && launch.time.is_none();
        let view_settings = &mut open.view_settings;
        view_settings.keep(&launch.set);
        view_settings.setup.mesh = launch.mesh.clone();
        view_settings.setup.time =
            launch
                .time
                .unwrap_or(if plays { 0.0 } else { view_settings.setup.time });
        view_settings.play(plays);
        let mut workbench = Workbench {
            panels: Panels::new(open.is_playground()),
            open,
            progress: Progress::default(),
            mode: Mode::Mine,
            notice: None,
            held: HashMap::new(),
            requested: None,
            documents: HashMap::new(),
            shared_pin: None,
            sender,
            workers: Workers::new(&launch.worker),
            render_thread,
            editor: Editor::default(),
            position: (launch.course.names().iter()).position(|name| *name == first.name),
            last_frame: Instant::now(),
            moving_until: Instant::now(),
            shots_wanted: 0,
            shots_requested: 0,
            quits: 0,
            is_warned: false,
            launch,
        };
        workbench.read_progress();
        Ok(workbench)
    }

    pub fn title(&self) -> String {
        let name = &self.open.exercise.name;
        match self.lone_file().and_then(Path::file_name) {
            Some(file) => format!("{name}: {} - shadergym", file.display()),
            None => format!("{name} - shadergym"),
        }
    }

    /// A screenshot is finished first, unless the user insists.
    pub fn has_quit(&self) -> bool {
        self.quits > usize::from(self.shots_wanted + self.shots_requested > 0)
    }

    /// Moves the camera on, before a frame is laid out.
    pub fn advance(&mut self) {
        let now = Instant::now();
        let step = (now - std::mem::replace(&mut self.last_frame, now)).min(LONGEST_STEP);
        let camera = &mut self.open.view_settings.setup.camera;
        for motion in self.held.values() {
            camera_motion::fly(camera, *motion, step.as_secs_f32());
        }

        self.notice.take_if(|notice| notice.until <= now);
    }

    /// Comes after the frame is laid out, as that is when the pointer is read.
    pub fn advance_time(&mut self) {
        self.panels
            .canvas_size()
            .into_iter()
            .for_each(|size| self.open.advance(size));
    }

    /// Requests what the frame just laid out needs. Gives the time of the next frame, if one is due
    /// without any event.
    pub fn dispatch(&mut self) -> Option<Instant> {
        let now = Instant::now();
        let size = self.panels.canvas_size()?;
        if self.open.is_playground() && self.open.exercise.has_feedback() {
            self.open.view_settings.fixed_size.get_or_insert(size);
        } else if self.panels.page.pin.is_none() || !self.open.view_settings.is_graded() {
            self.open.view_settings.fixed_size = None;
        }
        self.open.mark_once_drawn(&self.workers, &self.sender);
        let mut request = self.open.request(self.mode, size);
        let nudged = self.requested.as_ref().is_some_and(|last| {
            let jumped = last.mode != request.mode || self.open.view_settings.is_graded();
            last.spec.size != request.spec.size && self.open.view_settings.fixed_size.is_none()
                || (last.spec != request.spec && !jumped)
        });
        if nudged && self.open.picture.is_some() {
            self.moving_until = now + MOTION_LINGERS;
        }
        let driven = !self.held.is_empty() || self.open.is_animated();
        request.moving = driven || now < self.moving_until;
        request.pinned = self.panels.page.pin.is_some();
        let moving = request.moving;
        if !moving {
            self.inspect_pin(&request.spec);
        }
        if self.requested.as_ref() != Some(&request) {
            self.send_job(request.clone(), false);
            self.requested = Some(request);
        }

        self.request_screenshots();
        let next_step = driven.then_some(now + LONGEST_STEP / 2);
        let next_step = next_step.or(moving.then_some(self.moving_until));
        let notice_ends = self.notice.as_ref().map(|notice| notice.until);
        next_step.into_iter().chain(notice_ends).min()
    }

    /// What takes the picture's place while the student probes a value.
    pub fn probed_picture(&self) -> Option<&Arc<ColorImage>> {
        let spec = &self.requested.as_ref()?.spec;
        (self.open.probe.picture(spec)).filter(|_| self.panels.shows(Tab::Probe))
    }

    pub fn say(&mut self, outcome: Result<String>) {
        self.notice = Some(Notice {
            is_trouble: outcome.is_err(),
            text: outcome.unwrap_or_else(|error| format!("{error:#}")),
            until: Instant::now() + NOTICE_LASTS,
        });
    }

    fn open(&mut self, exercise: Arc<Exercise>) -> Result<()> {
        let work = (self.launch.work)(&exercise)?;
        self.sender.visit += 1;
        self.open = OpenExercise::open(exercise, work, &[], &self.sender);
        (self.requested, self.shots_wanted) = (None, 0);
        self.panels.turn_page();
        self.read_progress();
        Ok(())
    }

    fn request_screenshots(&mut self) {
        if self.shots_wanted == 0 || self.open.status == Status::Compiling {
            return;
        }
        let exercise = &self.open.exercise;
        // A pack can grade only pictures of the size that its frames have.
        let size = match exercise.pack_seed {
            Some(_) if self.open.view_settings.is_graded() => [exercise.size; 2],
            _ => self.panels.canvas_size().unwrap_or([exercise.size; 2]),
        };
        let request = self.open.request(self.mode, size);
        if request.mode == Mode::Mine || !self.open.awaits_reference() {
            self.shots_requested += self.shots_wanted;
            for _ in 0..std::mem::take(&mut self.shots_wanted) {
                self.send_job(request.clone(), true);
            }
            // A screenshot cuts short whatever the render thread was finishing.
            self.requested
                .iter()
                .for_each(|last| self.send_job(last.clone(), false));
        }
    }

    fn send_job(&self, request: DrawRequest, is_shot: bool) {
        let folder = if self.open.is_playground() {
            &*self.launch.folder_name
        } else {
            Path::new(&self.open.exercise.name)
        };
        self.render_thread.draw(Job {
            sender: self.sender.clone(),
            exercise: self.open.exercise.clone(),
            request,
            shot: is_shot.then(|| Shot {
                folder: self.launch.shots.join(folder),
                split: self.panels.split,
                probed: self.probed_picture().cloned(),
            }),
        });
    }

    fn lone_file(&self) -> Option<&Path> {
        let first = self.open.work.paths().first();
        first.filter(|_| self.open.is_playground()).map(|p| &**p)
    }

    /// The terminal may have changed it too.
    fn read_progress(&mut self) {
        match self.launch.workspace.map(|workspace| workspace.progress()) {
            Some(Ok(progress)) => self.progress = progress,
            Some(Err(error)) => self.say(Err(error)),
            None => {}
        }
    }
}
