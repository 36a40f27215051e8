//! Known mistakes at a few pixels of a view, and naming the one that a picture shows there.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::course::Exercise;
use crate::grade::mistakes::{Match, UNEXPLAINED, excuses_nan};
use crate::grade::{Answer, Compared, Frame, PixelMask, TOLERANCE_STEPS};

/// Pixels that are spread over the drawn area, and how many must lie where any two answers differ.
const SPREAD: usize = 400;
const TELLING: usize = 16;
/// Another driver puts this share of the pixels on the other side of an edge.
const STRAY_SHARE: f64 = 0.01;

#[derive(Serialize, Deserialize)]
pub(super) struct Samples {
    pixels: Vec<u32>,
    /// By name: each channel in turn, as the levels of 255 that it adds to the reference's, and then NaN.
    mistakes: BTreeMap<String, ByteBuf>,
    reference: ByteBuf,
}

/// Eight bits are enough to name a mistake.
fn bytes(frame: &Frame, pixels: &[u32]) -> Vec<u8> {
    let channel = |at: usize| {
        pixels
            .iter()
            .map(move |pixel| ((frame.steps(*pixel as usize)[at] + 2) / 4) as u8)
    };
    (0..3)
        .flat_map(channel)
        .chain(
            pixels
                .iter()
                .map(|pixel| u8::from(frame.is_nan(*pixel as usize))),
        )
        .collect()
}

impl Samples {
    pub fn new(reference: &Frame, mistakes: &[(String, &Frame)]) -> Samples {
        let (mut chosen, mut random) = (BTreeSet::new(), fastrand::Rng::with_seed(1));
        let mut add = |among: &[bool], count: usize| {
            let lacking = count.saturating_sub(
                chosen
                    .iter()
                    .filter(|pixel| among[**pixel as usize])
                    .count(),
            );
            let all: Vec<_> = (0..among.len() as u32)
                .filter(|pixel| lacking > 0 && among[*pixel as usize])
                .collect();
            chosen.extend(random.choose_multiple(all, lacking));
        };
        add(
            &(0..reference.len())
                .map(|index| reference.is_drawn(index))
                .collect::<Vec<_>>(),
            SPREAD,
        );
        let frames: Vec<_> = [reference]
            .into_iter()
            .chain(mistakes.iter().map(|(_, frame)| *frame))
            .collect();
        for (at, first) in frames.iter().enumerate() {
            frames[..at]
                .iter()
                .for_each(|second| add(&PixelMask::between(first, second).pixels, TELLING));
        }
        let pixels = Vec::from_iter(chosen);
        let own = bytes(reference, &pixels);
        let added = |frame| {
            bytes(frame, &pixels)
                .iter()
                .zip(&own)
                .map(|(theirs, own)| theirs.wrapping_sub(*own))
                .collect::<Vec<_>>()
        };
        Samples {
            mistakes: mistakes
                .iter()
                .map(|(name, frame)| (name.clone(), added(frame).into()))
                .collect(),
            reference: own.into(),
            pixels,
        }
    }

    /// How many pixels the picture has wrong, and on how many it and the answer differ. No name is the solution's.
    fn count(&self, name: &str, view: &Compared, without_nan: bool) -> Option<[usize; 2]> {
        let (added, count) = (self.mistakes.get(name), self.pixels.len());
        added
            .map_or(name.is_empty(), |added| added.len() == 4 * count)
            .then_some(())?;
        let mut counts = [0, 0];
        for (at, pixel) in self.pixels.iter().map(|pixel| *pixel as usize).enumerate() {
            let byte = |channel: usize| {
                Some(
                    self.reference
                        .get(channel * count + at)?
                        .wrapping_add(added.map_or(0, |added| added[channel * count + at])),
                )
            };
            let expected = [byte(0)?, byte(1)?, byte(2)?, byte(3)?];
            // The samples follow the solution, even where the picture is a little nearer to a whole variant.
            let own = [0, 1, 2].map(|channel| {
                self.reference
                    .get(channel * count + at)
                    .map_or(0, |level| 4 * i32::from(*level))
            });
            let is_wrong = *view.wrong.pixels.get(pixel)?
                || view.choices.whole.is_some()
                    && view
                        .yours
                        .steps(pixel)
                        .into_iter()
                        .zip(own)
                        .any(|(yours, own)| yours.abs_diff(own) > TOLERANCE_STEPS);
            let differs = |frame: &Frame| {
                let is_off = |channel: usize| {
                    frame.steps(pixel)[channel].abs_diff(4 * i32::from(expected[channel]))
                        > TOLERANCE_STEPS
                };
                (0..3).any(is_off) || frame.is_nan(pixel) != (expected[3] != 0)
            };
            // A pixel that both have right, each by its own accepted reading, is no difference.
            let is_disputed = is_wrong || differs(&view.reference);
            counts[0] += usize::from(is_wrong);
            counts[1] += usize::from(
                is_disputed && differs(&view.yours) && !(without_nan && view.yours.is_nan(pixel)),
            );
        }
        Some(counts)
    }
}

pub(super) fn identify(exercise: &Exercise, views: &[(&Samples, &Compared)]) -> Option<Match> {
    let excuses_nan = excuses_nan(exercise, views.iter().map(|(_, view)| *view));
    let all: usize = views.iter().map(|(samples, _)| samples.pixels.len()).sum();
    let judge = |index: Option<usize>, around_nan: bool| {
        let name = index.map_or("", |index| &exercise.variants[index].name);
        let counts = views
            .iter()
            .map(|(samples, view)| samples.count(name, view, around_nan))
            .collect::<Option<Vec<_>>>()?;
        let [wrong, differing] =
            [0, 1].map(|at| counts.iter().map(|counts| counts[at]).sum::<usize>() as f64);
        let exact = differing <= (STRAY_SHARE * all as f64).min(2.0 * UNEXPLAINED * wrong);
        let found = Match {
            answer: Answer::Variants(Vec::from_iter(index)),
            exact,
            around_nan,
        };
        (wrong > 0.0 && (exact || differing <= UNEXPLAINED * wrong))
            .then_some(((!exact, around_nan, differing as usize), found))
    };
    let tried = [None]
        .into_iter()
        .filter(|_| excuses_nan)
        .chain((0..exercise.variants.len()).map(Some));
    let found = tried
        .flat_map(|index| {
            [
                judge(index, false),
                judge(index, true).filter(|_| excuses_nan),
            ]
        })
        .flatten();
    found.min_by_key(|(rank, _)| *rank).map(|(_, found)| found)
}
