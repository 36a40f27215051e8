//! The open exercise: the student's files, their last good program, and their verdict.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::Work;
use super::debugging::Debugging;
use super::events::{EventSender, ExerciseEvent};
use super::playground_input::PlaygroundInput;
use super::probe::Probe;
use super::render_thread::{Channel, DrawRequest, Finish, Mode, Picture, Source, Timing};
use super::tasks::{Reference, Revision, Workers};
use super::view_settings::ViewSettings;
use crate::course::{Exercise, Setting};
use crate::grade::{FrameSpec, unmarked};
use crate::render::LoweredPasses;
use crate::shader::Submission;
use crate::verdict::{Failure, Finding, Kind, Outcome, Verdict};
use crate::workspace::{Sources, Watcher, folder_of};

pub struct OpenExercise {
    pub exercise: Arc<Exercise>,
    pub work: Work,
    pub view_settings: ViewSettings,
    pub input: PlaygroundInput,
    pub channel: Channel,
    pub probe: Probe,
    pub debugging: Debugging,
    pub status: Status,
    /// The files as they were last saved.
    pub latest: Revision,
    /// That of the last revision that drew.
    pub good: Option<Trial>,
    /// About that revision, where it has no verdict.
    pub warnings: Vec<Finding>,
    pub reference: Reference,
    /// Why the latest revision has no picture.
    pub failure: Option<Failure>,
    /// With the files that its lines refer to.
    pub verdict: Option<(Verdict, Arc<Submission>)>,
    pub picture: Option<Picture>,
    pub timing: Option<Timing>,
    _watcher: Option<Watcher>,
}

/// A revision that a worker has compiled and drawn.
pub struct Trial {
    pub revision: Revision,
    lowered: Arc<LoweredPasses>,
    pub took: Duration,
}

/// How far the latest revision has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    Compiling,
    Drawing,
    Marking,
    Done,
}

impl OpenExercise {
    pub fn open(
        exercise: Arc<Exercise>,
        work: Work,
        channels: &[(String, Setting)],
        sender: &EventSender,
    ) -> OpenExercise {
        let watcher = match &work {
            Work::Given { submission, .. } => {
                sender.tell(ExerciseEvent::Saved(Ok(submission.clone().into())));
                None
            }
            Work::Own(paths) | Work::Files(paths) => {
                let sender = sender.clone();
                let report = move |content| sender.tell(ExerciseEvent::Saved(content));
                Some(Watcher::start(
                    exercise.clone(),
                    paths.clone(),
                    channels.to_vec(),
                    report,
                ))
            }
        };
        OpenExercise {
            work,
            view_settings: ViewSettings::new(&exercise),
            channel: Channel::Color,
            probe: Probe::default(),
            debugging: Debugging::default(),
            status: Status::Compiling,
            latest: Revision {
                exercise: exercise.clone(),
                submission: Arc::default(),
                number: 0,
            },
            good: None,
            warnings: Vec::new(),
            input: PlaygroundInput::default(),
            reference: Reference::Loading,
            failure: None,
            verdict: None,
            picture: None,
            timing: None,
            exercise,
            _watcher: watcher,
        }
    }

    pub fn is_playground(&self) -> bool {
        self.exercise.is_playground()
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.verdict.as_ref().map(|(verdict, _)| verdict.outcome)
    }

    pub fn awaits_reference(&self) -> bool {
        matches!(self.reference, Reference::Loading) && self.latest.submission.files().count() > 0
    }

    pub fn saved(
        &mut self,
        content: Result<Sources, String>,
        workers: &Workers,
        sender: &EventSender,
    ) {
        workers.stop_marking();
        self.latest.number += 1;
        match content {
            Ok(Sources { work, wiring, .. }) => {
                (self.latest.submission, self.status) = (Arc::new(work), Status::Compiling);
                let setup = self.view_settings.setup.clone();
                workers.try_out(
                    sender,
                    self.latest.clone(),
                    wiring,
                    setup,
                    self.awaits_reference(),
                );
            }
            Err(why) => {
                let mut finding = Finding::new(Kind::Intake, why);
                finding.help = matches!(self.work, Work::Own(_)).then(|| {
                    "`shadergym init` on the workspace brings missing starters back".into()
                });
                self.fail(Failure::new(Outcome::Missing, finding));
            }
        }
    }

