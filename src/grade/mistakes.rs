//! Finds the known mistake, or the two or three variants together, that draw a wrong picture.

use std::ops::Range;

use anyhow::Result;

use super::answers::Answers;
use super::distance::{Sampled, Samples};
use super::{Answer, Choices, Compared, Frame, PixelMask};
use crate::course::{Exercise, Role};
use crate::verdict::{Finding, Kind};

/// How many pairs and triples are drawn. Each costs a compile, so only the likeliest are.
const COMBINATIONS_DRAWN: [usize; 2] = [12, 6];
/// A third variant is tried only if a second took the error down to this share.
const PROMISING: f64 = 0.9;
/// A match that leaves at most this share of the picture's score unexplained is close.
pub(super) const UNEXPLAINED: f64 = 0.05;
/// NaN over up to this share of the drawn area leaves enough to tell what the rest is worth.
const MOST_NAN_SHARE: f64 = 0.5;
/// The most credit that such work gets: about what an unclamped cosine, the usual cause, earns.
const NAN_CREDIT: f64 = 0.75;

pub(super) struct Match {
    pub answer: Answer,
    /// It would pass if this answer were the reference.
    pub exact: bool,
    /// It matches only where the picture is a number.
    pub around_nan: bool,
}

/// An exact match with the starter or with the fewest variants, or else the closest. Variants are drawn
/// with `choices`.
pub(super) fn identify(
    answers: &mut Answers,
    exercise: &Exercise,
    views: &[Compared],
    choices: &Choices,
) -> Result<Option<Match>> {
    if exercise.pack_seed.is_some()
        && let Some(packed) = answers.packed.identify(exercise, views)?
    {
        return Ok(starter(answers, exercise, views)?.or(packed));
    }
    let mut search = Search {
        choices: choices.clone(),
        ..Search::new(answers, exercise, views)
    };
    let excuses_nan = search.excuses_nan;

    let mistakes = exercise.mistaken_variants();
    let singles = [Answer::Starter]
        .into_iter()
        .chain(excuses_nan.then_some(Answer::SOLUTION));
    let singles = singles.chain(mistakes.map(|(index, _)| Answer::Variants(vec![index])));
    if !search.finds_exact(singles)? {
        search.combine()?;
    }
    Ok(search.closest.map(|(_, closest)| closest))
}

/// A match only if the picture is the starter's.
pub(super) fn starter(
    answers: &mut Answers,
    exercise: &Exercise,
    views: &[Compared],
) -> Result<Option<Match>> {
    let mut search = Search::new(answers, exercise, views);
    search.finds_exact([Answer::Starter])?;
    Ok(search.closest.map(|(_, closest)| closest))
}

/// Whether the views have enough NaN to fail by it, and so little that the rest can be matched alone.
pub(super) fn excuses_nan<'a>(
    exercise: &Exercise,
    views: impl Iterator<Item = &'a Compared>,
) -> bool {
    let nan_share = |view: &Compared| view.yours.nan_pixels() as f64 / view.drawn_pixels as f64;
    let most = views.map(nan_share).fold(0.0, f64::max);
    most > exercise.threshold && most <= MOST_NAN_SHARE
}

impl Match {
    /// None unless the author gives a credit for each of its mistakes.
    pub fn given_credit(&self, exercise: &Exercise) -> Option<f64> {
        let credit = self
            .mistakes(exercise)
            .map(|(_, credit, _)| credit)
            .product::<Option<f64>>()?;
        Some(self.capped(credit))
    }

    /// The share that the matched answer earns, less where NaN hides a part of the picture.
    pub fn capped(&self, credit: f64) -> f64 {
        match self.around_nan {
            true => credit.min(NAN_CREDIT),
            false => credit,
        }
    }

    pub fn findings(&self, exercise: &Exercise) -> Vec<Finding> {
        if self.answer == Answer::Starter {
            let help = format!(
                "`shadergym hint {}` gives a hint",
                exercise.name_in_course()
            );
            return vec![
                Finding::new(Kind::Mistake, "This is still the starter's picture.").with_help(help),
            ];
        }
        let finding = |(name, _, feedback): (&str, Option<f64>, &str)| Finding {
            mistake: Some(name.to_owned()),
            help: (!self.exact)
                .then(|| "this explains nearly all of the picture, but not quite all".to_owned()),
            ..Finding::new(Kind::Mistake, feedback)
        };
        self.mistakes(exercise).map(finding).collect()
    }

    fn mistakes<'a>(
        &'a self,
        exercise: &'a Exercise,
    ) -> impl Iterator<Item = (&'a str, Option<f64>, &'a str)> {
        let indices = match &self.answer {
            Answer::Starter => &[][..],
            Answer::Variants(indices) => indices,
        };
        indices
            .iter()
            .map(|&index| &exercise.variants[index])
            .filter_map(|variant| match &variant.role {
                Role::Mistake { credit, feedback } => Some((&*variant.name, *credit, &**feedback)),
                _ => None,
            })
    }
}

struct Search<'a> {
    answers: &'a mut Answers,
    exercise: &'a Exercise,
    /// The worst first, where a wrong guess shows soonest.
    views: Vec<&'a Compared>,
    choices: Choices,
    excuses_nan: bool,
    /// With its worst score against the picture.
    closest: Option<(f64, Match)>,
}

/// Variants, and samples of their frame of the worst view.
type Drawn = (Vec<usize>, Sampled);

