//! What the user can ask of the workbench, by key or by click.

use std::path::PathBuf;

use anyhow::{Context, anyhow};

use super::Workbench;
use crate::viewer::camera_motion;
use crate::viewer::keys::Command;
use crate::viewer::render_thread::{Channel, Mode};
use crate::viewer::ui::Tab;
use crate::workspace::Hint;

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
            Command::Edit => {
                if let Err(error) = self.open_editor() {
                    self.say(Err(error));
                }
            }
            Command::Code if self.panels.shows(Tab::Code) => self.panels.bring_up(Tab::Lesson),
            Command::Code => self.panels.bring_up(Tab::Code),
            Command::GoToFault => self.go_to_fault(),
            Command::ToggleCourse => self.panels.course.toggle(),
            Command::ToggleSide => self.panels.side.toggle(),
            Command::Screenshot => {
                self.shots_wanted += 1;
                if self.open.picture.is_some() {
                    self.request_screenshots();
                }
            }
            Command::Help => self.panels.help ^= true,
            Command::Escape if self.panels.help => self.panels.help = false,
            Command::Escape | Command::Quit => {
                if std::mem::replace(&mut self.is_warned, true) || !self.warn_of_loss() {
                    self.quits += 1;
                }
            }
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

    pub fn try_model(&mut self, path: PathBuf) {
        let exercise = &self.open.exercise;
        if exercise.objects.is_empty() {
            let name = &exercise.name;
            return self.say(Err(anyhow!("{name} draws no model to replace")));
        }
        self.open.view_settings.setup.mesh = Some(path);
    }

    /// The general hints that were seen here or in the terminal, after that of the step to mend, if it was asked for.
    pub fn hints_given(&self) -> Vec<Hint> {
        let (exercise, asked) = (&self.open.exercise, &self.panels.page.hints);
        let of_step = self
            .open
            .verdict
            .as_ref()
            .and_then(|(verdict, _)| Hint::of_step(exercise, verdict));
        let recorded = self.progress.of(&exercise.name).hints_seen;
        let general = (0..exercise.hints.len())
            .filter(|index| *index < recorded || asked.contains(&Hint::General(*index)));
        of_step
            .filter(|hint| asked.contains(hint))
            .into_iter()
            .chain(general.map(Hint::General))
            .collect()
    }

    pub fn next_hint(&self) -> Option<Hint> {
        Hint::next(
            &self.open.exercise,
            self.open.verdict.as_ref().map(|(verdict, _)| verdict),
            &self.hints_given(),
        )
    }

    /// A general hint gives more away, so the first press only brings up those that were seen before.
    fn reveal_hint(&mut self) {
        let has_looked = self.panels.shows(Tab::Hints) || self.hints_given().is_empty();
        self.panels.bring_up(Tab::Hints);
        let Some(hint) = self
            .next_hint()
            .filter(|hint| has_looked || matches!(hint, Hint::OfStep { .. }))
        else {
            return;
        };
        let recorded = self
            .launch
            .workspace
            .map(|workspace| workspace.record_hint(&self.open.exercise, &hint));
        self.panels.page.hints.push(hint);
        if let Err(error) = recorded.transpose().context("the hint is not recorded") {
            self.say(Err(error));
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
