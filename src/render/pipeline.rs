//! The driver's programs for one submission.

use super::{Prepared, interface, read_stages};
use crate::course::Exercise;
use crate::gl::{Gl, Program};
use crate::shader::{Glsl, Stage, Submission, TAP_VARYING, Unit, exhausted_loop, plain};
use crate::verdict::{Attempt, Failure, Finding, Kind, Outcome};

pub struct Pipeline {
    pub(super) passes: Vec<Program>,
    pub(super) loops: Vec<Finding>,
    pub(super) taps: Vec<(Program, Vec<Finding>)>,
}

impl Pipeline {
    /// Reads, budgets and compiles a submission. Valid code that this driver refuses gets two more
    /// tries: recompiled through SPIR-V, and then, on a software renderer, without its budget.
    pub fn build(
        gl: &Gl,
        exercise: &Exercise,
        submission: &Submission,
    ) -> Attempt<(Prepared, Pipeline)> {
        let units = attempt!(read_stages(exercise, submission, ""));
        let compile = |prepared: Result<Prepared, Failure>| {
            prepared.and_then(|prepared| Ok((Pipeline::new(gl, &prepared)?, prepared)))
        };
        let (pipeline, mut prepared) = match compile(Prepared::from_stages(exercise, &units)?) {
            Ok(built) => built,
            Err(refusal) => {
                let recompiled: Vec<_> = units.iter().map(Unit::recompiled).collect();
                let mut retried = compile(Prepared::from_stages(exercise, &recompiled)?);
                if retried.is_err() {
                    retried = compile(Prepared::unguarded(exercise, &units)?);
                }
                let Ok((pipeline, mut prepared)) = retried else {
                    return Ok(Err(refusal));
                };
                let help = if prepared.unguarded {
                    "it ran without a loop budget"
                } else {
                    "it ran after being recompiled"
                };
                let warn = |finding| {
                    Finding {
                        kind: Kind::Portability,
                        ..finding
                    }
                    .with_help(help)
                };
                prepared
                    .warnings
                    .extend(refusal.findings.into_iter().map(warn));
                (pipeline, prepared)
            }
        };
        for unit in &units {
            prepared.warnings.extend(
                unit.warnings
                    .iter()
                    .cloned()
                    .chain(interface::check(exercise, unit)),
            );
        }
        Ok(Ok((prepared, pipeline)))
    }

    pub fn new(gl: &Gl, prepared: &Prepared) -> Result<Pipeline, Failure> {
        if prepared.unguarded && !gl.is_software() {
            let why = "this shader cannot be given a loop budget, so it runs on the software renderer only";
            return Err(Failure::compile(vec![Finding::new(Kind::Portability, why)]));
        }
        let passes = prepared.passes.iter().map(|glsl| program(gl, glsl, None));
        let taps = (prepared.taps.iter()).map(|tap| {
            Ok((
                program(gl, &tap.glsl, Some(TAP_VARYING))?,
                tap.loops.clone(),
            ))
        });
        Ok(Pipeline {
            passes: passes.collect::<Result<_, _>>()?,
            loops: prepared.loops.clone(),
            taps: taps.collect::<Result<_, Failure>>()?,
        })
    }
}

/// Fails with the loop that most of the exhausted `values` blame, if there are any.
pub(super) fn check_budget(values: &[[f32; 4]], loops: &[Finding]) -> Result<(), Failure> {
    let mut votes = vec![0_usize; loops.len()];
    for blamed in values.iter().filter_map(exhausted_loop) {
        votes
            .get_mut(blamed)
            .into_iter()
            .for_each(|vote| *vote += 1);
    }
    match votes
        .iter()
        .zip(loops)
        .filter(|(votes, _)| **votes > 0)
        .max_by_key(|(votes, _)| **votes)
    {
        Some((_, finding)) => Err(Failure::new(Outcome::Timeout, finding.clone())),
        None => Ok(()),
    }
}

fn program(gl: &Gl, glsl: &Glsl, feedback: Option<&str>) -> Result<Program, Failure> {
    // If the driver refuses them apart, linking them together succeeds or says why.
    if let Some([vertex, fragment]) = &glsl.apart
        && let Some(program) = Program::apart(gl, vertex, fragment)
    {
        return Ok(program);
    }
    let kind = |stage: &Stage| match stage {
        Stage::Vertex => glow::VERTEX_SHADER,
        Stage::Geometry => glow::GEOMETRY_SHADER,
        Stage::Fragment => glow::FRAGMENT_SHADER,
    };
    let stages: Vec<_> = glsl
        .stages
        .iter()
        .map(|(stage, text)| (kind(stage), text.as_str()))
        .collect();
    Program::new(gl, &stages, feedback).map_err(|log| {
        let log: Vec<_> = log
            .lines()
            .filter(|line| !line.contains("warning"))
            .take(5)
            .collect();
        let message = format!(
            "the driver refuses this program: {}",
            plain(log.join("\n").trim())
        );
        Failure::compile(vec![Finding::new(Kind::Compile, message)])
    })
}
