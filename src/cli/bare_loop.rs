//! `bare-loop`: the least that any grader must do, which the class benchmark measures `grade` against.
//!
//! One process hands each fragment shader straight to the driver, draws the views and reads them
//! back. Nothing is checked, guarded, compared or written, so it is for trusted shaders only.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::{Session, Status};
use crate::gl::Headless;
use crate::render::{Pipeline, Prepared, Renderer};
use crate::shader::{Glsl, Stage};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// An exercise of one pass, with a given vertex stage
    name: String,
    /// Holds a folder for each student, with the starter's file name in it
    class: PathBuf,
}

pub(super) fn run(session: &Session, Arguments { name, class }: Arguments) -> Result<Status> {
    let exercise = session.course.exercise(&name)?;
    let pass = exercise.student_pass();
    let files = pass
        .file(Stage::Vertex)
        .zip(pass.student_file(Stage::Fragment));
    let (vertex, fragment) = files.context("the exercise must ask for a fragment shader")?;
    let vertex = exercise.files.text(vertex)?;
    let context = Headless::new()?;
    let mut renderer = Renderer::new(&context.gl)?;
    let (setups, size) = (exercise.setups(0), [exercise.size; 2]);
    for student in std::fs::read_dir(&class).with_context(|| class.display().to_string())? {
        let fragment = std::fs::read_to_string(student?.path().join(fragment))?;
        let stages = [(Stage::Vertex, vertex.clone()), (Stage::Fragment, fragment)];
        let prepared = Prepared {
            passes: vec![Glsl::from(stages)],
            ..Prepared::default()
        };
        let pipeline = Pipeline::new(&context.gl, &prepared)?;
        for setup in &setups {
            std::hint::black_box(renderer.picture(&exercise, &pipeline, setup, size)??);
        }
    }
    Ok(Status::Done)
}
