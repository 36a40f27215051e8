//! `check`: grades shaders or screenshots, and says what is wrong.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::selection::{Shaders, parse_seconds};
use super::session::no_workspace;
use super::{Session, Status, report};
use crate::course::{Exercise, PLAYGROUND};
use crate::grade::{Detail, Marked, save_png, unmarked};
use crate::shader::Submission;
use crate::verdict::limits::MESH_BYTES;
use crate::verdict::{Failure, Finding, Kind, Outcome, Verdict};
use crate::worker::{Job, Options, Sanitize, Worker};
use crate::workspace::{is_project, read_limited};

#[derive(clap::Args, Default)]
pub(super) struct Arguments {
    #[command(flatten)]
    shaders: Shaders,
    /// Grade screenshots in place of shaders
    #[arg(long, value_name = "PNG", num_args = 1.., requires = "name", conflicts_with_all = ["files", "solution", "starter", "variant"])]
    image: Vec<PathBuf>,
    /// The view that a screenshot from another program shows
    #[arg(long, value_name = "V", requires = "image")]
    view: Option<String>,
    /// Print the verdict as JSON: one object, or without NAME an array
    #[arg(long)]
    json: bool,
    /// Perturb cameras, lights and time [default: 0, the views as written]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Where a failed view's picture goes, as DIR/NAME/VIEW-compare.png [default: shots]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace the deadline of 20 s or ten times the reference's time
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    timeout: Option<Duration>,
}

/// A verdict as `--json` prints it.
#[derive(Serialize)]
struct Checked {
    #[serde(flatten)]
    verdict: Verdict,
    pictures: Vec<String>,
}

pub(super) fn run(session: &Session, mut arguments: Arguments) -> Result<Status> {
    let mut named = arguments.shaders.exercise(session)?;
    let mut worker = Worker::new(Options {
        timeout: arguments.timeout,
        ..session.worker_options()
    });
    let shaders = &arguments.shaders;
    if let Some(playground) = named
        .as_ref()
        .filter(|exercise| shaders.are_a_project(exercise))
        && (shaders.name.as_deref() == Some(PLAYGROUND) || is_project(&shaders.files[0]))
    {
        return super::playground::check(session, &mut worker, shaders, playground, arguments.json);
    }
    // A path in the name's place is graded as the exercise whose workspace folder it is in.
    if named.take_if(|exercise| exercise.is_playground()).is_some() {
        let files = &mut arguments.shaders.files;
        named = files
            .first()
            .map(|path| session.exercise_at(path))
            .transpose()?
            .flatten();
        ensure!(
            named.is_some(),
            "name the exercise first: shadergym check NAME FILE... For a shader that answers none, NAME is `{PLAYGROUND}`"
        );
        if files[0].is_dir() {
            files.remove(0);
        }
    }
    let exercises = match named
        .clone()
        .map_or_else(|| session.exercise_here(), |named| Ok(Some(named)))?
    {
        Some(exercise) => {
            arguments.shaders.name = Some(exercise.name.clone());
            vec![exercise]
        }
        None => session.course.exercises()?,
    };

    let mut all = Vec::new();
    for exercise in &exercises {
        all.push(check(session, &mut worker, &arguments, exercise)?);
    }
    let passed = all
        .iter()
        .filter(|checked| checked.verdict.passed())
        .count();
    match (arguments.json, named) {
        (true, Some(_)) => say!("{}", serde_json::to_string_pretty(&all[0])?),
        (true, None) => say!("{}", serde_json::to_string_pretty(&all)?),
        (false, _) if all.len() > 1 => say!("{passed} of {} exercises pass.", all.len()),
        (false, _) => {}
    }
    Ok(Status::passed_if(passed == all.len()))
}

