//! `doctor`: names the driver, and proves that it can draw.

use anyhow::{Context, Result};

use super::{Session, Status};
use crate::course::PLAYGROUND;
use crate::gl::names_4_1;
use crate::grade::FrameSpec;
use crate::verdict::{count, printable};

pub(super) fn run(session: &Session) -> Result<Status> {
    say!("shadergym  {}", env!("CARGO_PKG_VERSION"));
    let course = &session.course;
    let place = course
        .folder
        .as_ref()
        .map_or("built in".to_owned(), |f| f.display().to_string());
    let exercises = count(course.exercises()?.len(), "exercise");
    say!(
        "course     {} ({exercises}, {place})",
        printable(&course.manifest.title)
    );
    let workspace = session
        .workspace
        .as_ref()
        .map(|w| w.root.display().to_string());
    say!(
        "workspace  {}",
        workspace
            .as_deref()
            .unwrap_or("none; `shadergym init DIR` makes one")
    );

    let mut worker = session.worker();
    let renderer = worker.renderer()?;
    say!("driver     {}", printable(&renderer));
    let playground = course.exercise(PLAYGROUND)?;
    let drawn = worker.draw(
        &playground,
        &playground.starter()?,
        FrameSpec::all(&playground, 0),
    );
    drawn.context("the driver cannot draw a test picture")?;
    say!("drawing    works");
    if !names_4_1(&renderer) {
        let mut lacking = Vec::new();
        for exercise in course.exercises()? {
            let answer = exercise.solution().or_else(|_| exercise.starter())?;
            let spec = FrameSpec {
                setup: exercise.setup(0, 0),
                size: [16; 2],
            };
            if worker.trial(&exercise, &answer, spec).is_err() {
                lacking.push(exercise.name.clone());
            }
        }
        match &lacking[..] {
            [] => {
                say!("exercises  all run, though shaders that use features of GLSL 4.00 will not")
            }
            _ => say!(
                "exercises  these need OpenGL 4.1, and cannot run: {}",
                lacking.join(", ")
            ),
        }
    }
    Ok(Status::Done)
}
