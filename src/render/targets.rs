//! Targets that are kept for the next frame, since making one takes longer than clearing it.

use std::rc::Rc;

use anyhow::Result;

use super::assets::sampling;
use super::plan::PassPlan;
use crate::course::{Factor, TargetFormat};
use crate::gl::{Gl, Layout, Sampling, Target};

/// Two frames of a Shadertoy project.
const KEPT: usize = 12;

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

/// For each colour, in OpenGL's numbers.
pub(super) fn blends(pass: &PassPlan) -> Vec<Option<[u32; 4]>> {
    let number = |factor| match factor {
        Factor::Zero => glow::ZERO,
        Factor::One => glow::ONE,
        Factor::SrcColor => glow::SRC_COLOR,
        Factor::OneMinusSrcColor => glow::ONE_MINUS_SRC_COLOR,
        Factor::SrcAlpha => glow::SRC_ALPHA,
        Factor::OneMinusSrcAlpha => glow::ONE_MINUS_SRC_ALPHA,
        Factor::DstColor => glow::DST_COLOR,
        Factor::OneMinusDstColor => glow::ONE_MINUS_DST_COLOR,
        Factor::DstAlpha => glow::DST_ALPHA,
        Factor::OneMinusDstAlpha => glow::ONE_MINUS_DST_ALPHA,
    };
    pass.colors
        .iter()
        .map(|color| Some(color.blend?.0.map(number)))
        .collect()
}
