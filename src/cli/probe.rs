//! `probe`: the value of an expression at a line, as numbers and as a picture.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use image::RgbImage;

use super::selection::{Changes, Shaders, parse_size};
use super::session::no_workspace;
use super::shot::DEFAULT_SIDE;
use super::{Session, Status, report};
use crate::explain::{Question, Reading};
use crate::grade::{FrameSpec, save_png};
use crate::shader::Stage;
use crate::verdict::{count, printable};

const DEFAULT_ITERATIONS: usize = 64;
const DEFAULT_VERTICES: usize = 24;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    shaders: Shaders,
    /// The line whose statement the expression is read after
    #[arg(long, value_name = "FILE:LINE", value_parser = parse_place, requires = "name")]
    at: (String, u32),
    /// A scalar or vector expression that is valid at that line
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    expr: String,
    /// The pass to read it in, where several run the line: its number or a target's name [default: the last]
    #[arg(long, value_name = "P")]
    pass: Option<String>,
    /// The view to draw [default: the first]
    #[arg(long, value_name = "V")]
    view: Option<String>,
    /// Also print the value at this pixel, from the top left, and each iteration's inside a loop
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
    #[arg(long, value_name = "PNG")]
    out: Option<PathBuf>,
    /// Print {value, min, max, nan_pixels, reached_pixels, ...}
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    changes: Changes,
}

pub(super) fn run(session: &Session, mut arguments: Arguments) -> Result<Status> {
    let exercise = arguments
        .shaders
        .exercise(session)?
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
    let view = arguments
        .view
        .as_ref()
        .map_or(Ok(0), |view| exercise.view_index(view))?;
    let setup = arguments.changes.apply(
        &exercise,
        exercise.setup(view, session.seed(arguments.seed)),
    )?;
    let size @ [width, height] = arguments.size.unwrap_or([DEFAULT_SIDE; 2]);
    if let Some([x, y]) = arguments.pixel {
        ensure!(
            x < width && y < height,
            "the pixel {x},{y} is outside the {width}x{height} frame"
        );
    }
    let question = Question {
        file: arguments.at.0.clone(),
        line: arguments.at.1,
        pass: arguments
            .pass
            .as_ref()
            .map(|name| exercise.pass_index(name))
            .transpose()?,
        expression: arguments.expr.clone(),
        spec: FrameSpec { setup, size },
        pixel: arguments.pixel,
        rows: arguments.rows.unwrap_or(if arguments.pixel.is_some() {
            DEFAULT_ITERATIONS
        } else {
            DEFAULT_VERTICES
        }),
    };
    let mut reading = match worker.probe(&exercise, &submission, question) {
        Ok(reading) => reading,
        Err(error) => {
            let failure = error.into_failure()?;
            report::warn(&failure.findings, &submission, failure.outcome);
            eprintln!("{}: {}", exercise.name, failure.outcome.name());
            return Ok(Status::NotPassed);
        }
    };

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
        .join(arguments.shaders.folder_name(&exercise))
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
            serde_json::to_string_pretty(&reading)?
        } else {
            describe(&reading, &arguments)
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
    Ok(Status::Done)
}

fn describe(reading: &Reading, arguments: &Arguments) -> String {
    let Reading {
        ty,
        view,
        reached_pixels,
        nan_pixels,
        negative_pixels,
        ..
    } = reading;
    let (file, line) = &arguments.at;
    let mut lines = vec![printable(&format!(
        "{} at {file}:{line}, in the view `{view}`",
        format!("{ty} {}", arguments.expr).trim()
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
    if let Some([x, y]) = arguments.pixel {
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