    pub fn tried(
        &mut self,
        outcome: Result<(Arc<Exercise>, Arc<LoweredPasses>), Failure>,
        took: Duration,
    ) {
        match outcome {
            Ok((exercise, lowered)) => {
                if exercise.wiring != self.exercise.wiring {
                    (self.latest.exercise, self.exercise) = (exercise.clone(), exercise);
                    // Its channel may be a target that is gone.
                    (self.channel, self.picture) = (Channel::Color, None);
                }
                if self.is_live_simulation() && self.good.is_some() {
                    self.view_settings.restart();
                }
                self.warnings.clone_from(&lowered.warnings);
                self.good = Some(Trial {
                    revision: self.latest.clone(),
                    lowered,
                    took,
                });
                (self.failure, self.timing, self.status) = (None, None, Status::Drawing);
            }
            Err(failure) => self.fail(failure),
        }
    }

    pub fn drawn(&mut self, picture: Picture) {
        if self.is_current() && picture.request.mine == self.mine() {
            self.failure = None;
        }
        self.picture = Some(picture);
    }

    /// Marking waits for the picture, which it would otherwise slow down.
    pub fn mark_once_drawn(&mut self, workers: &Workers, sender: &EventSender) {
        let shown = self.picture.as_ref().is_some_and(|picture| {
            picture.request.mine == self.mine()
                && (picture.finish != Finish::Draft || picture.request.moving)
        });
        if self.status != Status::Drawing || !(shown || self.failure.is_some()) {
            return;
        }
        if self.is_playground() {
            (self.verdict, self.status) = (None, Status::Done);
            workers.check_project(sender, self.latest.clone());
        } else {
            self.status = Status::Marking;
            workers.mark(sender, self.latest.clone());
        }
    }

    pub fn marked(&mut self, verdict: Result<Verdict>) {
        let verdict = verdict
            .unwrap_or_else(|e| unmarked(&self.exercise, Failure::from_any(e.into()), "", 0));
        self.verdict = Some((verdict, self.latest.submission.clone()));
        self.status = Status::Done;
    }

    /// Whether the program on show is that of the files as they are now.
    pub fn is_current(&self) -> bool {
        (self.good.as_ref()).is_some_and(|good| good.revision.number == self.latest.number)
    }

    /// Whether the program on show reads one of these uniforms.
    fn reads(&self, names: &[&str]) -> bool {
        let mut all = self.good.iter().flat_map(|good| good.lowered.reads());
        all.any(|(_, name)| names.contains(&name))
    }

    /// A playground that never reads the time is a still scene, though its clock runs.
    pub fn is_animated(&self) -> bool {
        const CLOCKS: [&str; 7] = [
            "iTime",
            "iGlobalTime",
            "iChannelTime",
            "iFrame",
            "u_time",
            "u_frame",
            "time",
        ];
        self.view_settings.is_playing()
            && (!self.is_playground() || self.exercise.has_feedback() || self.reads(&CLOCKS))
    }

    /// Moves the time on, and hands the playground its input. A project that reads its last frame
    /// takes its next step only when that is drawn.
    pub fn advance(&mut self, size: [u32; 2]) {
        if self.is_live_simulation() {
            let frame = self.exercise.frame_number(&self.view_settings.setup);
            let is_drawn = |picture: &Picture| {
                picture.request.mine == self.mine()
                    && picture.mine.is_some()
                    && self.exercise.frame_number(&picture.request.spec.setup) == frame
            };
            if !self.picture.as_ref().is_some_and(is_drawn) {
                return;
            }
            self.view_settings.setup.frame = Some(frame as u32 + 1);
        }
        if self.is_animated() && self.good.is_some() {
            self.view_settings.advance();
        }
        if self.is_playground() {
            let read: Vec<_> = self
                .good
                .iter()
                .flat_map(|good| good.lowered.reads())
                .collect();
            let size = self.view_settings.fixed_size.unwrap_or(size);
            self.input
                .give(&mut self.view_settings.setup, size, &|name| {
                    read.iter().any(|(_, other)| *other == name)
                });
        }
    }

