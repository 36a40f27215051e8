//! What other threads tell the main one.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Error, Result};
use winit::event_loop::EventLoopProxy;

use super::debugging;
use super::probe::{Answer, Asked};
use super::render_thread::{Picture, Timing};
use super::tasks::Reference;
use crate::course::Exercise;
use crate::grade::Clues;
use crate::render::LoweredPasses;
use crate::verdict::{Failure, Finding, Verdict};
use crate::workspace::Sources;

pub enum Event {
    /// About the exercise that was open during this visit.
    Exercise {
        visit: u64,
        event: Box<ExerciseEvent>,
    },
    Shot(Result<PathBuf>),
    /// Something that the user asked for did not work.
    Trouble(Error),
    /// The window cannot go on.
    Fatal(Error),
}

/// A revision counts the saves since the exercise was opened.
pub enum ExerciseEvent {
    Saved(Result<Sources, String>),
    Tried {
        revision: u64,
        /// With the exercise that runs it, which for a project follows its files.
        outcome: Result<(Arc<Exercise>, Arc<LoweredPasses>), Failure>,
        took: Duration,
    },
    Reference(Result<Reference>),
    Marked {
        revision: u64,
        verdict: Result<Verdict>,
        clues: Option<Clues>,
    },
    /// In the playground, this takes the place of a verdict.
    ProjectChecked {
        revision: u64,
        findings: Vec<Finding>,
    },
    Drawn(Box<Picture>),
    /// The shader passed its trial, and fails under this camera or these values.
    Undrawn(Failure),
    /// The user's model is refused, or draws with warnings.
    Model(PathBuf, Result<Vec<String>>),
    Timed(Timing),
    Probed(Asked, Box<Answer>),
    Debugged(Box<debugging::Answer>),
}

#[derive(Clone)]
pub struct EventSender {
    proxy: EventLoopProxy<Event>,
    /// Counts the exercises opened, so that late news of an earlier one is dropped.
    pub visit: u64,
}

impl Event {
    pub fn leads_to_a_picture(&self) -> bool {
        let Event::Exercise { event, .. } = self else {
            return false;
        };
        matches!(
            **event,
            ExerciseEvent::Saved(Ok(_)) | ExerciseEvent::Tried { outcome: Ok(_), .. }
        )
    }
}

impl EventSender {
    pub fn new(proxy: EventLoopProxy<Event>) -> EventSender {
        EventSender { proxy, visit: 0 }
    }

    /// A window that has closed needs no telling.
    pub fn send(&self, event: Event) {
        _ = self.proxy.send_event(event);
    }

    pub fn tell(&self, event: ExerciseEvent) {
        let (visit, event) = (self.visit, Box::new(event));
        self.send(Event::Exercise { visit, event });
    }
}
