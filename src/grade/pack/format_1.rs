//! The frames of a pack of format 1: a PNG for each answer and view.

use anyhow::{Context, Result, ensure};
use image::Rgba;

use crate::course::Exercise;
use crate::grade::{Frame, FrameSpec};
use crate::scene::Image;

/// None if the pack lacks the frame.
pub(super) fn read(
    exercise: &Exercise,
    variants: &[usize],
    spec: &FrameSpec,
) -> Result<Option<Frame>> {
    let own = exercise.files.own();
    let path = format!(
        "frames/{}/reference{}.png",
        spec.setup.view,
        super::key(exercise, variants)
    );
    if !own.has(&path) {
        return Ok(None);
    }
    let image = Image::decode(&own.read(&path)?)
        .with_context(|| format!("cannot read {}", own.describe(&path)))?;
    let frame = frame_of(&image);
    ensure!(
        frame.size == spec.size,
        "{} has the wrong size",
        own.describe(&path)
    );
    Ok(Some(frame))
}

/// A PNG of 16 bits has the steps in RGB and the flags in alpha. Any other is a screenshot.
fn frame_of(decoded: &Image) -> Frame {
    let Some(image) = decoded.pixels.as_rgba16() else {
        return Frame::from_image(decoded);
    };
    let pack = |Rgba(c): &Rgba<u16>| (0..4).map(|i| u32::from(c[i] & 1023) << (10 * i)).sum();
    Frame {
        size: image.dimensions().into(),
        texels: image.pixels().map(pack).collect(),
    }
}
