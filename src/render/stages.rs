//! Reads the stages of a pass, each file from the submission, the starter or the exercise.

use anyhow::anyhow;

use super::interface;
use crate::course::{Exercise, PassKind, Uniform};
use crate::shader::{
    CheckedStage, Context, Shadertoy, Slot, SourceFile, Stage, Submission, check_varyings,
};
use crate::verdict::{Failure, WorkError, WorkResult};

/// Those of the pass of this number, in pipeline order. Each expands `expression`. A fault in a pass
/// that is not the student's is the course's.
pub fn read_stages(
    exercise: &Exercise,
    number: usize,
    submission: &Submission,
    expression: &str,
) -> WorkResult<Vec<CheckedStage>> {
    let (pass, starter) = (&exercise.passes[number], exercise.starter()?);
    let (mut stages, mut errors) = (Vec::new(), Vec::new());
    for stage in Stage::ALL {
        let (mut files, mut includes, mut given_includes) = (
            Vec::<(SourceFile, bool)>::new(),
            Vec::<SourceFile>::new(),
            Vec::new(),
        );
        let count = pass.stages.get(&stage).map_or(1, Vec::len);
        for slot in (0..count).map(|part| Slot {
            pass: exercise.first_use(number),
            stage,
            part,
        }) {
            let answered = [submission, &starter].into_iter().find_map(|answer| {
                Some((answer.slots.get(&slot)?.clone(), answer.includes.clone()))
            });
            // Beside a student's files, a given one is like a host: its lines are none of theirs.
            let is_own = answered.is_some() || !pass.asks_for(stage);
            let (file, included) = match (answered, pass.given(slot)) {
                (Some(answered), _) => answered,
                (None, Some(path)) => exercise.given(path)?,
                (None, None) => continue,
            };
            let list = if is_own {
                &mut includes
            } else {
                &mut given_includes
            };
            let new: Vec<_> = included
                .into_iter()
                .filter(|file| !list.contains(file))
                .collect();
            list.extend(new);
            files.push((file, is_own));
        }
        let Some((file, is_own)) = files.pop() else {
            continue;
        };
        let host = pass
            .hosts
            .get(&stage)
            .map(|path| exercise.given(path))
            .transpose()?;
        given_includes.extend(host.iter().flat_map(|(_, includes)| includes.clone()));
        let context = Context {
            stage,
            before: &files,
            is_own,
            includes: &includes,
            host: host.as_ref().map(|(file, _)| file),
            host_includes: &given_includes,
            vulkan: pass.is_students() && !exercise.bindings.is_empty(),
            expression,
            shadertoy: shadertoy(exercise, number),
        };
        match CheckedStage::read(&file, &context) {
            Ok(checked) => stages.push(checked),
            Err(findings) => errors.extend(findings),
        }
    }
    if errors.is_empty() {
        errors = check_varyings(&stages);
        errors.extend(interface::wrong_primitives(&stages));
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

fn shadertoy(exercise: &Exercise, number: usize) -> Shadertoy {
    let ty = |at| {
        let uniform = exercise.uniform_of(Some(&exercise.passes[number]), &format!("iChannel{at}"));
        uniform
            .map(Uniform::types)
            .map(|types| types[0])
            .filter(|ty| ty.starts_with("sampler"))
            .unwrap_or("sampler2D")
    };
    let wired = exercise
        .wiring
        .as_ref()
        .and_then(|wiring| wiring.0.get(number));
    Shadertoy {
        channels: [0, 1, 2, 3].map(ty),
        is_cube: wired.is_some_and(|pass| pass.kind == PassKind::Cube),
        is_lone: exercise.is_playground(),
    }
}
