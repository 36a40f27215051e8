//! Targets that are kept for the next frame, since making one takes longer than clearing it.

use std::rc::Rc;

use anyhow::Result;

use super::assets::sampling;
use super::plan::PassPlan;
use crate::course::TargetFormat;
use crate::gl::{Gl, Layout, Sampling, Target};

const KEPT: usize = 6;

/// The last used first.
#[derive(Default)]
pub(super) struct Targets(Vec<Rc<Target>>);

impl Targets {
    /// One that nothing else holds.
    pub fn take(&mut self, gl: &Gl, layout: Layout) -> Result<Rc<Target>> {
        let fits = |target: &Rc<Target>| Rc::strong_count(target) == 1 && target.layout == layout;
        let target = match self.0.iter().position(fits) {
            Some(index) => self.0.remove(index),
            None => Rc::new(Target::new(gl, layout)?),
        };
        self.0.truncate(KEPT - 1);
        self.0.insert(0, target.clone());
        Ok(target)
    }
}

pub(super) fn layout(pass: &PassPlan, has_signals: bool) -> Layout {
    let format = |format| match format {
        TargetFormat::Rgba32f => glow::RGBA32F,
        TargetFormat::Rgba16f => glow::RGBA16F,
        TargetFormat::Rgba8 => glow::RGBA8,
        TargetFormat::R32f => glow::R32F,
    };
    Layout {
        size: pass.size,
        colors: pass
            .colors
            .iter()
            .map(|color| (format(color.format), sampling(color.sampler)))
            .collect(),
        depth: pass.depth.map_or(Sampling::EXACT, sampling),
        has_signals,
    }
}
