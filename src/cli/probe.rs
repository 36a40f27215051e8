//! `probe`: the value of an expression at a line, as numbers and as a picture, or else [every value](super::pixel) of a pixel.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use image::RgbImage;

use super::selection::{Changes, Shaders, parse_size};
use super::session::no_workspace;
use super::shot::DEFAULT_SIDE;
use super::{Session, Status, pixel, report};
use crate::course::Exercise;
use crate::explain::{PixelQuestion, Question, Reading};
use crate::grade::{FrameSpec, save_png};
use crate::shader::{Stage, Submission};
use crate::verdict::{WorkResult, count, printable};
use crate::worker::Worker;

const DEFAULT_ITERATIONS: usize = 64;
const DEFAULT_VERTICES: usize = 24;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    shaders: Shaders,
    /// The line whose statement the expression is read after
    #[arg(long, value_name = "FILE:LINE", value_parser = parse_place, requires_all = ["name", "expr"])]
    at: Option<(String, u32)>,
    /// A scalar or vector expression that is valid at that line [default: print every line's values]
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true, requires = "at")]
    expr: Option<String>,
    /// The pass to read it in, where several run the line: its number or a target's name [default: the last]
    #[arg(long, value_name = "P")]
    pass: Option<String>,
    /// The view to draw [default: the first]
    #[arg(long, value_name = "V")]
    view: Option<String>,
    /// The pixel to read, from the top left [default without --expr: the one that shows a fault best]
    #[arg(long, value_name = "X,Y", value_parser = parse_pixel)]
    pixel: Option<[u32; 2]>,
    /// The most iterations or vertices to list [default: 64 iterations, 24 vertices]
    #[arg(long, value_name = "N")]
    rows: Option<usize>,
    /// In pixels [default: 512x512, as `shot` has it]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<[u32; 2]>,
    /// Perturb the view as `check --seed` does
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Where the picture goes [default: shots/NAME/VIEW-probe.png, or with --json nowhere]
    #[arg(long, value_name = "PNG", requires = "expr")]
    out: Option<PathBuf>,
    /// Print {value, min, max, nan_pixels, reached_pixels, ...}
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    changes: Changes,
}

pub(super) fn run(session: &Session, mut arguments: Arguments) -> Result<Status> {
    let named = arguments.shaders.exercise(session)?;
    let exercise = named
        .map_or_else(|| session.exercise_here(), |named| Ok(Some(named)))?
        .context("name the exercise: shadergym probe NAME ...")?;
    let mut worker = session.worker();
    let (exercise, submission) =
        arguments
            .shaders
            .load(session, &mut worker, &exercise, &arguments.changes)?;
    if session.workspace.is_none() && arguments.shaders.are_unnamed() {
        let why = printable(&no_workspace());
        eprintln!("note: these are the course's shaders and not yours, as {why}");
    }
    let answered = match arguments.at.clone().zip(arguments.expr.clone()) {
        Some((at, expression)) => one_expression(
            session,
            &mut worker,
            &arguments,
            (&exercise, &submission),
            at,
            expression,
        ),
        None => every_value(session, &mut worker, &arguments, &exercise, &submission),
    };
    let Err(error) = answered else {
        return Ok(Status::Done);
    };
    report::failure(&exercise.name, &error.into_failure()?, &submission);
    Ok(Status::NotPassed)
}

impl Arguments {
    /// `view` and `side` hold where the command line is silent.
    fn spec(
        &self,
        session: &Session,
        exercise: &Exercise,
        view: usize,
        side: u32,
    ) -> Result<FrameSpec> {
        let view = self
            .view
            .as_ref()
            .map_or(Ok(view), |view| exercise.view_index(view))?;
        let setup = self
            .changes
            .apply(exercise, exercise.setup(view, session.seed(self.seed)))?;
        let size @ [width, height] = self.size.unwrap_or([side; 2]);
        if let Some([x, y]) = self.pixel {
            ensure!(
                x < width && y < height,
                "the pixel {x},{y} is outside the {width}x{height} frame"
            );
        }
        Ok(FrameSpec { setup, size })
    }

    fn pass(&self, exercise: &Exercise) -> Result<Option<usize>> {
        self.pass
            .as_ref()
            .map(|name| exercise.pass_index(name))
            .transpose()
    }
}

fn every_value(
    session: &Session,
    worker: &mut Worker,
    arguments: &Arguments,
    exercise: &Arc<Exercise>,
    work: &Submission,
) -> WorkResult<()> {
    let (mut spec, pass) = (
        arguments.spec(session, exercise, 0, DEFAULT_SIDE)?,
        arguments.pass(exercise)?,
    );
    let clues = pixel::clues(worker, exercise, work)?;
    let is_open = arguments.view.is_none() && arguments.size.is_none();
    let pixel @ [x, y] = match (arguments.pixel, &clues) {
        (Some(pixel), _) => pixel,
        (None, Some(clues)) if is_open => {
            spec = arguments.spec(session, exercise, clues.view, exercise.size)?;
            clues.pixel
        }
        (None, _) => spec.size.map(|side| side / 2),
    };
    let corrections = clues.map(|clues| clues.corrections).unwrap_or_default();
    let values = worker.debug(
        exercise,
        work,
        PixelQuestion {
            spec: spec.clone(),
            pixel: Some(pixel),
            corrections,
        },
    )?;
    if arguments.json {
        say!(
            "{}",
            pixel::json(
                &values,
                &spec,
                pixel,
                arguments.rows.unwrap_or(DEFAULT_ITERATIONS)
            )?
        );
    } else {
        let [width, height] = spec.size;
        say!(
            "--view {} --size {width}x{height} --pixel {x},{y}\n{}",
            spec.setup.view,
            pixel::listing(&values, work, pass)
        );
    }
    Ok(())
}

