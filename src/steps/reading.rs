//! Turns the files or the stages of one pass into an answer that can be run.

use std::rc::Rc;

use anyhow::{Result, anyhow};

use super::trace::Answer;
use super::{constants, free};
use crate::course::Exercise;
use crate::evaluate::{Pass, Scene};
use crate::render::read_stages;
use crate::shader::{CheckedStage, Stage, Submission};

/// One of the course's own, whose free constants are variables.
pub(super) fn own_answer(
    exercise: &Exercise,
    scene: &Rc<Scene>,
    files: &Submission,
) -> Result<Answer> {
    if exercise.free.is_empty() || !exercise.passes[scene.pass].draws_picture() {
        return answer(
            exercise,
            scene,
            read_stages(exercise, scene.pass, files, "")?,
        );
    }
    let mut own = answer(
        exercise,
        scene,
        constants::read_with_named_constants(exercise, scene.pass, files)?,
    )?;
    own.free = free::sites(exercise, &own);
    if exercise.estimate.is_some() {
        own.is_sized = own
            .flow
            .ahead(own.free.iter().flatten().map(|site| own.number(*site)));
    }
    Ok(own)
}

/// A given fragment stage is left out after a stage of the student's that makes triangles: those are compared.
pub(super) fn answer(
    exercise: &Exercise,
    scene: &Rc<Scene>,
    mut stages: Vec<CheckedStage>,
) -> Result<Answer> {
    let is_students = |stage: Stage| exercise.passes[scene.pass].asks_for(stage);
    if (is_students(Stage::Geometry) || is_students(Stage::Evaluation))
        && !is_students(Stage::Fragment)
    {
        stages.pop();
    }
    let pass = Pass::new(exercise, &stages).map_err(|what| anyhow!("it uses {what}"))?;
    Answer::new(
        pass,
        scene,
        stages
            .iter()
            .map(|stage| is_students(stage.stage))
            .collect(),
        scene.pass < exercise.fed_back_passes(),
    )
}
