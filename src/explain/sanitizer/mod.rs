//! Finds the lines where undefined behaviour is born, with their operands and their reach.

mod may_be_unwritten;
mod operands;
mod rules;
mod sites;
mod unwritten;

use anyhow::Result;

use super::{Instrumenter, control};
use crate::course::Exercise;
use crate::grade::{FrameSpec, Grader};
use crate::render::{Pipeline, read_stages};
use crate::shader::syntax::Tree;
use crate::shader::{CheckedStage, Stage, Submission};
use crate::verdict::limits::LOOP_BUDGET;
use crate::verdict::{Finding, Kind, WorkResult, count};
pub(super) use sites::sanitized;
use sites::{Instrumented, Site, fault};

/// Each costs one more draw of the views that have faults.
const SITES_PER_STAGE: usize = 8;

/// The warnings about a submission that draws, in the order of the pipeline and then of the text.
pub fn sanitize(
    grader: &mut Grader,
    exercise: &Exercise,
    submission: &Submission,
    seed: u64,
) -> WorkResult<Vec<Finding>> {
    grader.start_clock(exercise);
    let stages = read_stages(exercise, submission, "")?;
    let mut instrumenter = Instrumenter::new(grader, exercise);
    let mut findings: Vec<Finding> = Vec::new();
    for (place, checked) in stages.iter().enumerate() {
        let is_students = submission.slots.contains_key(&exercise.slot(checked.stage))
            || exercise.is_students(exercise.slot(checked.stage));
        let Some(tree) = is_students.then(|| Tree::parse(checked)).flatten() else {
            continue;
        };
        let sanitized = sanitized(&tree, stages.get(place + 1));
        if sanitized.sites.is_empty() {
            continue;
        }
        let specs = FrameSpec::all(exercise, seed);
        if instrumenter.is_clean(&stages, &sanitized.screening, &specs)? {
            continue;
        }
        let Instrumented {
            checked: edited,
            report,
        } = &sanitized.reporting;
        let Ok(pipeline) = instrumenter.build(&stages, edited, checked.stage, report, LOOP_BUDGET)
        else {
            continue;
        };
        let mut faults = instrumenter.faults(&pipeline, specs)?;
        faults.retain(|fault| fault.site < sanitized.sites.len());
        faults.sort_by_key(|fault| sanitized.sites[fault.site].at);
        for fault in faults {
            let finding = fault.finding(checked, &sanitized.sites[fault.site]);
            // A line may use one bad value several times.
            let repeats = |other: &Finding| {
                finding.line.is_some()
                    && (&other.file, other.line, &other.message)
                        == (&finding.file, finding.line, &finding.message)
            };
            if !findings.iter().any(repeats) {
                findings.push(finding);
            }
        }
    }
    Ok(findings)
}

/// A site, in the view where it is tripped most.
struct Fault {
    site: usize,
    invocations: usize,
    /// The place of one of them in the frame, from the top left, or in the stage's order.
    example: [usize; 2],
    operands: [f32; 3],
    view: String,
}

impl Instrumenter<'_> {
    /// Whether no fragment, seen or hidden, trips a site, as in most work. An earlier pass would
    /// count too, so there the answer is no.
    fn is_clean(
        &mut self,
        stages: &[CheckedStage],
        Instrumented { checked, report }: &Instrumented,
        specs: &[FrameSpec],
    ) -> Result<bool> {
        if checked.stage != Stage::Fragment || self.exercise.student_pass_index() > 0 {
            return Ok(false);
        }
        let Ok(pipeline) = self.build(stages, checked, checked.stage, report, LOOP_BUDGET) else {
            return Ok(false);
        };
        self.start_clock();
        let setups = specs.iter().map(|spec| &spec.setup);
        let renderer = &mut self.grader.answers.renderer;
        Ok(!renderer.keeps_any(self.exercise, &pipeline, setups)?)
    }

    /// No invocation hides the lowest site that is left, so each round counts one site exactly.
    fn faults(&mut self, pipeline: &Pipeline, mut specs: Vec<FrameSpec>) -> Result<Vec<Fault>> {
        let mut faults: Vec<Fault> = Vec::new();
        while faults.len() < SITES_PER_STAGE && !specs.is_empty() {
            let floor = control(faults.last().map_or(0, |fault| fault.site + 1) as f32, 0.0);
            let mut found = Vec::new();
            for spec in std::mem::take(&mut specs) {
                let pixels = self.inspect(pipeline, &spec, &floor, [0.0; 4], None)?;
                let mut tripped = Vec::new();
                for (y, row) in pixels.rows_from_top().enumerate() {
                    let faults = row
                        .iter()
                        .enumerate()
                        .filter_map(|(x, value)| Some((fault(value)?, [x, y])));
                    tripped.extend(faults);
                }
                let Some(site) = tripped.iter().map(|((site, _), _)| *site).min() else {
                    continue;
                };
                let lowest: Vec<_> = tripped
                    .iter()
                    .filter(|((other, _), _)| *other == site)
                    .collect();
                let &((_, operands), example) = lowest[lowest.len() / 2];
                found.push(Fault {
                    site,
                    invocations: lowest.len(),
                    example,
                    operands,
                    view: spec.setup.view.clone(),
                });
                specs.push(spec);
            }
            faults.extend(
                found
                    .into_iter()
                    .min_by_key(|fault| (fault.site, std::cmp::Reverse(fault.invocations))),
            );
        }
        Ok(faults)
    }
}

impl Fault {
    fn finding(&self, checked: &CheckedStage, site: &Site) -> Finding {
        let mut message = site.message.clone();
        for (name, operand) in ["$a", "$b", "$c"].into_iter().zip(self.operands) {
            message = message.replace(name, &shown(operand));
        }
        let reach = match (checked.stage, self.invocations) {
            (Stage::Fragment, pixels) => count(pixels, "pixel"),
            (Stage::Geometry, invocations) => count(invocations, "invocation"),
            (Stage::Vertex, 1) => "1 vertex".to_owned(),
            (Stage::Vertex, vertices) => format!("{vertices} vertices"),
        };
        let example = match checked.stage {
            Stage::Fragment => format!("{},{}", self.example[0], self.example[1]),
            _ => format!("number {}", self.example[0]),
        };
        let message = format!(
            "{message}; this touches {reach} of the view `{}`, such as {example}",
            self.view
        );
        checked
            .finding(Kind::Undefined, site.at, message)
            .with_help(site.help)
    }
}

/// Three digits, unless that would hide how far from a whole number an operand is.
fn shown(operand: f32) -> String {
    let short: f32 = format!("{operand:.2e}").parse().unwrap_or(operand);
    let value = if short.fract() == 0.0 { operand } else { short };
    if value != 0.0 && !(1e-4..1e7).contains(&value.abs()) {
        format!("{value:.2e}")
    } else {
        (value + 0.0).to_string()
    }
}
