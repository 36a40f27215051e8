//! Finds a student's [`Choices`], by fitting the course's answers to their frames.

use anyhow::Result;

use super::choices::tidied;
use super::compared::all_within;
use super::fit_pixels::{targets, telling_pixels, wrong_pixels};
use super::mistakes::Match;
use super::{Answer, Choices, Compared, Frame, FrameSpec, Grader, Marked, ViewPixel};
use crate::course::{Exercise, Role};
use crate::fit::{Fit, Precision, SETTLED_LOSS, fit};
use crate::shader::Submission;
use crate::steps::Predictor;
use crate::verdict::{Finding, FittedConstant, Kind};

/// The loss of a fit that is near enough to be refined.
const PROMISING_LOSS: f32 = 0.3;
/// Of those whose fit to an estimate is best.
const MISTAKES_DRAWN: usize = 2;

type Colors = Box<dyn FnMut(&[f32]) -> Vec<[f32; 3]>>;

impl Grader {
    /// Holds frames against the right answer that they are closest to.
    pub(super) fn compare_all(
        &mut self,
        exercise: &Exercise,
        frames: Vec<(FrameSpec, Frame)>,
    ) -> Result<Vec<Compared>> {
        let plain = frames
            .into_iter()
            .map(|(spec, frame)| Compared::exactly(&mut self.answers, exercise, spec, frame));
        let mut best = plain.collect::<Result<Vec<_>>>()?;
        let wholes = exercise.accepted_as(Role::Whole).map(Some);
        let needs_fit = !exercise.free.is_empty() || exercise.estimate.is_some();
        let pixels = if exercise.free.is_empty() {
            Vec::new()
        } else {
            telling_pixels(exercise, &best)
        };
        for whole in needs_fit.then_some(None).into_iter().chain(wholes) {
            if is_settled(exercise, &best) {
                break;
            }
            let found = self.compare_fitted(
                exercise,
                &best,
                whole,
                pixels.clone(),
                &exercise.constant_ranges(),
            )?;
            let badness = |views: &[Compared]| {
                (
                    views.iter().any(|view| view.score > exercise.threshold),
                    views.iter().map(|view| view.score).sum::<f64>(),
                )
            };
            if needs_fit && whole.is_none() || badness(&found) < badness(&best) {
                best = found;
            }
        }
        Ok(best)
    }

    /// The same frames, held against another exercise's answers.
    pub(super) fn compare_again(
        &mut self,
        exercise: &Exercise,
        views: &[Compared],
    ) -> Result<Vec<Compared>> {
        self.compare_all(
            exercise,
            views
                .iter()
                .map(|view| (view.spec.clone(), view.yours.clone()))
                .collect(),
        )
    }

    /// Failed views held against the constants that the steps have read in the work, if they then pass.
    /// So right work does not depend on the fit alone.
    pub(super) fn passing_as_written(
        &mut self,
        exercise: &Exercise,
        views: &[Compared],
        marked: &Marked,
    ) -> Result<Option<Vec<Compared>>> {
        let verdict = &marked.verdict;
        let has_fault = verdict.has(Kind::Mistake) || verdict.has(Kind::SuspectLine);
        let may_be_right = !verdict.passed()
            && !has_fault
            && verdict.constants.iter().all(FittedConstant::is_in_range);
        let Some(choices) = marked
            .choices
            .as_ref()
            .filter(|choices| may_be_right && **choices != views[0].choices)
        else {
            return Ok(None);
        };
        let found = self.compare_with(exercise, views, choices)?;
        Ok(all_within(&found, exercise.threshold).then_some(found))
    }

    fn compare_with(
        &mut self,
        exercise: &Exercise,
        views: &[Compared],
        choices: &Choices,
    ) -> Result<Vec<Compared>> {
        let compare = |view: &Compared| {
            Compared::new(
                &mut self.answers,
                exercise,
                view.spec.clone(),
                view.yours.clone(),
                choices,
            )
        };
        views.iter().map(compare).collect()
    }

