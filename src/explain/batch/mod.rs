//! Tries many changes for the price of one compile, each on a few 2x2 quads of a graded view.
//!
//! In a fragment stage, every quad of a frame can make a different change. A quad is the stage
//! because derivatives compare its pixels. An earlier stage makes one change for a whole draw.

mod view;

use std::collections::BTreeMap;

use anyhow::Result;

use super::changes::{Change, PICK, switched};
use super::{Instrumenter, control};
use crate::gl::Pixels;
use crate::grade::Frame;
use crate::render::Pipeline;
use crate::shader::syntax::{ExprKind, FREE_VALUE, Tree};
use crate::shader::{CONTROL_SAMPLER, CheckedStage, Report, Stage, control_declaration};
pub use view::{Color, Quad, View};

/// A change may well make a loop endless, and no right answer needs this many passes.
const LOOP_BUDGET: u32 = 6000;
/// Compile time grows faster than a program does. A change counts once for each inlined copy.
const BATCH_WEIGHT: usize = 400;
/// In an earlier stage each change costs a draw, so a smaller batch finds a common slip sooner.
const EARLIER_STAGE_BATCH: usize = 150;
const LEAST_BATCH: usize = 48;

/// One program that can make any of its changes.
pub struct Batch<'c> {
    pub changes: Vec<&'c Change>,
    pub stage: Stage,
    pipeline: Pipeline,
}

/// One change of a batch, with one value, on some quads.
#[derive(Clone)]
pub struct Trial {
    pub change: usize,
    pub value: f64,
    pub view: usize,
    pub quads: Vec<Quad>,
}

/// How many of the first `changes` fit in one batch.
pub fn batch_length(tree: &Tree, changes: &[&Change]) -> usize {
    let copies = inlined_copies(tree);
    let mut weight = 0;
    let fits = |change: &&&Change| {
        weight += copies
            .iter()
            .find(|(body, _)| body.contains(&change.at))
            .map_or(1, |(_, copies)| *copies);
        weight <= BATCH_WEIGHT
    };
    let most = if tree.checked.stage == Stage::Fragment {
        BATCH_WEIGHT
    } else {
        EARLIER_STAGE_BATCH
    };
    let fitting = changes.iter().take_while(fits).count();
    fitting.clamp(LEAST_BATCH, most).min(changes.len())
}

/// Each function's body, and about how many copies of it a driver makes.
fn inlined_copies(tree: &Tree) -> Vec<(std::ops::Range<usize>, usize)> {
    let functions = &tree.symbols.functions;
    let defined: Vec<_> = functions
        .iter()
        .filter_map(|f| Some((&*f.name, tree.statements[f.body?].span.clone())))
        .collect();
    let mut copies = vec![1_usize; defined.len()];
    // Calls nest only a few deep, and each round settles one more level.
    for _ in 0..6 {
        let of_caller = |at: usize| {
            defined
                .iter()
                .position(|(_, body)| body.contains(&at))
                .map_or(1, |caller| copies[caller])
        };
        let calls = |name: &str| {
            let calls = tree
                .exprs
                .iter()
                .filter(|expr| matches!(expr.form, ExprKind::Call(_)) && expr.word == name);
            calls
                .map(|call| of_caller(call.span.start))
                .sum::<usize>()
                .clamp(1, BATCH_WEIGHT)
        };
        copies = defined.iter().map(|(name, _)| calls(name)).collect();
    }
    defined
        .into_iter()
        .map(|(_, body)| body)
        .zip(copies)
        .collect()
}

