//! One of a student's frames, held against every accepted answer.

use std::rc::Rc;

use anyhow::{Context, Result, ensure};

use super::answers::Answers;
use super::{Answer, Frame, FrameSpec, PixelMask};
use crate::course::{Exercise, Role};

const MOST_MASKED_SHARE: f64 = 0.1;

pub struct Compared {
    pub spec: FrameSpec,
    pub yours: Frame,
    pub reference: Rc<Frame>,
    pub drawn_pixels: usize,
    pub wrong: PixelMask,
    pub score: f64,
}

impl Compared {
    /// A pixel is right if it matches the solution or any accepted variant, or if one masks it.
    pub fn new(
        answers: &mut Answers,
        exercise: &Exercise,
        spec: FrameSpec,
        yours: Frame,
    ) -> Result<Compared> {
        let reference = answers.reference(exercise, &spec)?;
        let drawn_pixels = reference.drawn_pixels();
        let mut wrong = PixelMask::between(&yours, &reference);
        // Each variant costs a draw, and cannot matter to a picture that is this close already.
        let settled = |wrong: &PixelMask| wrong.score(drawn_pixels) <= exercise.threshold / 10.0;
        let mut changes: Vec<(usize, PixelMask)> = Vec::new();
        for (index, variant) in exercise.accepted_variants() {
            if settled(&wrong) {
                break;
            }
            let frame = answers.frame(exercise, &Answer::Variants(vec![index]), &spec)?;
            let frame = frame.with_context(|| {
                format!(
                    "the variant `{}` of {} draws nothing",
                    variant.name, exercise.name
                )
            })?;
            let change = PixelMask::between(&frame, &reference);
            if variant.role == Role::Mask {
                ensure!(
                    change.count() as f64 <= MOST_MASKED_SHARE * drawn_pixels as f64,
                    "the variant `{}` of {} masks over a tenth of the view `{}`",
                    variant.name,
                    exercise.name,
                    spec.setup.view
                );
                wrong.excuse(&change);
            } else {
                wrong.intersect(&PixelMask::between(&yours, &frame));
                changes.push((index, change));
            }
        }
        // Two readings together draw something new only where each changes the picture.
        for (at, (first, changed)) in changes.iter().enumerate() {
            for (second, also_changed) in &changes[at + 1..] {
                let mut shared = wrong.clone();
                shared.intersect(changed);
                shared.intersect(also_changed);
                if !settled(&shared)
                    && let Some(both) =
                        answers.frame(exercise, &Answer::Variants(vec![*first, *second]), &spec)?
                {
                    wrong.intersect(&PixelMask::between(&yours, &both));
                }
            }
        }
        let score = wrong.score(drawn_pixels);
        Ok(Compared {
            spec,
            yours,
            reference,
            drawn_pixels,
            wrong,
            score,
        })
    }
}