    /// The choices under which failing frames would pass, if only the ranges were wider.
    pub(super) fn choices_out_of_range(
        &mut self,
        exercise: &Exercise,
        views: &[Compared],
    ) -> Result<Option<Choices>> {
        let (ranges, choices) = (exercise.constant_ranges(), &views[0].choices);
        let is_at_an_end = |(value, range): (&f32, &[f32; 2])| {
            range
                .iter()
                .any(|end| *end != 0.0 && (value / end - 1.0).abs() < 0.02)
        };
        if exercise.pack_seed.is_some() || !choices.constants.iter().zip(&ranges).any(is_at_an_end)
        {
            return Ok(None);
        }
        let wide: Vec<_> = exercise
            .free
            .iter()
            .flat_map(|free| {
                let [low, high] = free.wide_range();
                // A size that is too small cannot be told from none.
                let least = if exercise.estimate.is_some() {
                    free.range[0]
                } else {
                    low
                };
                vec![[least, high]; free.value.len()]
            })
            .collect();
        let pixels = telling_pixels(exercise, views);
        let found = self.compare_fitted(exercise, views, choices.whole, pixels.clone(), &wide)?;
        let Some(mut colors) =
            self.predictor(exercise, views, &Vec::from_iter(choices.whole), &pixels)?
        else {
            return Ok(None);
        };
        let (constants, wanted) = (
            found[0].choices.constants(exercise),
            targets(exercise, views, &pixels),
        );
        let mut loss =
            |values: &[f32]| precision(exercise).loss(&residuals(&colors(values), &wanted));
        // A term that is missing is fitted as one too faint to see, and any fainter would do as well.
        let is_determined = |at: usize| {
            let mut further = constants.clone();
            further[at] *= if constants[at] < ranges[at][0] {
                0.5
            } else {
                2.0
            };
            loss(&further) > 1.2 * loss(&constants) + SETTLED_LOSS / 10.0
        };
        let outside: Vec<_> = (0..ranges.len())
            .filter(|at| !(ranges[*at][0]..=ranges[*at][1]).contains(&constants[*at]))
            .collect();
        let passes = all_within(&found, exercise.threshold);
        Ok(
            (passes && !outside.is_empty() && outside.into_iter().all(is_determined))
                .then(|| found[0].choices.clone()),
        )
    }

    /// The known mistake that a failing estimate shows, whatever its samples and sizes.
    /// Those that its steps `suggest` are tried first.
    pub(super) fn identify_estimate(
        &mut self,
        exercise: &Exercise,
        views: &[Compared],
        suggested: &[Finding],
    ) -> Result<Option<Match>> {
        let (ranges, pixels) = (exercise.constant_ranges(), telling_pixels(exercise, views));
        let mistakes = exercise.mistaken_variants().map(|(index, _)| index);
        let (first, rest): (Vec<_>, Vec<_>) = mistakes.partition(|index| {
            let name = &exercise.variants[*index].name;
            suggested
                .iter()
                .any(|finding| finding.mistake.as_ref() == Some(name))
        });
        for group in [first, rest] {
            let mut fitted = Vec::new();
            for index in group {
                let choices = Choices {
                    whole: Some(index),
                    constants: Vec::new(),
                };
                fitted.push((
                    self.fit_constants(exercise, views, &choices, &pixels, &ranges)?
                        .loss,
                    index,
                ));
            }
            fitted.sort_by(|a, b| a.0.total_cmp(&b.0));
            for (_, index) in fitted.into_iter().take(MISTAKES_DRAWN) {
                let found =
                    self.compare_fitted(exercise, views, Some(index), pixels.clone(), &ranges)?;
                if all_within(&found, exercise.threshold) {
                    return Ok(Some(Match {
                        answer: Answer::Variants(vec![index]),
                        exact: true,
                        around_nan: false,
                    }));
                }
            }
        }
        Ok(None)
    }

