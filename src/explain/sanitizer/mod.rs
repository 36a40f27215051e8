//! Finds the lines where undefined behaviour is born, with their operands and their reach.

mod operands;
mod rules;
mod sites;
mod unwritten;
mod watch;

use anyhow::Result;

use super::{Subject, control};
use crate::course::Exercise;
use crate::grade::{Grader, Sheet};
use crate::render::{Pipeline, read_stages};
use crate::shader::syntax::Tree;
use crate::shader::{Stage, Submission, Unit};
use crate::verdict::{Attempt, Finding, Kind, count};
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
) -> Attempt<Vec<Finding>> {
    grader.start_clock(exercise);
    let units = attempt!(read_stages(exercise, submission, ""));
    let mut subject = Subject::new(grader, exercise);
    let mut findings: Vec<Finding> = Vec::new();
    for (place, unit) in units.iter().enumerate() {
        let is_students = submission.stages.contains_key(&unit.stage)
            || exercise.student_pass().student_file(unit.stage).is_some();
        let Some(tree) = is_students.then(|| Tree::parse(unit)).flatten() else {
            continue;
        };
        let sanitized = sanitized(&tree, units.get(place + 1));
        if sanitized.sites.is_empty() {
            continue;
        }
        let sheets = Sheet::all(exercise, seed);
        if subject.is_clean(&units, &sanitized.screening, &sheets)? {
            continue;
        }
        let Instrumented {
            unit: edited,
            report,
        } = &sanitized.reporting;
        let Ok(pipeline) = subject.build(&units, edited, unit.stage, report)? else {
            continue;
        };
        let mut faults = subject.faults(&pipeline, sheets)?;
        faults.retain(|fault| fault.site < sanitized.sites.len());
        faults.sort_by_key(|fault| sanitized.sites[fault.site].at);
        for fault in faults {
            let finding = fault.finding(unit, &sanitized.sites[fault.site]);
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
    Ok(Ok(findings))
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

impl Subject<'_> {
    /// Whether no fragment, seen or hidden, trips a site, as in most work. An earlier pass would
    /// count too, so there the answer is no.
    fn is_clean(
        &mut self,
        units: &[Unit],
        Instrumented { unit, report }: &Instrumented,
        sheets: &[Sheet],
    ) -> Result<bool> {
        if unit.stage != Stage::Fragment || self.exercise.student_pass_index() > 0 {
            return Ok(false);
        }
        let Ok(pipeline) = self.build(units, unit, unit.stage, report)? else {
            return Ok(false);
        };
        self.start_clock();
        let setups = sheets.iter().map(|sheet| &sheet.setup);
        let renderer = &mut self.grader.answers.renderer;
        Ok(!renderer.keeps_any(self.exercise, &pipeline, setups)?)
    }

    /// No invocation hides the lowest site that is left, so each round counts one site exactly.
    fn faults(&mut self, pipeline: &Pipeline, mut sheets: Vec<Sheet>) -> Result<Vec<Fault>> {
        let mut faults: Vec<Fault> = Vec::new();
        while faults.len() < SITES_PER_STAGE && !sheets.is_empty() {
            let floor = control(faults.last().map_or(0, |fault| fault.site + 1) as f32, 0.0);
            let mut found = Vec::new();
            for sheet in std::mem::take(&mut sheets) {
                let pixels = self.inspect(pipeline, &sheet, &floor, None)?;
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
                    view: sheet.setup.view.clone(),
                });
                sheets.push(sheet);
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
    fn finding(&self, unit: &Unit, site: &Site) -> Finding {
        let mut message = site.message.clone();
        for (name, operand) in ["$a", "$b", "$c"].into_iter().zip(self.operands) {
            message = message.replace(name, &shown(operand));
        }
        let reach = match (unit.stage, self.invocations) {
            (Stage::Fragment, pixels) => count(pixels, "pixel"),
            (Stage::Geometry, invocations) => count(invocations, "invocation"),
            (Stage::Vertex, 1) => "1 vertex".to_owned(),
            (Stage::Vertex, vertices) => format!("{vertices} vertices"),
        };
        let example = match unit.stage {
            Stage::Fragment => format!("{},{}", self.example[0], self.example[1]),
            _ => format!("number {}", self.example[0]),
        };
        let message = format!(
            "{message}; this touches {reach} of the view `{}`, such as {example}",
            self.view
        );
        unit.finding(Kind::Undefined, site.at, message)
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
