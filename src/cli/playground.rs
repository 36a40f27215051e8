//! `check` of a project, which has no solution: it compiles, its loops end, and what it leaves undefined.

use std::sync::Arc;

use anyhow::Result;
use serde_json::json;

use super::selection::{Changes, Shaders};
use super::{Session, Status, report};
use crate::course::Exercise;
use crate::verdict::{Outcome, count};
use crate::worker::Worker;

pub(super) fn check(
    session: &Session,
    worker: &mut Worker,
    shaders: &Shaders,
    playground: &Arc<Exercise>,
    as_json: bool,
) -> Result<Status> {
    let (exercise, work) = shaders.load(session, worker, playground, &Changes::default())?;
    let (outcome, findings) = match worker.check_project(&exercise, &work) {
        Ok(warnings) => (Outcome::Pass, warnings),
        Err(error) => error
            .into_failure()
            .map(|failure| (failure.outcome, failure.findings))?,
    };
    if as_json {
        say!(
            "{:#}",
            json!({"exercise": exercise.name, "verdict": outcome, "findings": findings})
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