fn one_expression(
    session: &Session,
    worker: &mut Worker,
    arguments: &Arguments,
    (exercise, work): (&Exercise, &Submission),
    (file, line): (String, u32),
    expression: String,
) -> WorkResult<()> {
    let spec = arguments.spec(session, exercise, 0, DEFAULT_SIDE)?;
    let [width, height] = spec.size;
    let question = Question {
        file,
        line,
        pass: arguments.pass(exercise)?,
        expression,
        spec,
        pixel: arguments.pixel,
        rows: arguments.rows.unwrap_or(if arguments.pixel.is_some() {
            DEFAULT_ITERATIONS
        } else {
            DEFAULT_VERTICES
        }),
    };
    let mut reading = worker.probe(exercise, work, question.clone())?;

    let picture = RgbImage::from_raw(width, height, std::mem::take(&mut reading.picture));
    if picture.is_none() && arguments.out.is_some() {
        eprintln!(
            "warning: the {} stage has no pixels, so no picture is written",
            reading.stage.name()
        );
    }
    let name = format!("{}-probe.png", reading.view);
    let default = session
        .shots()
        .join(arguments.shaders.folder_name(exercise))
        .join(name);
    let written = picture.zip(
        arguments
            .out
            .clone()
            .or((!arguments.json).then_some(default)),
    );
    say!(
        "{}",
        if arguments.json {
            serde_json::to_string_pretty(&reading).map_err(anyhow::Error::from)?
        } else {
            describe(&reading, &question)
        }
    );
    if let Some((picture, path)) = written {
        save_png(&path, &picture, None)?;
        if !arguments.json {
            say!("  picture   {}", path.display());
            say!(
                "            full brightness is {}; blue: negative, magenta: NaN, green chequer: line not reached",
                number(reading.scale)
            );
        }
    }
    Ok(())
}

fn describe(reading: &Reading, question: &Question) -> String {
    let Reading {
        ty,
        view,
        reached_pixels,
        nan_pixels,
        negative_pixels,
        ..
    } = reading;
    let Question {
        file,
        line,
        expression,
        ..
    } = question;
    let mut lines = vec![printable(&format!(
        "{} at {file}:{line}, in the view `{view}`",
        format!("{ty} {expression}").trim()
    ))];
    let reached = match reading.stage {
        Stage::Fragment => count(*reached_pixels, "pixel"),
        _ => count(*reached_pixels, "invocation"),
    };
    lines.push(format!("  reached   {reached}, of which {nan_pixels} NaN or infinite and {negative_pixels} negative"));
    if !reading.min.is_empty() {
        lines.push(format!(
            "  min       {}\n  max       {}",
            vector(&reading.min),
            vector(&reading.max)
        ));
    }
    if let Some([x, y]) = question.pixel {
        let value = reading
            .value
            .as_deref()
            .map_or("the line is not reached".to_owned(), vector);
        lines.push(format!("  {:9} {value}", format!("{x},{y}")));
    }
    if reading.visits > 1 {
        lines.push(format!(
            "  that pixel reaches the line {} times:",
            reading.visits
        ));
        lines.extend(
            (1..)
                .zip(&reading.iterations)
                .map(|(time, value): (usize, _)| format!("  {time:>7}   {}", vector(value))),
        );
    }
    if !reading.vertices.is_empty() {
        lines.push(format!(
            "  {:>10}   value",
            if reading.stage == Stage::Vertex {
                "vertex"
            } else {
                "invocation"
            }
        ));
    }
    for row in &reading.vertices {
        let label = |time: usize| {
            if time == 0 {
                row.index.to_string()
            } else {
                String::new()
            }
        };
        lines.extend(
            row.values
                .iter()
                .enumerate()
                .map(|(time, value)| format!("  {:>10}   {}", label(time), vector(value))),
        );
    }
    let unlisted = match reading.stage {
        Stage::Fragment => reading.visits - reading.iterations.len(),
        _ => reached_pixels - reading.vertices.len(),
    };
    if unlisted > 0 {
        lines.push(format!("  ... and {unlisted} more; --rows N lists more"));
    }
    lines.join("\n")
}

fn vector(value: &[f32]) -> String {
    let numbers: Vec<_> = value.iter().copied().map(number).collect();
    if numbers.len() == 1 {
        numbers.concat()
    } else {
        format!("({})", numbers.join(", "))
    }
}

/// Six digits.
fn number(value: f32) -> String {
    let rounded: f32 = format!("{value:.5e}").parse().unwrap_or(value);
    if rounded == 0.0 || (1e-4..1e9).contains(&rounded.abs()) {
        rounded.to_string()
    } else {
        format!("{rounded:e}")
    }
}

fn parse_place(text: &str) -> Result<(String, u32)> {
    let place = text
        .rsplit_once(':')
        .and_then(|(file, line)| Some((file.to_owned(), line.parse().ok()?)));
    place
        .filter(|(file, line)| !file.is_empty() && *line > 0)
        .context("expected FILE:LINE, such as light.frag:23")
}

fn parse_pixel(text: &str) -> Result<[u32; 2]> {
    let pixel = text
        .split_once(',')
        .and_then(|(x, y)| Some([x.trim().parse().ok()?, y.trim().parse().ok()?]));
    pixel.context("expected X,Y, such as 256,128")
}
