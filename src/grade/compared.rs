//! One of a student's frames, held against every accepted answer.

use std::rc::Rc;

use anyhow::{Context, Result, ensure};

use super::answers::Answers;
use super::{Answer, Choices, Frame, FrameSpec, PixelMask, bounds, estimate};
use crate::course::{Estimate, Exercise, Role};

const MOST_MASKED_SHARE: f64 = 0.1;

pub struct Compared {
    pub spec: FrameSpec,
    /// Those that the reference is drawn with.
    pub choices: Choices,
    pub yours: Frame,
    pub reference: Rc<Frame>,
    pub drawn_pixels: usize,
    pub wrong: PixelMask,
    pub score: f64,
}

/// The accepted answers of one view, under one student's choices.
struct Accepted<'a> {
    answers: &'a mut Answers,
    exercise: &'a Exercise,
    spec: &'a FrameSpec,
    choices: &'a Choices,
    estimate: Option<Estimate>,
}

impl Compared {
    /// A pixel is right if it matches the solution or any accepted variant, or if one masks it.
    pub fn new(
        answers: &mut Answers,
        exercise: &Exercise,
        spec: FrameSpec,
        yours: Frame,
        choices: &Choices,
    ) -> Result<Compared> {
        Accepted {
            answers,
            exercise,
            spec: &spec,
            choices,
            estimate: exercise.estimate,
        }
        .compare(yours, true)
    }

    /// With the solution's own choices, pixel for pixel. Where a fit is to follow, variants wait for that.
    pub fn exactly(
        answers: &mut Answers,
        exercise: &Exercise,
        spec: FrameSpec,
        yours: Frame,
    ) -> Result<Compared> {
        Accepted {
            answers,
            exercise,
            spec: &spec,
            choices: &Choices::default(),
            estimate: None,
        }
        .compare(yours, exercise.free.is_empty())
    }
}

pub(super) fn all_within(views: &[Compared], score: f64) -> bool {
    views.iter().all(|view| view.score <= score)
}

impl Accepted<'_> {
    fn compare(&mut self, yours: Frame, with_variants: bool) -> Result<Compared> {
        let (exercise, view) = (self.exercise, &self.spec.setup.view);
        self.answers.reference(exercise, self.spec)?;
        let found = self.against(&yours, Vec::new())?;
        let (reference, mut wrong) = found
            .with_context(|| format!("{} draws nothing with {:?}", exercise.name, self.choices))?;
        let drawn_pixels = reference.drawn_pixels();
        // Each variant costs a draw, and cannot matter to a picture that is this close already.
        let settled = |wrong: &PixelMask| wrong.score(drawn_pixels) <= exercise.threshold / 10.0;
        let (mut changes, mut ends) = (Vec::<(usize, PixelMask)>::new(), Vec::new());
        for (index, variant) in exercise
            .accepted_variants()
            .filter(|(_, variant)| with_variants && variant.role != Role::Whole)
        {
            if settled(&wrong) {
                break;
            }
            let (frame, also_wrong) = match self.against(&yours, vec![index])? {
                Some(found) => found,
                // Its edits may overlap those of the whole variant.
                None if self.choices.whole.is_some() => continue,
                None => anyhow::bail!(
                    "the variant `{}` of {} draws nothing",
                    variant.name,
                    exercise.name
                ),
            };
            let change = PixelMask::between(&frame, &reference);
            if variant.role == Role::Mask {
                ensure!(
                    change.count() as f64 <= MOST_MASKED_SHARE * drawn_pixels as f64,
                    "the variant `{}` of {} masks over a tenth of the view `{view}`",
                    variant.name,
                    exercise.name,
                );
                wrong.excuse(&change);
            } else if variant.role == Role::Bound {
                ends.push(frame);
            } else {
                wrong.intersect(&also_wrong);
                changes.push((index, change));
            }
        }
        bounds::excuse(&mut wrong, &yours, &reference, &ends);
        // Two readings together draw something new only where each changes the picture.
        for (at, (first, changed)) in changes.iter().enumerate() {
            for (second, also_changed) in &changes[at + 1..] {
                let mut shared = wrong.clone();
                shared.intersect(changed);
                shared.intersect(also_changed);
                if !settled(&shared)
                    && let Some((_, also_wrong)) = self.against(&yours, vec![*first, *second])?
                {
                    wrong.intersect(&also_wrong);
                }
            }
        }
        let score = wrong.score(drawn_pixels);
        Ok(Compared {
            spec: self.spec.clone(),
            choices: self.choices.clone(),
            yours,
            reference,
            drawn_pixels,
            wrong,
            score,
        })
    }

    /// The frame of the solution with these variants, and the pixels that are wrong by it.
    fn against(
        &mut self,
        yours: &Frame,
        variants: Vec<usize>,
    ) -> Result<Option<(Rc<Frame>, PixelMask)>> {
        let (answer, exercise) = (Answer::Variants(variants), self.exercise);
        let mut frame = |choices: &Choices| {
            self.answers
                .frame_with(exercise, &answer, choices, self.spec)
        };
        let Some(rule) = self.estimate else {
            return Ok(frame(self.choices)?
                .map(|frame| (frame.clone(), PixelMask::between(yours, &frame))));
        };
        let scaled = |factor: f32| {
            let constants = self
                .choices
                .constants(exercise)
                .into_iter()
                .map(|value| value * factor);
            self.choices.with_constants(exercise, constants.collect())
        };
        let own = Choices {
            whole: self.choices.whole,
            constants: Vec::new(),
        };
        let (Some(smaller), Some(larger), Some(own)) = (
            frame(&scaled(1.0 / rule.slack))?,
            frame(&scaled(rule.slack))?,
            frame(&own)?,
        ) else {
            return Ok(None);
        };
        let between = |right: &[&Frame]| {
            estimate::wrong_pixels(yours, right, &own, !exercise.free.is_empty(), rule)
        };
        let mut wrong = between(&[&smaller, &larger]);
        // A pixel need not grow steadily with the sizes, so the two ends may both miss it on one side.
        if wrong.score(own.drawn_pixels()) > exercise.threshold / 10.0
            && let Some(fitted) = frame(self.choices)?
        {
            wrong = between(&[&smaller, &fitted, &larger]);
        }
        Ok(Some((Rc::new(smaller.mean_with(&larger)), wrong)))
    }
}
