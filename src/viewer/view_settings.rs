//! The camera, time, values and model that an exercise is seen under.

use std::collections::BTreeMap;
use std::time::Instant;

use crate::course::{Exercise, Setting, Setup};

pub struct ViewSettings {
    pub setup: Setup,
    /// The graded view that `setup` started from.
    pub graded: Setup,
    /// From the command line. Unlike a slider's value, these outlast a change of view.
    lasting: BTreeMap<String, Setting>,
    /// When the time last advanced, while it plays.
    playing: Option<Instant>,
    /// In place of the canvas's: that which a project's buffers started with, or the graded one.
    pub fixed_size: Option<[u32; 2]>,
}

impl ViewSettings {
    pub fn new(exercise: &Exercise) -> ViewSettings {
        let graded = exercise.setup(0, exercise.pack_seed.unwrap_or(0));
        ViewSettings {
            setup: graded.clone(),
            graded,
            lasting: BTreeMap::new(),
            playing: None,
            fixed_size: None,
        }
    }

    pub fn keep(&mut self, set: &BTreeMap<String, Setting>) {
        self.lasting = set.clone();
        self.setup.set.extend(set.clone());
    }

    /// The user's model stays.
    pub fn go_to_view(&mut self, exercise: &Exercise, view: usize) {
        self.graded = exercise.setup(view, self.graded.seed);
        self.setup = Setup {
            mesh: self.setup.mesh.take(),
            ..self.graded.clone()
        };
        self.setup.set.extend(self.lasting.clone());
        (self.playing, self.fixed_size) = (None, None);
    }

    pub fn reset_value(&mut self, name: &str) {
        self.lasting.remove(name);
        self.setup.set.remove(name);
        let own = self.graded.set.get_key_value(name);
        (self.setup.set).extend(own.map(|(name, value)| (name.clone(), value.clone())));
    }

    pub fn reset(&mut self) {
        (self.setup, self.playing) = (self.graded.clone(), None);
        self.lasting.clear();
    }

    pub fn is_graded(&self) -> bool {
        self.setup == self.graded
    }

    pub fn is_playing(&self) -> bool {
        self.playing.is_some()
    }

    pub fn play(&mut self, playing: bool) {
        self.playing = playing.then(Instant::now);
    }

    /// A project's frames are counted as they are drawn, until the time is set.
    pub fn go_to_time(&mut self, time: f32) {
        (self.setup.time, self.setup.frame) = (time, None);
        self.playing = self.playing.map(|_| Instant::now());
    }

    pub fn restart(&mut self) {
        self.go_to_time(0.0);
        self.fixed_size = None;
    }

    pub fn advance(&mut self) {
        if let Some(last) = &mut self.playing {
            let now = Instant::now();
            self.setup.time += (now - std::mem::replace(last, now)).as_secs_f32();
        }
    }
}
