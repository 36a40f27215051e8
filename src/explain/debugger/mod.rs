//! Gives every line its values at one pixel, and finds the first that is wrong.

mod listing;
mod recording;
mod values;

use anyhow::{Result, anyhow};
use serde::{Deserialize, Serialize};

use crate::course::Exercise;
use crate::evaluate::{Bound, Pass, Visibility};
use crate::grade::{FrameSpec, Grader};
use crate::shader::{CheckedStage, SourceFile, Stage, Submission};
use crate::steps::{Correction, Corrector, read_with_named_constants};
use crate::verdict::WorkResult;
use listing::Listing;
use recording::{Recording, differ, record};
pub use values::{Loop, Moment, PixelValues, Series, Shown};
use values::{StageRun, WrongValue};

/// Of a value's size. A corrected run differs from the work's only where it is corrected, so this
/// need only pass over what would not show in the digits.
const TOLERANCE: f64 = 1e-5;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PixelQuestion {
    pub spec: FrameSpec,
    /// From the top left. Without one, the debugger only gets ready for that picture.
    pub pixel: Option<[u32; 2]>,
    pub corrections: Vec<Correction>,
}

/// Keeps what does not depend on the pixel, for the next one.
#[derive(Default)]
pub struct Debugger {
    passes: Vec<ReadyPass>,
    /// Hashes of what they are made of, and of their corrections.
    keys: [Option<blake3::Hash>; 2],
}

struct ReadyPass {
    bound: Bound,
    listings: Vec<Listing>,
    visibility: Visibility,
    /// With what the solution draws, where the student places the triangles.
    corrector: Option<(Corrector, Option<Visibility>)>,
}

impl Debugger {
    pub fn values(
        &mut self,
        grader: &mut Grader,
        exercise: &Exercise,
        work: &Submission,
        question: &PixelQuestion,
    ) -> WorkResult<PixelValues> {
        self.get_ready(grader, exercise, work, question)?;
        let mut values = PixelValues::default();
        if let Some([x, y]) = question.pixel {
            let pixel = [x, question.spec.size[1] - 1 - y];
            self.passes
                .iter()
                .for_each(|pass| pass.add_values(pixel, &mut values));
        }
        let stages = self.passes.iter().flat_map(|pass| &pass.bound.pass.stages);
        for file in stages.flat_map(|stage| own_files(&stage.checked)) {
            if work.file(&file.name).is_none()
                && !values.given.contains(&file)
                && !values.runs_of(&file.name).is_empty()
            {
                values.given.push(file);
            }
        }
        Ok(values)
    }

    fn get_ready(
        &mut self,
        grader: &mut Grader,
        exercise: &Exercise,
        work: &Submission,
        PixelQuestion {
            spec, corrections, ..
        }: &PixelQuestion,
    ) -> WorkResult<()> {
        let keys = [
            hash(&(&exercise.name, &exercise.wiring, work, spec))?,
            hash(corrections)?,
        ]
        .map(Some);
        let known = std::mem::take(&mut self.keys);
        if known[0] != keys[0] {
            let passes = exercise
                .student_passes()
                .flat_map(|first| exercise.uses_of(first));
            self.passes = passes
                .map(|pass| ReadyPass::new(grader, exercise, work, pass, spec))
                .collect::<WorkResult<_>>()?;
            self.passes.sort_by_key(|pass| pass.bound.scene.pass);
        }
        for pass in self.passes.iter_mut().filter(|_| known != keys) {
            let scene = &pass.bound.scene;
            let correction = corrections
                .iter()
                .find(|correction| correction.pass == exercise.first_use(scene.pass));
            let corrector = correction
                .map(|correction| Corrector::new(exercise, scene, work, correction.clone()))
                .transpose()?;
            let places = Stage::ALL.into_iter().any(|stage| {
                stage != Stage::Fragment && exercise.passes[scene.pass].asks_for(stage)
            });
            pass.corrector = corrector.map(|corrector| {
                let seen = places.then(|| Visibility::of(corrector.solution(), 1));
                (corrector, seen)
            });
        }
        self.keys = keys;
        Ok(())
    }
}