/// Checks the workspace's work on one exercise, and prints the verdict.
pub(super) fn check_work(
    session: &Session,
    worker: &mut Worker,
    exercise: &Arc<Exercise>,
) -> Result<Verdict> {
    let shaders = Shaders {
        name: Some(exercise.name.clone()),
        ..Shaders::default()
    };
    Ok(check(
        session,
        worker,
        &Arguments {
            shaders,
            ..Arguments::default()
        },
        exercise,
    )?
    .verdict)
}

fn check(
    session: &Session,
    worker: &mut Worker,
    arguments: &Arguments,
    exercise: &Arc<Exercise>,
) -> Result<Checked> {
    let (marked, submission) = mark(session, worker, arguments, exercise)?;
    let Marked {
        verdict, pictures, ..
    } = marked;
    let own = session
        .workspace
        .as_ref()
        .filter(|_| arguments.shaders.are_the_workspaces(session) && arguments.image.is_empty());
    if let Some(Err(error)) = own.map(|workspace| workspace.record(&verdict)) {
        eprintln!("warning: {error:#}");
    }

    let out = arguments.out.clone().unwrap_or_else(|| session.shots());
    let folder = out.join(&exercise.name);
    let mut written = Vec::new();
    for picture in &pictures {
        let Some(sheet) = picture.side_by_side()? else {
            continue;
        };
        let path = folder.join(format!("{}-compare.png", picture.view));
        match save_png(&path, &sheet, None) {
            Ok(()) => written.push(path.display().to_string()),
            Err(error) if arguments.out.is_some() => return Err(error),
            // Nobody asked for this folder, and the verdict stands without it.
            Err(error) => {
                eprintln!("warning: {error:#}");
                break;
            }
        }
    }
    if !arguments.json {
        let brief = arguments.shaders.name.is_none();
        let text = report::verdict(&verdict, &submission);
        say!(
            "{}",
            if brief {
                text.lines().last().unwrap_or_default()
            } else {
                &text
            }
        );
        if !brief && !written.is_empty() {
            say!(
                "Yours, the reference and the difference (orange: too bright, blue: too dark):\n  {}",
                written.join("\n  ")
            );
        }
    }
    Ok(Checked {
        verdict,
        pictures: written,
    })
}

fn mark(
    session: &Session,
    worker: &mut Worker,
    arguments: &Arguments,
    exercise: &Arc<Exercise>,
) -> Result<(Marked, Submission)> {
    let seed = session.seed(arguments.seed);
    if !arguments.image.is_empty() {
        let images = arguments
            .image
            .iter()
            .map(|path| read_limited(path, MESH_BYTES as usize));
        let marked = worker.mark_images(
            exercise,
            images.collect::<Result<_>>()?,
            arguments.view.clone(),
            seed,
            false,
        )?;
        return Ok((marked, Submission::default()));
    }
    let own = session
        .workspace
        .as_ref()
        .filter(|_| arguments.shaders.are_the_workspaces(session));
    if let Some(path) = own
        .iter()
        .flat_map(|w| w.paths(exercise))
        .find(|path| !path.exists())
    {
        let finding = Finding::new(Kind::Intake, format!("{} does not exist", path.display()))
            .with_help("`shadergym init` on the workspace brings missing starters back");
        let verdict = unmarked(
            exercise,
            Failure::new(Outcome::Missing, finding),
            &worker.renderer()?,
            seed,
        );
        return Ok((verdict.into(), Submission::default()));
    }
    let submission = arguments
        .shaders
        .work(session, exercise)?
        .with_context(|| {
            let named = "no shader files, --solution or --starter were given";
            format!("there is nothing to check: {named}, and {}", no_workspace())
        })?;
    let job = Job {
        detail: Detail::Pictures,
        sanitize: Sanitize::Always,
        suspects: true,
        ..Job::new(exercise, submission, seed)
    };
    let mut marked = worker.mark(&job)?;
    if !marked.verdict.passed() {
        let findings = &mut marked.verdict.findings;
        findings.extend(exercise.replaced_stages(&job.submission));
        findings.extend(exercise.missing_stages(&job.submission));
    }
    Ok((marked, job.submission))
}
