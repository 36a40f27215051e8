//! Draws what a pack keeps of each view.

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::{Result, ensure};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use glam::Vec3;
use serde_bytes::ByteBuf;

use super::table::{self, Table};
use super::{PackedView, Planes, Samples, key};
use crate::course::{Exercise, Role};
use crate::fit::value_in;
use crate::grade::{Answer, Choices, Compared, FrameSpec, Grader};

impl Grader {
    /// The file of one view.
    pub fn pack_view(&mut self, exercise: &Exercise, spec: &FrameSpec) -> Result<ByteBuf> {
        let reference = self.answers.reference(exercise, spec)?;
        let mut mistakes = Vec::new();
        for (index, variant) in exercise.mistaken_variants() {
            mistakes.extend(
                self.answers
                    .frame(exercise, &Answer::Variants(vec![index]), spec)?
                    .map(|frame| (&variant.name, frame)),
            );
        }
        let mistakes: Vec<_> = mistakes
            .iter()
            .map(|(name, frame)| (name.to_string(), &**frame))
            .collect();
        let mut view = PackedView {
            frames: BTreeMap::new(),
            tables: BTreeMap::new(),
            mistakes: Samples::new(&reference, &mistakes),
        };
        let own = Planes::of(&reference);
        let axes = table::axes(exercise, &mut |constants| {
            self.answers.colors(exercise, &[], constants, spec)
        })?;
        for variants in right_answers(exercise) {
            let Some(frame) =
                self.answers
                    .frame(exercise, &Answer::Variants(variants.clone()), spec)?
            else {
                continue;
            };
            let planes = if variants.is_empty() {
                own.clone()
            } else {
                Planes::of(&frame).minus(&own)
            };
            view.frames.insert(key(exercise, &variants), planes);
            let mut draw = |constants: &[f32]| {
                let mut colors = self.answers.colors(exercise, &variants, constants, spec)?;
                if !variants.is_empty() {
                    let solutions = self.answers.colors(exercise, &[], constants, spec)?;
                    colors
                        .iter_mut()
                        .zip(solutions)
                        .for_each(|(color, own): (&mut Vec3, _)| *color -= own);
                }
                Ok(colors)
            };
            if !axes.is_empty() {
                view.tables.insert(
                    key(exercise, &variants),
                    Table::new(exercise, &axes, &mut draw)?,
                );
            }
        }
        self.prove_table(exercise, spec, &view)?;
        let mut encoder = ZlibEncoder::new(Vec::new(), Compression::best());
        encoder.write_all(&rmp_serde::to_vec(&view)?)?;
        Ok(encoder.finish()?.into())
    }

    /// A table holds only what two constants at a time do, so it is tried between its nodes.
    fn prove_table(
        &mut self,
        exercise: &Exercise,
        spec: &FrameSpec,
        view: &PackedView,
    ) -> Result<()> {
        if exercise.free.is_empty() {
            return Ok(());
        }
        for place in [0.23, 0.87] {
            let constants: Vec<_> = exercise
                .constant_ranges()
                .into_iter()
                .map(|range| value_in(range, place))
                .collect();
            let frame = self
                .answers
                .reference(exercise, spec)?
                .recolored(view.colors(exercise, "", &constants));
            let choices = Choices {
                whole: None,
                constants,
            };
            let score =
                Compared::new(&mut self.answers, exercise, spec.clone(), frame, &choices)?.score;
            ensure!(
                score <= exercise.threshold / 2.0,
                "{} cannot be packed: in the view `{}`, its picture depends on its free constants in a way that stored frames cannot follow. \
                 Free fewer of them, narrow their ranges, or leave out any clamp or tone curve that comes after them",
                exercise.name,
                spec.setup.view
            );
        }
        Ok(())
    }
}

/// Every list of variants that a comparison may ask for, the empty one first.
fn right_answers(exercise: &Exercise) -> Vec<Vec<usize>> {
    let with = |role: Role| exercise.accepted_as(role);
    let pairs = with(Role::Accepted).flat_map(|first| {
        with(Role::Accepted)
            .filter(move |second| *second > first)
            .map(move |second| vec![first, second])
    });
    let singles = with(Role::Accepted)
        .chain(with(Role::Mask))
        .chain(with(Role::Bound))
        .map(|index| vec![index]);
    let parts: Vec<_> = [Vec::new()]
        .into_iter()
        .chain(singles)
        .chain(pairs)
        .collect();
    let wholes = [None].into_iter().chain(with(Role::Whole).map(Some));
    wholes
        .flat_map(|whole| {
            parts
                .iter()
                .map(move |part| whole.into_iter().chain(part.iter().copied()).collect())
        })
        .collect()
}