impl ReadyPass {
    fn new(
        grader: &mut Grader,
        exercise: &Exercise,
        work: &Submission,
        pass: usize,
        spec: &FrameSpec,
    ) -> WorkResult<ReadyPass> {
        grader.start_clock(exercise);
        // This tells a student's error as theirs.
        crate::render::read_stages(exercise, pass, work, "")?;
        let stages = read_with_named_constants(exercise, pass, work)?;
        grader.stop_clock();
        let joined = Pass::new(exercise, &stages)
            .map_err(|what| anyhow!("the debugger cannot follow this shader, which uses {what}"))?;
        let listings = joined.stages.iter().map(Listing::of).collect();
        let bound = Bound::new(
            joined.into(),
            grader.scene_of_one(exercise, work, pass, spec)?,
        )?;
        Ok(ReadyPass {
            visibility: Visibility::of(&bound, 1),
            bound,
            listings,
            corrector: None,
        })
    }

    /// `pixel` counts from the bottom left.
    fn add_values(&self, pixel: [u32; 2], values: &mut PixelValues) {
        let own = self.visibility.quad(0, pixel);
        let Some((quad, lane)) =
            own.or_else(|| self.corrector.as_ref()?.1.as_ref()?.quad(0, pixel))
        else {
            return;
        };
        values.is_missed |= own.is_none();
        let chunk = std::array::from_fn(|lane| quad[lane % 4]);
        // No fragment stage has run for a triangle that is not there.
        let listings = &self.listings[..self.listings.len() - usize::from(own.is_none())];
        let found = record(
            &self.bound,
            listings,
            &mut self.bound.start(chunk),
            &[],
            lane,
        );
        if let Some((corrector, _)) = self
            .corrector
            .as_ref()
            .filter(|_| values.first_wrong.is_none())
        {
            let mut run = self.bound.start(chunk);
            let outputs = corrector.prepare(&mut run, chunk, lane);
            let right = record(
                &self.bound,
                listings,
                &mut run,
                &corrector.correction.patches,
                lane,
            );
            let mut pairs = found
                .iter()
                .flatten()
                .zip(right.iter().flatten())
                .enumerate();
            let unlike = pairs.find_map(|(run, (own, right))| {
                own.first_unlike(right, TOLERANCE)
                    .map(|(event, expected)| (run, event, expected.to_vec()))
            });
            // Where marking could not tell the fault, only what is handed on is known to be wrong.
            let handed_on = || {
                outputs.iter().find_map(|output| {
                    let own = found.get(output.stage)?.first()?;
                    let event = *own
                        .events
                        .iter()
                        .rfind(|event| event.variable == Some(output.variable))?;
                    let expected: Vec<_> = output
                        .expected
                        .iter()
                        .map(|value| f64::from(*value))
                        .take(own.value(event).len())
                        .collect();
                    differ(own.value(event), &expected, TOLERANCE).then(|| {
                        (
                            found[..output.stage].iter().map(Vec::len).sum(),
                            event,
                            expected,
                        )
                    })
                })
            };
            values.first_wrong = unlike
                .into_iter()
                .chain(handed_on())
                .min_by_key(|(run, event, _)| (*run, event.time))
                .map(|(run, event, expected)| WrongValue {
                    run: values.runs.len() + run,
                    line: event.line,
                    series: event.series,
                    visit: event.visit,
                    expected,
                });
        }
        for (stage, invocations) in self.bound.pass.stages.iter().zip(found) {
            for (
                invocation,
                Recording {
                    lines, mut loops, ..
                },
            ) in invocations.into_iter().enumerate()
            {
                loops.retain(|each| !each.iterations.is_empty());
                values.runs.push(StageRun {
                    pass: self.bound.scene.pass,
                    stage: stage.checked.stage,
                    invocation,
                    lines,
                    loops,
                });
            }
        }
    }
}

/// The files of a stage that are no host's, as they are written.
fn own_files(stage: &CheckedStage) -> Vec<SourceFile> {
    let mut files =
        std::collections::BTreeMap::<&str, std::collections::BTreeMap<u32, &str>>::new();
    for origin in stage.origins.iter().filter(|origin| origin.own) {
        files
            .entry(&origin.file)
            .or_default()
            .insert(origin.line, &origin.source);
    }
    files
        .into_iter()
        .map(|(name, lines)| SourceFile::new(name, Vec::from_iter(lines.into_values()).join("\n")))
        .collect()
}

fn hash(value: &impl Serialize) -> Result<blake3::Hash> {
    Ok(blake3::hash(&rmp_serde::to_vec(value)?))
}
