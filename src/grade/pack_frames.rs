//! The frames that a pack carries in place of its solutions.

use anyhow::{Context, Result, ensure};

use super::{Frame, FrameSpec};
use crate::course::Exercise;

/// Where a pack keeps the frame of the solution with these variants' edits.
pub fn pack_path(exercise: &Exercise, variants: &[usize], view: &str) -> String {
    let name = |&index: &usize| format!("+{}", exercise.variants[index].name);
    let names: String = variants.iter().map(name).collect();
    format!("frames/{view}/reference{names}.png")
}

/// None if the pack lacks the frame.
pub(super) fn read(
    exercise: &Exercise,
    variants: &[usize],
    spec: &FrameSpec,
    seed: u64,
) -> Result<Option<Frame>> {
    ensure!(
        FrameSpec::all(exercise, seed).contains(spec),
        "a pack has references only for its fixed views, at seed {seed} and size {0}x{0}",
        exercise.size
    );
    let own = exercise.files.own();
    let path = pack_path(exercise, variants, &spec.setup.view);
    if !own.has(&path) {
        return Ok(None);
    }
    let frame = Frame::decode(&own.read(&path)?)
        .with_context(|| format!("cannot read {}", own.describe(&path)))?;
    ensure!(
        frame.size == spec.size,
        "{} has the wrong size",
        own.describe(&path)
    );
    Ok(Some(frame))
}
