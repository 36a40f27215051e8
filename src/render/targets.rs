//! Targets that are kept for the next frame, since making one takes longer than clearing it.

use std::rc::Rc;

use anyhow::Result;

use crate::gl::{Gl, Target};

const KEPT: usize = 6;

/// The last used first.
#[derive(Default)]
pub(super) struct Targets(Vec<Rc<Target>>);

impl Targets {
    /// One that nothing else holds.
    pub fn take(
        &mut self,
        gl: &Gl,
        size: [u32; 2],
        colors: usize,
        has_signals: bool,
    ) -> Result<Rc<Target>> {
        let fits = |target: &Rc<Target>| {
            let shape = (target.size, target.colors.len(), target.signals.is_some());
            Rc::strong_count(target) == 1 && shape == (size, colors, has_signals)
        };
        let target = match self.0.iter().position(fits) {
            Some(index) => self.0.remove(index),
            None => Rc::new(Target::new(gl, size, colors, has_signals)?),
        };
        self.0.truncate(KEPT - 1);
        self.0.insert(0, target.clone());
        Ok(target)
    }
}
