//! What the render thread is asked to draw, and what it hands back.

use std::sync::Arc;
use std::time::Duration;

use egui::ColorImage;
use serde::Serialize;

use super::Layer;
use crate::course::{Draw, Exercise, Setup};
use crate::grade::{Frame, FrameSpec};
use crate::render::LoweredPasses;

#[derive(Clone, PartialEq)]
pub struct DrawRequest {
    pub spec: FrameSpec,
    pub mine: Option<Source>,
    pub reference: Option<Source>,
    pub mode: Mode,
    pub channel: Channel,
    /// A hand or the clock is changing the scene, so another request will follow.
    pub moving: bool,
    /// The inspector needs the reference, even if that is hidden and slow.
    pub pinned: bool,
    /// The view to time, once no worker is busy to disturb that.
    pub timed: Option<Setup>,
}

#[derive(Clone, PartialEq, Serialize)]
pub enum Source {
    /// A worker has compiled and drawn it.
    Program(Arc<LoweredPasses>),
    /// A pack's frame of the request's setup.
    Stored(Arc<Frame>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Mine,
    Reference,
    Split,
    Difference,
}

/// What is shown of a draw. Only the colour is compared with the reference.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Channel {
    Color,
    Nan,
    Normals,
    Uvs,
    Depth,
    /// Without an index, the depth of the pass.
    Target {
        pass: usize,
        index: Option<usize>,
    },
}

/// The layers that the request's mode needs, and once the scene is still, the inspector's too.
#[derive(Clone)]
pub struct Picture {
    pub request: DrawRequest,
    pub mine: Option<Arc<Layer>>,
    pub reference: Option<Arc<Layer>>,
    pub difference: Option<Arc<ColorImage>>,
    pub finish: Finish,
    /// Compiling, drawing and reading back.
    pub took: Duration,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Finish {
    /// A larger one follows when the scene is still.
    Draft,
    Whole,
    /// The program is too slow for the size that was requested.
    Reduced,
}

/// The device's time for one frame of a graded view.
#[derive(Clone, Copy, Default)]
pub struct Timing {
    pub mine: Option<Duration>,
    pub reference: Option<Duration>,
    /// Counted only for a report.
    pub live_objects: Option<usize>,
}

impl Mode {
    pub const ALL: [Mode; 4] = [Mode::Mine, Mode::Reference, Mode::Split, Mode::Difference];

    pub fn next(self) -> Mode {
        Mode::ALL[(self as usize + 1) % Mode::ALL.len()]
    }

    pub fn name(self) -> &'static str {
        ["Mine", "Reference", "Split", "Difference"][self as usize]
    }
}

impl Channel {
    /// Those that mean something in this exercise.
    pub fn all(exercise: &Exercise) -> Vec<Channel> {
        let mut all = vec![Channel::Color, Channel::Nan];
        if exercise
            .passes
            .iter()
            .any(|p| p.draw == Draw::Objects && p.camera.is_none())
        {
            all.extend([Channel::Normals, Channel::Uvs, Channel::Depth]);
        }
        for (pass, each) in exercise.passes.iter().enumerate() {
            all.extend(
                (0..each.targets.len())
                    .map(Some)
                    .chain(each.depth.as_ref().map(|_| None))
                    .map(|index| Channel::Target { pass, index }),
            );
        }
        all
    }

    pub fn name(self, exercise: &Exercise) -> String {
        match self {
            Channel::Color => "Colour".to_owned(),
            Channel::Nan => "NaN".to_owned(),
            Channel::Normals => "Normals".to_owned(),
            Channel::Uvs => "UVs".to_owned(),
            Channel::Depth => "Depth".to_owned(),
            Channel::Target { pass, index } => {
                let pass = &exercise.passes[pass];
                let target = index.map_or(pass.depth.as_ref(), |index| pass.targets.get(index));
                format!("Target {}", target.map_or("", |target| &target.name))
            }
        }
    }
}

impl Picture {
    /// What fills the picture, or of a split its left side.
    pub fn front(&self) -> Option<&Arc<ColorImage>> {
        match self.request.mode {
            Mode::Mine | Mode::Split => self.mine.as_ref().map(|layer| &layer.image),
            Mode::Reference => self.reference.as_ref().map(|layer| &layer.image),
            Mode::Difference => self.difference.as_ref(),
        }
    }
}
