//! A graded view as quads: which are wrong, which are right, and how far off a colour is.

use std::rc::Rc;

use anyhow::Result;

use crate::explain::Instrumenter;
use crate::grade::{Answer, Compared, Frame, FrameSpec, PixelMask, TOLERANCE_STEPS};

/// In a frame's steps. NaN has none.
pub type Color = Option<[i32; 3]>;

/// How far off NaN is.
const WORST: i32 = 1020;

/// In units of two pixels, from the bottom left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Quad {
    pub x: u32,
    pub y: u32,
}

pub struct View {
    pub spec: FrameSpec,
    pub drawn_pixels: usize,
    /// Both are shuffled, and have no masked pixel. The right ones are in the drawn area.
    pub wrong: Vec<Quad>,
    pub right: Vec<Quad>,
    yours: Frame,
    /// The reference, and the other accepted pictures.
    accepted: Vec<Rc<Frame>>,
}

impl Quad {
    pub fn pixels(self) -> [[u32; 2]; 4] {
        [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[x, y]| [2 * self.x + x, 2 * self.y + y])
    }
}

pub(super) fn color(frame: &Frame, index: usize) -> Color {
    (!frame.is_nan(index)).then(|| frame.steps(index))
}

impl Instrumenter<'_> {
    pub(in crate::explain) fn view(&mut self, compared: &Compared) -> Result<View> {
        self.grader.stop_clock();
        let Compared {
            spec,
            yours,
            reference,
            drawn_pixels,
            wrong,
            ..
        } = compared;
        let (accepted, masks) = self.accepted(spec, reference)?;
        let mut view = View {
            spec: spec.clone(),
            drawn_pixels: *drawn_pixels,
            wrong: Vec::new(),
            right: Vec::new(),
            yours: yours.clone(),
            accepted,
        };
        let [width, height] = spec.size.map(|side| side / 2);
        for quad in (0..width * height).map(|number| Quad {
            x: number % width,
            y: number / width,
        }) {
            let indices = view.indices(quad);
            if masks
                .iter()
                .any(|mask| indices.iter().any(|&index| mask.pixels[index]))
            {
                continue;
            }
            if indices.iter().any(|&index| wrong.pixels[index]) {
                view.wrong.push(quad);
            } else if view.is_drawn(quad) {
                view.right.push(quad);
            }
        }
        // A fixed seed, so that the same work always gets the same answer.
        let mut random = fastrand::Rng::with_seed(1);
        random.shuffle(&mut view.wrong);
        random.shuffle(&mut view.right);
        Ok(view)
    }

    /// The pictures that a pixel may match, as the grader has them, and the pixels that are masked.
    fn accepted(
        &mut self,
        spec: &FrameSpec,
        reference: &Rc<Frame>,
    ) -> Result<(Vec<Rc<Frame>>, Vec<PixelMask>)> {
        let (exercise, answers) = (self.exercise, &mut self.grader.answers);
        let (mut frames, mut masks) = (vec![reference.clone()], Vec::new());
        let mut readings: Vec<(usize, PixelMask)> = Vec::new();
        for (index, variant) in exercise.accepted_variants() {
            let Some(frame) = answers.frame(exercise, &Answer::Variants(vec![index]), spec)? else {
                continue;
            };
            let change = PixelMask::between(&frame, reference);
            if variant.role == crate::course::Role::Mask {
                masks.push(change);
                continue;
            }
            frames.push(frame);
            // Two readings together draw something new only where each changes the picture.
            for (earlier, also) in &readings {
                let mut shared = change.clone();
                shared.intersect(also);
                if shared.score(reference.drawn_pixels()) > exercise.threshold / 10.0 {
                    frames.extend(answers.frame(
                        exercise,
                        &Answer::Variants(vec![*earlier, index]),
                        spec,
                    )?);
                }
            }
            readings.push((index, change));
        }
        Ok((frames, masks))
    }
}

impl View {
    /// The colours of the work as it is.
    pub fn unchanged(&self, quads: &[Quad]) -> Vec<Color> {
        quads
            .iter()
            .flat_map(|&quad| self.indices(quad))
            .map(|index| color(&self.yours, index))
            .collect()
    }

    /// For each pixel of `quads`, its colour less the nearest accepted one.
    pub fn errors(&self, quads: &[Quad], colors: &[Color]) -> Vec<[i32; 3]> {
        let error = |(index, color): (usize, &Color)| {
            let Some(color) = color else {
                return [WORST; 3];
            };
            let errors = self
                .accepted
                .iter()
                .map(|frame| [0, 1, 2].map(|c| color[c] - frame.steps(index)[c]));
            errors.min_by_key(magnitude).unwrap_or([WORST; 3])
        };
        quads
            .iter()
            .flat_map(|&quad| self.indices(quad))
            .zip(colors)
            .map(error)
            .collect()
    }

    /// Whether each pixel of `quads` is wrong.
    pub fn faults(&self, quads: &[Quad], colors: &[Color]) -> Vec<bool> {
        self.errors(quads, colors)
            .iter()
            .map(|error| magnitude(error) > TOLERANCE_STEPS as i32)
            .collect()
    }

    /// How far off the best pixel of a quad is in the work as it is.
    pub fn least_error(&self, quad: Quad) -> i32 {
        self.errors(&[quad], &self.unchanged(&[quad]))
            .iter()
            .map(magnitude)
            .min()
            .unwrap_or(0)
    }

    /// Whether the reference draws on a quad.
    pub fn is_drawn(&self, quad: Quad) -> bool {
        self.indices(quad)
            .iter()
            .any(|&index| self.accepted[0].is_drawn(index))
    }

    /// A frame has its top row first.
    fn indices(&self, quad: Quad) -> [usize; 4] {
        let [width, height] = self.spec.size;
        quad.pixels()
            .map(|[x, y]| ((height - 1 - y) * width + x) as usize)
    }
}

fn magnitude(error: &[i32; 3]) -> i32 {
    error
        .iter()
        .fold(0, |most, channel| most.max(channel.abs()))
}
