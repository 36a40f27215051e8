//! What the user can ask of the workbench, by key or by click.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};

use super::Workbench;
use crate::viewer::camera_motion;
use crate::viewer::keys::Command;
use crate::viewer::render_thread::{Channel, Mode};
use crate::viewer::ui::Tab;

/// How far a key moves the camera if it is let go before the next frame.
const TAP_SECONDS: f32 = 0.04;

impl Workbench<'_> {
    pub fn obey(&mut self, command: Command) {
        let inspects = self.inspects();
        let (exercise, view_settings) = (&self.open.exercise, &mut self.open.view_settings);
        match command {
            Command::Next => self.step(1),
            Command::Previous => self.step(-1),
            Command::Search => self.panels.begin_search(),
            Command::CycleMode if inspects => self.show(self.mode),
            Command::CycleMode => self.show(self.mode.next()),
            Command::View(view) if view < exercise.views.len() => {
                view_settings.go_to_view(exercise, view)
            }
            Command::View(_) => {}
            Command::Fly(motion) => {
                camera_motion::fly(&mut view_settings.setup.camera, motion, TAP_SECONDS);
                self.last_frame = std::time::Instant::now();
            }
            Command::Pause => view_settings.play(!view_settings.is_playing()),
            Command::Restart => view_settings.restart(),
            Command::Hint => self.reveal_hint(),
            Command::Edit => match self.open.place_to_edit() {
                Some((path, line)) => self.edit(&path, line),
                None => self.say(Err(anyhow!(
                    "these shaders are the course's; `shadergym init DIR` makes files of your own"
                ))),
            },
            Command::ToggleCourse => self.panels.course.toggle(),
            Command::ToggleSide => self.panels.side.toggle(),
            Command::Screenshot => {
                self.shots_wanted += 1;
                if self.open.picture.is_some() {
                    self.order_screenshots();
                }
            }
            Command::Help => self.panels.help ^= true,
            Command::Quit => self.quits += 1,
        }
    }

    /// Whether a built-in view or a probe has taken the place of the colours.
    pub fn inspects(&self) -> bool {
        self.open.channel != Channel::Color || self.probed_picture().is_some()
    }

    pub fn show(&mut self, mode: Mode) {
        (self.mode, self.open.channel) = (mode, Channel::Color);
        self.open.probe.line = None;
    }

    /// `position` counts from 0 in the course's order.
    pub fn go_to(&mut self, position: usize) {
        let course = self.launch.course;
        self.position = Some(position);
        let exercise = course.exercise(course.names()[position]);
        if let Err(error) = exercise.and_then(|exercise| self.open(exercise)) {
            self.say(Err(error));
        }
    }

    pub fn edit(&mut self, path: &Path, line: u32) {
        if let Err(error) = self.editor.open(&self.sender, path, line) {
            self.say(Err(error));
        }
    }

    pub fn try_model(&mut self, path: PathBuf) {
        let exercise = &self.open.exercise;
        if exercise.objects.is_empty() {
            let name = &exercise.name;
            return self.say(Err(anyhow!("{name} draws no model to replace")));
        }
        self.open.view_settings.setup.mesh = Some(path);
    }

    pub fn hints_seen(&self) -> usize {
        let recorded = self.progress.of(&self.open.exercise.name).hints_seen;
        (recorded.max(self.panels.page.hints_seen)).min(self.open.exercise.hints.len())
    }

    /// The first press only brings up the hints that were seen before, if there are any.
    fn reveal_hint(&mut self) {
        let in_sight = self.panels.shows(Tab::Hints);
        let more = usize::from(in_sight || self.hints_seen() == 0);
        let seen = (self.hints_seen() + more).min(self.open.exercise.hints.len());
        self.panels.page.hints_seen = seen;
        self.panels.bring_up(Tab::Hints);
        if let Some(workspace) = self.launch.workspace.filter(|_| seen > 0) {
            let name = &self.open.exercise.name;
            let recorded = workspace.update(name, |s| s.hints_seen = s.hints_seen.max(seen));
            if let Err(error) = recorded.context("the hint is not recorded") {
                self.say(Err(error));
            }
        }
    }

    /// Past either end of the course lies the other.
    fn step(&mut self, by: isize) {
        let count = self.launch.course.names().len() as isize;
        let from = self.position.map_or(-by.max(0), |at| at as isize);
        if count > 0 {
            self.go_to((from + by).rem_euclid(count) as usize);
        }
    }
}