    fn is_live_simulation(&self) -> bool {
        self.is_playground() && self.exercise.has_feedback() && self.view_settings.is_playing()
    }

    /// What the render thread should draw to fill `size`.
    pub fn request(&self, mode: Mode, size: [u32; 2]) -> DrawRequest {
        let compares = self.channel == Channel::Color && !self.is_playground();
        let mode = if compares { mode } else { Mode::Mine };
        let setup = self.view_settings.setup.clone();
        let size = self.view_settings.fixed_size.unwrap_or(size);
        let mut spec = FrameSpec { setup, size };
        let reference = match &self.reference {
            Reference::Solution(lowered) => Some(Source::Program(lowered.clone())),
            Reference::Frames(frames) => {
                let fits = |stored: &FrameSpec| mode != Mode::Mine || stored.size == size;
                let found = (frames.iter()).find(|(s, _)| s.setup == spec.setup && fits(s));
                found.map(|(stored, frame)| {
                    spec.size = stored.size;
                    Source::Stored(frame.clone())
                })
            }
            Reference::Loading | Reference::Absent => None,
        };
        DrawRequest {
            spec,
            mine: self.mine(),
            reference,
            mode,
            channel: self.channel,
            moving: false,
            pinned: false,
            timed: (self.status == Status::Done && self.outcome().is_none_or(Outcome::drew))
                .then(|| self.view_settings.graded.clone()),
        }
    }

    /// What there is to tell, and the files that it is about.
    pub fn findings(&self) -> (&[Finding], &Submission) {
        match (&self.failure, &self.verdict, &self.good) {
            (Some(failure), ..) if self.is_current() => {
                (&failure.findings, &self.latest.submission)
            }
            (_, Some((verdict, submission)), _) => (&verdict.findings, submission),
            (_, _, Some(good)) => (&self.warnings, &good.revision.submission),
            _ => (&[], &self.latest.submission),
        }
    }

    /// Those of the last save that could be read, or else of the files that were named.
    pub fn file_names(&self) -> Vec<String> {
        let mut names = Vec::new();
        let named = self
            .work
            .paths()
            .iter()
            .filter(|_| self.latest.submission.slots.is_empty());
        let named = named.filter_map(|path| Some(path.file_name()?.to_string_lossy().into_owned()));
        for name in self
            .latest
            .submission
            .files()
            .map(|file| file.name.clone())
            .chain(named)
        {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    /// Where a file that findings name is on disk. An export's tabs are nowhere.
    pub fn path_of(&self, name: &str) -> Option<PathBuf> {
        let paths = self
            .work
            .paths()
            .iter()
            .filter(|path| !crate::workspace::is_export(path));
        let beside = paths.map(|path| folder_of(path).join(name));
        beside.into_iter().find(|path| path.is_file())
    }

    /// The first finding that has a place, else the first thing left to do, else the top.
    pub fn place_to_edit(&self) -> Option<(String, u32)> {
        let mut findings = self.findings().0.iter();
        let found = findings.find_map(|finding| finding.file.clone().zip(finding.line));
        let to_do = || {
            self.latest.submission.files().find_map(|file| {
                let index = file.text().lines().position(|line| line.contains("TODO"))?;
                Some((file.name.clone(), index as u32 + 1))
            })
        };
        found
            .or_else(to_do)
            .or_else(|| Some((self.file_names().pop()?, 1)))
    }

    /// The index of the first view that fails, if that is not the first.
    pub fn later_failing_view(&self) -> Option<usize> {
        self.verdict
            .as_ref()?
            .0
            .parts
            .iter()
            .position(|part| !part.passed)
            .filter(|view| *view > 0)
    }

    fn mine(&self) -> Option<Source> {
        (self.good.as_ref()).map(|good| Source::Program(good.lowered.clone()))
    }

    fn fail(&mut self, failure: Failure) {
        self.marked(Ok(unmarked(&self.exercise, failure.clone(), "", 0)));
        self.failure = Some(failure);
    }
}
