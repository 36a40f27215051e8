//! The pinned pixel: reading its values, telling editors of it, and putting it where a fault shows best.

use anyhow::{Context, anyhow};
use egui::vec2;

use super::Workbench;
use crate::grade::FrameSpec;
use crate::viewer::Work;
use crate::viewer::open_exercise::{Status, Trial};
use crate::viewer::render_thread::pixel_at;
use crate::viewer::ui::Tab;
use crate::workspace::Pin;

impl Workbench<'_> {
    /// For a scene that is still.
    pub(super) fn inspect_pin(&mut self, spec: &FrameSpec) {
        let pixel = self.panels.page.pin.map(|pin| pixel_at(pin, spec.size));
        let (open, asking) = (&mut self.open, (&self.workers, &self.sender));
        // Getting ready must not slow the verdict down, or replay a project that nobody is debugging.
        let is_ready_for_it = pixel.is_some() || open.status == Status::Done;
        let is_wanted = !open.is_playground() || self.panels.shows(Tab::Code);
        if let Some(Trial { revision, .. }) = &open.good {
            if self.panels.shows(Tab::Probe) {
                open.probe.ask(asking, revision, spec, pixel);
            } else if is_ready_for_it && is_wanted {
                open.debugging.ask(asking, revision, spec, pixel);
            }
        }
        let pin = |pixel| Pin {
            exercise: open.exercise.name.clone(),
            setup: spec.setup.clone(),
            size: spec.size,
            pixel,
        };
        let pin = pixel.filter(|_| matches!(open.work, Work::Own(_))).map(pin);
        self.share_pin(pin);
    }

    pub fn share_pin(&mut self, pin: Option<Pin>) {
        if let Some(workspace) = self.launch.workspace.filter(|_| self.shared_pin != pin) {
            if let Err(error) = workspace
                .set_pin(pin.as_ref())
                .context("your editor is not told of the pinned pixel")
            {
                self.say(Err(error));
            }
            self.shared_pin = pin;
        }
    }

    /// The view is drawn at its graded size, so that the pixel is the very one that was compared.
    pub(super) fn go_to_fault(&mut self) {
        let open = &mut self.open;
        let Some((_, clues)) = open
            .debugging
            .clues
            .as_ref()
            .filter(|(revision, _)| *revision == open.latest.number)
        else {
            return self.say(Err(anyhow!(
                "no picture has been compared with a reference yet"
            )));
        };
        let side = open.exercise.size;
        open.view_settings.reset();
        open.view_settings.go_to_view(&open.exercise, clues.view);
        open.view_settings.fixed_size = Some([side; 2]);
        self.panels.page.pin =
            Some(vec2(clues.pixel[0] as f32 + 0.5, clues.pixel[1] as f32 + 0.5) / side as f32);
        self.panels.page.code.goes_to_fault = true;
        if let Some((values, _)) = open.debugging.values().filter(|_| {
            open.debugging
                .answer
                .as_ref()
                .is_some_and(|answer| answer.asked.pixel == Some(clues.pixel))
        }) {
            self.panels.page.code.follow(values);
        }
        self.panels.bring_up(Tab::Code);
    }
}
