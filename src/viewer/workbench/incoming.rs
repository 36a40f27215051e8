//! Takes in what the other threads report.

use anyhow::{Context, Result};

use super::Workbench;
use crate::verdict::printable;
use crate::viewer::Work;
use crate::viewer::events::{Event, ExerciseEvent};
use crate::viewer::open_exercise::Status;
use crate::viewer::tasks::Reference;
use crate::workspace::Document;

impl Workbench<'_> {
    /// An error ends the window.
    pub fn hear(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Exercise { visit, event } if visit == self.sender.visit => self.take_in(*event),
            Event::Exercise { .. } => {}
            Event::Shot(saved) => {
                self.shots_requested -= 1;
                match &saved {
                    Ok(path) => {
                        use std::io::Write;
                        _ = writeln!(std::io::stdout(), "{}", path.display());
                    }
                    Err(error) => eprintln!("error: {}", printable(&format!("{error:#}"))),
                }
                let here = std::env::current_dir().unwrap_or_default();
                self.say(saved.map(|path| {
                    let short = path.strip_prefix(&here).unwrap_or(&path);
                    format!("Saved {}", short.display())
                }));
            }
            Event::Trouble(error) => self.say(Err(error)),
            Event::Fatal(error) => return Err(error),
        }
        Ok(())
    }

    fn take_in(&mut self, event: ExerciseEvent) {
        let open = &mut self.open;
        match event {
            ExerciseEvent::Saved(content) => {
                // The first is only the exercise opening.
                self.notice.take_if(|_| open.latest.number > 0);
                let notes = content
                    .as_ref()
                    .map(|sources| sources.notes.join("\n"))
                    .unwrap_or_default();
                open.saved(content, &self.workers, &self.sender);
                self.documents.values_mut().for_each(Document::refresh);
                if open.latest.number == 1 && !notes.is_empty() {
                    self.say(Ok(notes));
                }
            }
            ExerciseEvent::Tried { revision, .. }
            | ExerciseEvent::Marked { revision, .. }
            | ExerciseEvent::ProjectChecked { revision, .. }
                if revision != open.latest.number => {}
            ExerciseEvent::Tried { outcome, took, .. } => {
                open.tried(outcome, took);
                if open.failure.is_some() {
                    self.record();
                }
            }
            ExerciseEvent::Marked {
                revision,
                verdict,
                clues,
            } => {
                let is_the_works = verdict.is_ok();
                open.debugging.clues = clues.map(|clues| (revision, clues));
                open.marked(verdict);
                let is_untouched = open.view_settings.setup
                    == open.exercise.setup(0, open.view_settings.graded.seed)
                    && self.panels.page.pin.is_none();
                if let Some(view) = open
                    .later_failing_view()
                    .filter(|_| revision == 1 && is_untouched)
                {
                    open.view_settings.go_to_view(&open.exercise, view);
                }
                if is_the_works {
                    self.record();
                }
            }
            ExerciseEvent::ProjectChecked { findings, .. } => open.warnings = findings,
            ExerciseEvent::Reference(Ok(reference)) => open.reference = reference,
            // A newer save has stopped that worker, and asked the next one.
            ExerciseEvent::Reference(Err(_)) if open.status == Status::Compiling => {}
            ExerciseEvent::Reference(Err(error)) => {
                open.reference = Reference::Absent;
                self.say(Err(error.context("there is no reference")));
            }
            ExerciseEvent::Drawn(picture) => open.drawn(*picture),
            ExerciseEvent::Undrawn(failure) if open.is_current() => open.failure = Some(failure),
            ExerciseEvent::Undrawn(_) => {}
            ExerciseEvent::Model(path, Err(error)) => {
                open.view_settings.setup.mesh.take_if(|mesh| *mesh == path);
                self.say(Err(error));
            }
            ExerciseEvent::Model(_, Ok(warnings)) if warnings.is_empty() => {}
            ExerciseEvent::Model(_, Ok(warnings)) => self.say(Ok(warnings.join("\n"))),
            ExerciseEvent::Timed(timing) => open.timing = Some(timing),
            ExerciseEvent::Debugged(answer) => {
                if open.debugging.hear(*answer)
                    && let Some((values, _)) = open.debugging.values()
                {
                    self.panels.page.code.follow(values);
                }
            }
            ExerciseEvent::Probed(asked, answer) => open.probe.hear(asked, *answer),
        }
    }

    fn record(&mut self) {
        if let (Work::Own(_), Some(workspace), Some((verdict, _))) =
            (&self.open.work, self.launch.workspace, &self.open.verdict)
        {
            match workspace.record(verdict).context("progress is not saved") {
                Ok(()) => self.read_progress(),
                Err(error) => self.say(Err(error)),
            }
        }
    }
}
