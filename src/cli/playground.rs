//! `check` of a project, which has no solution: it compiles, its loops end, and what it leaves undefined.

use std::sync::Arc;

use anyhow::Result;
use serde_json::json;

use super::selection::{Changes, Shaders};
use super::{Session, Status, report};
use crate::course::Exercise;
use crate::explain::Effort;
use crate::grade::FrameSpec;
use crate::verdict::{Outcome, count};
use crate::worker::Worker;

/// Shadertoy's shape.
const SIZE: [u32; 2] = [256, 144];

pub(super) fn check(
    session: &Session,
    worker: &mut Worker,
    shaders: &Shaders,
    playground: &Arc<Exercise>,
    as_json: bool,
) -> Result<Status> {
    let (exercise, work) = shaders.load(session, worker, playground, &Changes::default())?;
    let specs = vec![FrameSpec {
        setup: exercise.setup(0, 0),
        size: SIZE,
    }];
    let (outcome, findings) = match worker.draw(&exercise, &work, specs.clone()) {
        Ok(drawn) => (
            Outcome::Pass,
            [
                drawn.warnings,
                worker.undefined(&exercise, &work, specs, Effort::Thorough, Vec::new()),
            ]
            .concat(),
        ),
        Err(error) => error
            .into_failure()
            .map(|failure| (failure.outcome, failure.findings))?,
    };
    if as_json {
        say!(
            "{:#}",
            json!({"exercise": exercise.name, "outcome": outcome, "findings": findings})
        );
    } else {
        report::warn(&findings, &work, outcome);
        match outcome {
            Outcome::Pass => say!(
                "It draws, with {}. Nothing in the playground is graded.",
                count(findings.len(), "warning")
            ),
            _ => say!("{}: {}", exercise.name, outcome.name()),
        }
    }
    Ok(Status::passed_if(outcome == Outcome::Pass))
}
