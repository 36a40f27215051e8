//! Turns an exercise and a submission into the GLSL of every pass.

use anyhow::{Context as _, Result};
use serde::{Deserialize, Serialize};

use super::interface;
use crate::course::{Exercise, Pass};
use crate::shader::outline::Outline;
use crate::shader::{Context, Glsl, Report, Stage, Submission, Unit, check_varyings, guard, link};
use crate::verdict::{Attempt, Failure, Finding};

/// Driver-ready GLSL, which the window may take from a worker that has tried it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Prepared {
    /// A report of a vertex or geometry stage has only the passes before the student's.
    pub passes: Vec<Glsl>,
    /// What to say if each loop of the student's pass's fragment stage is blamed.
    pub loops: Vec<Finding>,
    pub taps: Vec<Tap>,
    pub warnings: Vec<Finding>,
    /// It has no loop budget, so it must never reach a real GPU.
    pub unguarded: bool,
}

/// The student's pass up to a vertex or geometry stage, which reports a value and draws nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tap {
    pub glsl: Glsl,
    pub loops: Vec<Finding>,
}

/// The checked stages of the student's pass, in pipeline order. Each expands `expression`.
pub fn read_stages(
    exercise: &Exercise,
    submission: &Submission,
    expression: &str,
) -> Attempt<Vec<Unit>> {
    let starter = exercise.starter()?;
    read_pass(
        exercise,
        exercise.student_pass(),
        &[submission, &starter],
        expression,
    )
}

impl Prepared {
    /// The stages with only their loop budget added, and no warnings yet.
    pub fn from_stages(exercise: &Exercise, units: &[Unit]) -> Attempt<Prepared> {
        let guarded: Vec<_> = units.iter().map(|unit| guard(unit, None)).collect();
        let mut prepared = attempt!(Prepared::around(
            exercise,
            guarded.iter().map(|g| g.unit.clone()).collect()
        ));
        for (unit, guarded) in units.iter().zip(guarded) {
            if unit.stage == Stage::Fragment {
                prepared.loops = guarded.loops;
            } else if !guarded.loops.is_empty() {
                prepared
                    .taps
                    .push(attempt!(Ok(tap(units, unit.stage, &Report::default()))));
            }
        }
        Ok(Ok(prepared))
    }

    /// The stages without a loop budget, which only a software renderer will build.
    pub(super) fn unguarded(exercise: &Exercise, units: &[Unit]) -> Attempt<Prepared> {
        let prepared = attempt!(Prepared::around(exercise, units.to_vec()));
        Ok(Ok(Prepared {
            unguarded: true,
            ..prepared
        }))
    }

    /// Has `stage` hand back a report, for [`Renderer::inspect`](super::Renderer::inspect).
    pub fn reporting(
        exercise: &Exercise,
        units: &[Unit],
        stage: Stage,
        report: &Report,
    ) -> Attempt<Prepared> {
        let through = exercise.student_pass_index();
        if stage != Stage::Fragment {
            let taps = vec![attempt!(Ok(tap(units, stage, report)))];
            let passes = exercise.passes[..through]
                .iter()
                .map(|pass| given(exercise, pass));
            let passes = passes.collect::<Result<_>>()?;
            return Ok(Ok(Prepared {
                passes,
                taps,
                ..Prepared::default()
            }));
        }
        let guarded = units
            .iter()
            .map(|unit| guard(unit, Some(report).filter(|_| unit.stage == stage)).unit);
        let mut prepared = attempt!(Prepared::around(exercise, guarded.collect()));
        prepared.passes.truncate(through + 1);
        Ok(Ok(prepared))
    }

    fn around(exercise: &Exercise, guarded: Vec<Unit>) -> Attempt<Prepared> {
        let shares_vertex = guarded
            .first()
            .is_some_and(|unit| is_shared(exercise, unit));
        let own = attempt!(Ok(link(&guarded, shares_vertex).map_err(Failure::compile)));
        let glsl = |pass: &Pass| {
            if pass.is_students() {
                Ok(own.clone())
            } else {
                given(exercise, pass)
            }
        };
        Ok(Ok(Prepared {
            passes: exercise.passes.iter().map(glsl).collect::<Result<_>>()?,
            ..Prepared::default()
        }))
    }
}

/// Whether this is the course's own vertex stage. Every draw must set all of its uniforms too, so
/// that none holds what another program left.
fn is_shared(exercise: &Exercise, unit: &Unit) -> bool {
    let pass = exercise.student_pass();
    pass.student_file(Stage::Vertex).is_none()
        && pass.file(Stage::Vertex) == Some(unit.name.as_str())
        && (Outline::of(&unit.text).with("uniform"))
            .all(|uniform| exercise.uniform(uniform.name).is_some())
}

fn tap(units: &[Unit], stage: Stage, report: &Report) -> Result<Tap, Failure> {
    let through = units.iter().filter(|unit| unit.stage <= stage);
    let mut guarded: Vec<_> = through
        .map(|unit| guard(unit, Some(report).filter(|_| unit.stage == stage)))
        .collect();
    let loops = guarded
        .last_mut()
        .map(|last| std::mem::take(&mut last.loops))
        .unwrap_or_default();
    let units: Vec<_> = guarded.into_iter().map(|guarded| guarded.unit).collect();
    Ok(Tap {
        glsl: link(&units, false).map_err(Failure::compile)?,
        loops,
    })
}

/// A pass that is not the student's. It gets a loop budget too: an author can also slip.
fn given(exercise: &Exercise, pass: &Pass) -> Result<Glsl> {
    let linked = read_pass(exercise, pass, &[], "")?.and_then(|units| {
        let guarded: Vec<_> = units.iter().map(|unit| guard(unit, None).unit).collect();
        link(&guarded, false).map_err(Failure::compile)
    });
    linked.with_context(|| format!("a given pass of {} is broken", exercise.name))
}

/// Each stage comes from the first of `answers` that has it, else from the manifest.
fn read_pass(
    exercise: &Exercise,
    pass: &Pass,
    answers: &[&Submission],
    expression: &str,
) -> Attempt<Vec<Unit>> {
    let (mut units, mut errors) = (Vec::new(), Vec::new());
    for stage in Stage::ALL {
        let answered = answers
            .iter()
            .find_map(|a| Some((a.stages.get(&stage)?.clone(), a.includes.clone())));
        let (file, includes) = match (answered, pass.file(stage)) {
            (Some(answered), _) => answered,
            (None, Some(path)) => exercise.given(path)?,
            (None, None) => continue,
        };
        let host = pass
            .host
            .get(&stage)
            .map(|path| exercise.given(path))
            .transpose()?;
        let context = Context {
            stage,
            includes: &includes,
            host: host.as_ref().map(|(file, _)| file),
            host_includes: host.as_ref().map_or(&[], |(_, includes)| includes),
            vulkan: pass.is_students() && !exercise.bindings.is_empty(),
            expression,
        };
        match exercise.read_stage(&file, &context) {
            Ok(unit) => units.push(unit),
            Err(findings) => errors.extend(findings),
        }
    }
    if errors.is_empty() {
        errors = check_varyings(&units);
        errors.extend(units.iter().filter_map(interface::wrong_primitive));
    }
    Ok(if errors.is_empty() {
        Ok(units)
    } else {
        Err(Failure::compile(errors))
    })
}