    fn compare_fitted(
        &mut self,
        exercise: &Exercise,
        views: &[Compared],
        whole: Option<usize>,
        mut pixels: Vec<ViewPixel>,
        ranges: &[[f32; 2]],
    ) -> Result<Vec<Compared>> {
        let mut choices = Choices {
            whole,
            constants: Vec::new(),
        };
        for is_last in [false, true] {
            let fitted = self.fit_constants(exercise, views, &choices, &pixels, ranges)?;
            choices = choices.with_constants(
                exercise,
                fitted.values.iter().map(|value| tidied(*value)).collect(),
            );
            let found = self.compare_with(exercise, views, &choices)?;
            // The first pixels may have missed a small highlight, or a thin edge.
            let is_final = match exercise.estimate {
                Some(_) => all_within(&found, exercise.threshold / 2.0),
                None => fitted.loss > PROMISING_LOSS,
            };
            if is_last || is_settled(exercise, &found) || ranges.is_empty() || is_final {
                return Ok(found);
            }
            pixels.extend(wrong_pixels(&found));
        }
        unreachable!("the last round returns")
    }

    /// Each accepted variant is fitted too, since it may move the constants that fit best.
    fn fit_constants(
        &mut self,
        exercise: &Exercise,
        views: &[Compared],
        start: &Choices,
        pixels: &[ViewPixel],
        ranges: &[[f32; 2]],
    ) -> Result<Fit> {
        let (wanted, mut best) = (
            targets(exercise, views, pixels),
            Fit {
                values: start.constants(exercise),
                loss: f32::INFINITY,
            },
        );
        let others = exercise.accepted_as(Role::Accepted).map(Some);
        for variant in [None]
            .into_iter()
            .chain(others)
            .filter(|_| !ranges.is_empty())
        {
            let variants: Vec<_> = start.whole.into_iter().chain(variant).collect();
            if best.loss > SETTLED_LOSS
                && let Some(mut colors) = self.predictor(exercise, views, &variants, pixels)?
            {
                let found = fit(ranges, &best.values, precision(exercise), &mut |values| {
                    residuals(&colors(values), &wanted)
                });
                best = if found.loss < best.loss { found } else { best };
            }
        }
        Ok(best)
    }

    fn predictor(
        &mut self,
        exercise: &Exercise,
        views: &[Compared],
        variants: &[usize],
        pixels: &[ViewPixel],
    ) -> Result<Option<Colors>> {
        let specs: Vec<_> = views
            .iter()
            .map(|view| view.spec.clone())
            .filter(|spec| spec.size == views[0].spec.size)
            .collect();
        if exercise.pack_seed.is_some() {
            let packed = self
                .answers
                .packed
                .predictor(exercise, &specs, variants, pixels)?;
            return Ok(Some(Box::new(packed)));
        }
        // Screenshots of another size than the first have no say.
        let number = |&(view, pixel): &ViewPixel| {
            (
                specs
                    .iter()
                    .position(|spec| *spec == views[view].spec)
                    .unwrap_or(0),
                if views[view].spec.size == specs[0].size {
                    pixel
                } else {
                    [0; 2]
                },
            )
        };
        let task = self.tasks.last(&mut self.answers, exercise, &specs)?;
        let (pass, solution) = (task.scene.pass, exercise.solution()?);
        let changes_earlier = |files: &Submission| {
            let mut slots = files.slots.iter();
            slots.any(|(slot, file)| slot.pass < pass && solution.slots.get(slot) != Some(file))
        };
        let scene = match exercise.variant(variants).ok().filter(changes_earlier) {
            Some(files) => Some(self.scene(exercise, &files, pass, &specs)?.0),
            None => None,
        };
        let predictor = Predictor::new(
            &task,
            variants,
            scene,
            &pixels.iter().map(number).collect::<Vec<_>>(),
        );
        Ok(predictor.map(|mut predictor| {
            Box::new(move |values: &[f32]| predictor.colors(values)) as Colors
        }))
    }
}

fn precision(exercise: &Exercise) -> Precision {
    if exercise.estimate.is_some() {
        Precision::Noisy
    } else {
        Precision::Exact
    }
}

fn is_settled(exercise: &Exercise, views: &[Compared]) -> bool {
    all_within(views, exercise.threshold / 4.0)
}

fn residuals(found: &[[f32; 3]], wanted: &[[f32; 3]]) -> Vec<f32> {
    found
        .as_flattened()
        .iter()
        .zip(wanted.as_flattened())
        .map(|(found, wanted)| found - wanted)
        .collect()
}
