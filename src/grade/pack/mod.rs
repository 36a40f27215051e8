//! What a pack carries in place of its solutions: one file for each view.
//!
//! Right answers are kept whole, and as a [`Table`] where constants are free. A known mistake is kept
//! only at the pixels that tell it from the others.

mod format_1;
mod planes;
mod samples;
mod table;
mod writing;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use flate2::read::ZlibDecoder;
use lru::LruCache;
use serde::{Deserialize, Serialize};

use super::frame::index_at;
use super::mistakes::Match;
use super::{Compared, Frame, FrameSpec, ViewPixel};
use crate::course::Exercise;
use planes::Planes;
use samples::Samples;
use table::Table;

const VIEWS_KEPT: NonZeroUsize = NonZeroUsize::new(8).unwrap();

/// Each right answer goes by [`key`], and all but the solution hold what they add to its own.
#[derive(Serialize, Deserialize)]
struct PackedView {
    frames: BTreeMap<String, Planes>,
    tables: BTreeMap<String, Table>,
    mistakes: Samples,
}

/// Reads a pack's views, and keeps the last few.
pub(super) struct Packed(LruCache<(String, String), Rc<PackedView>>);

/// Where an exercise of a pack keeps a view.
pub fn pack_path(view: &str) -> String {
    format!("frames/{view}.bin")
}

/// The names of the variants in their order, with `+` before each.
fn key(exercise: &Exercise, variants: &[usize]) -> String {
    let mut sorted = variants.to_vec();
    sorted.sort_unstable();
    sorted
        .iter()
        .map(|index| format!("+{}", exercise.variants[*index].name))
        .collect()
}

impl Packed {
    pub fn new() -> Packed {
        Packed(LruCache::new(VIEWS_KEPT))
    }

    /// None if the pack lacks the frame.
    pub fn frame(
        &mut self,
        exercise: &Exercise,
        variants: &[usize],
        constants: &[f32],
        spec: &FrameSpec,
    ) -> Result<Option<Frame>> {
        let Some(view) = self.view(exercise, spec)? else {
            return format_1::read(exercise, variants, spec);
        };
        let (key, own) = (
            key(exercise, variants),
            view.frames.get("").context("the pack has no reference")?,
        );
        let Some(added) = view.frames.get(&key) else {
            return Ok(None);
        };
        let frame = if variants.is_empty() {
            own.to_frame()
        } else {
            own.plus(added).to_frame()
        };
        if constants.is_empty() {
            return Ok(Some(frame));
        }
        let color = view.colors(exercise, &key, constants);
        Ok(Some(frame.recolored(color)))
    }

    /// The colours of some pixels, for any constants.
    pub fn predictor(
        &mut self,
        exercise: &Exercise,
        specs: &[FrameSpec],
        variants: &[usize],
        pixels: &[ViewPixel],
    ) -> Result<impl FnMut(&[f32]) -> Vec<[f32; 3]> + use<>> {
        let views = specs.iter().map(|spec| {
            self.view(exercise, spec)?
                .context("the pack has no frames for free constants")
        });
        let views = views.collect::<Result<Vec<_>>>()?;
        let (key, exercise, pixels) = (key(exercise, variants), exercise.clone(), pixels.to_vec());
        Ok(move |constants: &[f32]| {
            let colors: Vec<_> = views
                .iter()
                .map(|view| view.colors(&exercise, &key, constants))
                .collect();
            pixels
                .iter()
                .map(|&(view, pixel)| colors[view](index_at([exercise.size; 2], pixel)))
                .collect()
        })
    }

    /// The known mistake that the views show. None for a pack of format 1, which has whole frames to search.
    pub fn identify(
        &mut self,
        exercise: &Exercise,
        views: &[Compared],
    ) -> Result<Option<Option<Match>>> {
        let packed = views
            .iter()
            .map(|view| self.view(exercise, &view.spec))
            .collect::<Result<Option<Vec<_>>>>()?;
        Ok(packed.map(|packed| {
            samples::identify(
                exercise,
                &packed
                    .iter()
                    .map(|view| &view.mistakes)
                    .zip(views)
                    .collect::<Vec<_>>(),
            )
        }))
    }

    /// None in a pack of format 1.
    fn view(&mut self, exercise: &Exercise, spec: &FrameSpec) -> Result<Option<Rc<PackedView>>> {
        let seed = exercise.pack_seed.context("this course is no pack")?;
        ensure!(
            FrameSpec::all(exercise, seed).contains(spec),
            "a pack has references only for its fixed views, at seed {seed} and size {0}x{0}",
            exercise.size
        );
        let (own, path) = (exercise.files.own(), pack_path(&spec.setup.view));
        if !own.has(&path) {
            return Ok(None);
        }
        let read = || {
            let view: PackedView = rmp_serde::from_read(std::io::BufReader::new(ZlibDecoder::new(
                &*own.read(&path)?,
            )))
            .context("it is damaged")?;
            ensure!(
                view.frames.values().all(|frame| frame.size == spec.size),
                "it has the wrong size"
            );
            Ok(Rc::new(view))
        };
        let view = self
            .0
            .try_get_or_insert((exercise.name.clone(), path.clone()), read);
        Ok(Some(
            view.with_context(|| format!("cannot read {}", own.describe(&path)))?
                .clone(),
        ))
    }
}

impl PackedView {
    /// Gives the colour at a place in the frame, as the comparator has it.
    fn colors(
        &self,
        exercise: &Exercise,
        key: &str,
        constants: &[f32],
    ) -> impl Fn(usize) -> [f32; 3] {
        let keys = if key.is_empty() {
            vec![""]
        } else {
            vec!["", key]
        };
        let terms: Vec<_> = keys
            .into_iter()
            .filter_map(|key| self.tables.get(key))
            .map(|table| table.at(constants))
            .collect();
        let srgb = exercise.srgb;
        move |index| {
            let linear = terms
                .iter()
                .map(|term| term(index))
                .sum::<glam::Vec3>()
                .saturate();
            if srgb {
                linear.map(crate::render::encode_srgb)
            } else {
                linear
            }
            .into()
        }
    }
}