impl<'a> Search<'a> {
    fn new(answers: &'a mut Answers, exercise: &'a Exercise, views: &'a [Compared]) -> Search<'a> {
        let mut views: Vec<_> = views.iter().collect();
        views.sort_by(|a, b| b.score.total_cmp(&a.score));
        let excuses_nan = excuses_nan(exercise, views.iter().copied());
        Search {
            answers,
            exercise,
            views,
            choices: Choices::default(),
            excuses_nan,
            closest: None,
        }
    }

    fn finds_exact(&mut self, candidates: impl IntoIterator<Item = Answer>) -> Result<bool> {
        for answer in candidates {
            let Some((residue, found)) = self.try_answer(answer)? else {
                continue;
            };
            let exact = found.exact;
            let closer = self
                .closest
                .as_ref()
                .is_none_or(|(least, _)| residue < *least);
            // Work that has only just left the starter is not the starter.
            if exact || closer && found.answer != Answer::Starter {
                self.closest = Some((residue, found));
            }
            if exact {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// None unless every view is at least close to the answer's.
    fn try_answer(&mut self, answer: Answer) -> Result<Option<(f64, Match)>> {
        let threshold = self.exercise.threshold;
        let (mut worst, mut around_nan) = (0.0_f64, false);
        for view in &self.views {
            let Some(frame) =
                self.answers
                    .frame_with(self.exercise, &answer, &self.choices, &view.spec)?
            else {
                return Ok(None);
            };
            let most = threshold.max(UNEXPLAINED * view.score);
            // Most guesses are so far off that a band through the middle rules them out.
            let [width, height] = view.yours.size.map(|side| side as usize);
            let band = height * 7 / 16 * width..height * 9 / 16 * width;
            if unexplained(view, &frame, band, self.excuses_nan) > most {
                return Ok(None);
            }
            let mut score = unexplained(view, &frame, 0..frame.len(), false);
            if self.excuses_nan && score > threshold {
                score = unexplained(view, &frame, 0..frame.len(), true);
                around_nan = true;
            }
            if score > most {
                return Ok(None);
            }
            worst = worst.max(score);
        }
        Ok(Some((
            worst,
            Match {
                answer,
                exact: worst <= threshold,
                around_nan,
            },
        )))
    }

    /// Adds one variant at a time: to each single one, and then to the best pairs.
    fn combine(&mut self) -> Result<()> {
        let exercise = self.exercise;
        let samples = Samples::of(self.views[0]);
        let singles = self.draw(
            &samples,
            (0..exercise.variants.len()).map(|index| vec![index]),
        )?;
        let mut bases = singles.clone();
        for limit in COMBINATIONS_DRAWN {
            let mut ranked = Vec::new();
            for ((base, first), (added, second)) in bases
                .iter()
                .flat_map(|base| singles.iter().map(move |single| (base, single)))
            {
                let mut both = [&base[..], added].concat();
                both.sort_unstable();
                let has_mistake = both
                    .iter()
                    .any(|&index| !exercise.variants[index].is_accepted());
                // A pair of singles comes up in both orders.
                if has_mistake && !base.contains(&added[0]) && (base.len() > 1 || base < added) {
                    ranked.push((samples.error_together(first, second), both));
                }
            }
            ranked.sort();
            let ranked = ranked.into_iter().map(|(_, indices)| indices);
            let drawable = ranked.filter(|indices| {
                exercise.pack_seed.is_some() || exercise.variant(indices).is_ok()
            });
            let tried: Vec<_> = drawable.take(limit).collect();
            if self.finds_exact(tried.iter().cloned().map(Answer::Variants))? {
                break;
            }
            let before = bases
                .iter()
                .map(|(_, frame)| samples.error(frame))
                .min()
                .unwrap_or(0);
            bases = self.draw(&samples, tried)?;
            bases.retain(|(_, frame)| (samples.error(frame) as f64) < PROMISING * before as f64);
            bases.sort_by_cached_key(|(_, frame)| samples.error(frame));
            bases.truncate(2);
        }
        Ok(())
    }

    fn draw(
        &mut self,
        samples: &Samples,
        answers: impl IntoIterator<Item = Vec<usize>>,
    ) -> Result<Vec<Drawn>> {
        let mut drawn = Vec::new();
        for indices in answers {
            let answer = Answer::Variants(indices.clone());
            let frame = self.answers.frame_with(
                self.exercise,
                &answer,
                &self.choices,
                &self.views[0].spec,
            )?;
            drawn.extend(frame.map(|frame| (indices, samples.take(&frame))));
        }
        Ok(drawn)
    }
}

/// The score of some rows of the picture against `frame`.
fn unexplained(view: &Compared, frame: &Frame, span: Range<usize>, without_nan: bool) -> f64 {
    let mut wrong = PixelMask::in_span(&view.yours, frame, span.clone());
    // A pixel that both have right, each by its own accepted reading, is no difference.
    let mut disputed = PixelMask::in_span(frame, &view.reference, span.clone());
    let failed = &view.wrong.pixels[span.clone()];
    (disputed.pixels.iter_mut().zip(failed)).for_each(|(disputed, failed)| *disputed |= failed);
    wrong.intersect(&disputed);
    if without_nan {
        (wrong.pixels.iter_mut().zip(span))
            .for_each(|(wrong, at)| *wrong &= !view.yours.is_nan(at));
    }
    wrong.score(view.drawn_pixels)
}