impl Instrumenter<'_> {
    /// Changes are tried on the student's own target, which has to be the picture.
    pub(super) fn can_batch(&self) -> bool {
        self.exercise.student_pass_index() + 1 == self.exercise.passes.len()
    }

    /// Compiles switchable `changes`, leaving out any that do not compile or link.
    pub(super) fn batches<'c>(
        &self,
        stages: &[CheckedStage],
        tree: &Tree,
        changes: &[&'c Change],
    ) -> Result<Vec<Batch<'c>>> {
        let stage = tree.checked.stage;
        let mut report = Report::default();
        let (sampler, texel) = if stage == Stage::Fragment {
            report.runs = format!("{PICK} > 0");
            (String::new(), "ivec2(gl_FragCoord.xy) / 2")
        } else {
            (control_declaration(tree.checked), "ivec2(0)")
        };
        let declarations = format!(
            "{sampler} vec4 sg_choice = texelFetch({CONTROL_SAMPLER}, {texel}, 0); \
             int {PICK} = int(sg_choice.x); float {FREE_VALUE} = sg_choice.y;"
        );
        let build = |changes: &[&Change]| {
            let checked = switched(tree, changes, &declarations);
            crate::verdict::unless_failed(self.build(
                stages,
                &checked,
                Stage::Fragment,
                &report,
                LOOP_BUDGET,
            ))
        };
        if let Some(pipeline) = build(changes)? {
            return Ok(vec![Batch {
                changes: changes.to_vec(),
                stage,
                pipeline,
            }]);
        }
        if changes.len() < 2 || build(&[])?.is_none() {
            return Ok(Vec::new());
        }
        let (first, second) = changes.split_at(changes.len() / 2);
        let mut batches = self.batches(stages, tree, first)?;
        batches.extend(self.batches(stages, tree, second)?);
        Ok(batches)
    }

    /// For each trial, the colours of its quads' pixels in turn.
    pub(super) fn run(
        &mut self,
        batch: &Batch,
        views: &[View],
        trials: &[Trial],
    ) -> Result<Vec<Vec<Color>>> {
        // Each draw holds (trial, place among the trial's quads), and a quad at most once.
        let mut draws: BTreeMap<(usize, usize), Vec<(usize, usize)>> = BTreeMap::new();
        let mut uses: BTreeMap<(usize, Quad), usize> = BTreeMap::new();
        for (number, trial) in trials.iter().enumerate() {
            for (place, &quad) in trial.quads.iter().enumerate() {
                let used = uses.entry((trial.view, quad)).or_default();
                let draw = if batch.stage == Stage::Fragment {
                    *used
                } else {
                    number
                };
                *used += 1;
                draws
                    .entry((trial.view, draw))
                    .or_default()
                    .push((number, place));
            }
        }
        let mut colors: Vec<_> = trials
            .iter()
            .map(|trial| vec![None; 4 * trial.quads.len()])
            .collect();
        for ((view, _), members) in draws {
            let drawn = self.draw(batch, &views[view], trials, &members)?;
            for (&(trial, place), pixels) in members.iter().zip(drawn.chunks(4)) {
                colors[trial][4 * place..][..4].copy_from_slice(pixels);
            }
        }
        Ok(colors)
    }

    fn draw(
        &mut self,
        batch: &Batch,
        view: &View,
        trials: &[Trial],
        members: &[(usize, usize)],
    ) -> Result<Vec<Color>> {
        let quads = || {
            members
                .iter()
                .map(|&(trial, place)| trials[trial].quads[place])
        };
        let choice = |trial: usize| {
            (
                (trials[trial].change + 1) as f32,
                trials[trial].value as f32,
            )
        };
        let (pick, value) = choice(members[0].0);
        let mut choices = control(pick, value);
        if batch.stage == Stage::Fragment {
            let size = view.spec.size.map(|side| side.div_ceil(2));
            choices = Pixels {
                size,
                values: vec![[0.0; 4]; (size[0] * size[1]) as usize],
            };
            for (&(trial, _), Quad { x, y }) in members.iter().zip(quads()) {
                let (pick, value) = choice(trial);
                choices.values[(y * size[0] + x) as usize] = [pick, value, 0.0, 0.0];
            }
        }
        let [left, bottom] = quads().fold([u32::MAX; 2], |[x, y], quad| {
            [x.min(2 * quad.x), y.min(2 * quad.y)]
        });
        let [right, top] = quads().fold([0; 2], |[x, y], quad| {
            [x.max(2 * quad.x + 2), y.max(2 * quad.y + 2)]
        });
        let [red, green, blue] = self.exercise.background;
        let pixels = self.inspect(
            &batch.pipeline,
            &view.spec,
            &choices,
            [red, green, blue, 1.0],
            Some([left, bottom, right - left, top - bottom]),
        )?;

        let value =
            |[x, y]: [u32; 2]| pixels.values[((y - bottom) * (right - left) + x - left) as usize];
        let values: Vec<_> = quads().flat_map(Quad::pixels).map(value).collect();
        let frame = Frame::new(
            &crate::render::Rendered {
                color: Pixels {
                    size: [values.len() as u32, 1],
                    values,
                },
                signals: Vec::new(),
            },
            self.exercise,
        );
        Ok((0..frame.len())
            .map(|index| view::color(&frame, index))
            .collect())
    }
}
