//! Reads the stages of a pass, each from the submission, the starter or the exercise.

use anyhow::anyhow;

use super::interface;
use crate::course::Exercise;
use crate::shader::{CheckedStage, Context, Slot, Stage, Submission, check_varyings};
use crate::verdict::{Failure, WorkError, WorkResult};

/// Those of the student's pass, in pipeline order. Each expands `expression`.
pub fn read_stages(
    exercise: &Exercise,
    submission: &Submission,
    expression: &str,
) -> WorkResult<Vec<CheckedStage>> {
    read_pass(
        exercise,
        exercise.student_pass_index(),
        submission,
        expression,
    )
}

/// A fault in a pass that is not the student's is the course's.
pub(super) fn read_pass(
    exercise: &Exercise,
    number: usize,
    submission: &Submission,
    expression: &str,
) -> WorkResult<Vec<CheckedStage>> {
    let (pass, starter) = (&exercise.passes[number], exercise.starter()?);
    let (mut stages, mut errors) = (Vec::new(), Vec::new());
    for stage in Stage::ALL {
        let slot = Slot {
            pass: number,
            stage,
        };
        let answered = [submission, &starter]
            .into_iter()
            .find_map(|answer| Some((answer.slots.get(&slot)?.clone(), answer.includes.clone())));
        let (file, includes) = match (answered, pass.given(stage)) {
            (Some(answered), _) => answered,
            (None, Some(path)) => exercise.given(path)?,
            (None, None) => continue,
        };
        let host = pass
            .hosts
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
        match CheckedStage::read(&file, &context) {
            Ok(checked) => stages.push(checked),
            Err(findings) => errors.extend(findings),
        }
    }
    if errors.is_empty() {
        errors = check_varyings(&stages);
        errors.extend(stages.iter().filter_map(interface::wrong_primitive));
    }
    if !pass.is_students() {
        errors.extend(
            stages
                .iter()
                .flat_map(|stage| interface::unfilled_targets(exercise, stage, number)),
        );
    }
    match Failure::compile(errors) {
        failure if failure.findings.is_empty() => Ok(stages),
        failure if pass.is_students() => Err(WorkError::Student(failure)),
        failure => Err(anyhow!("a given pass of {} is broken: {failure}", exercise.name).into()),
    }
}
