//! `shot`: screenshots of views, and a contact sheet of a whole course.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use image::imageops::{overlay, thumbnail};
use image::{Rgb, RgbImage};

use super::selection::{Changes, Shaders, parse_size};
use super::session::SHOTS_FOLDER;
use super::{Session, Status, report};
use crate::course::Exercise;
use crate::explain::Effort;
use crate::grade::{Frame, FrameSpec, Stamp, save_png};
use crate::verdict::{Outcome, count};
use crate::worker::Worker;

pub(super) const DEFAULT_SIDE: u32 = 512;
const TILE_SIDE: u32 = 256;
const TILE_GAP: u32 = 6;
const TILE_COLUMNS: usize = 6;

#[derive(clap::Args, Default)]
pub(super) struct Arguments {
    #[command(flatten)]
    shaders: Shaders,
    /// Every exercise, and DIR/contact-sheet.png
    #[arg(long, conflicts_with_all = ["name", "variant"], required_unless_present = "name")]
    all: bool,
    /// The folder to write to
    #[arg(long, value_name = "DIR", default_value = SHOTS_FOLDER)]
    out: PathBuf,
    /// Only this view
    #[arg(long, value_name = "V")]
    view: Option<String>,
    /// In pixels [default: 512x512, or in a pack the graded size]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<[u32; 2]>,
    /// Perturb the views as `check --seed` does
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    changes: Changes,
}

/// What the program does when it is given no command and has no display.
pub(super) fn all(session: &Session) -> Result<Status> {
    eprintln!("There is no display, so this runs `shadergym shot --all` in place of the window.");
    run(
        session,
        Arguments {
            all: true,
            out: SHOTS_FOLDER.into(),
            ..Arguments::default()
        },
    )
}

pub(super) fn run(session: &Session, mut arguments: Arguments) -> Result<Status> {
    let mut exercises = match arguments.shaders.exercise(session)? {
        Some(exercise) => vec![exercise],
        None => session.course.exercises()?,
    };
    if arguments.all {
        // A view or a model suits only some exercises. If it suits none, the first says why.
        let suits = |exercise: &Exercise| specs(session, &arguments, exercise).is_ok();
        if exercises.iter().any(|exercise| suits(exercise)) {
            exercises.retain(|exercise| suits(exercise));
        }
    }
    let mut worker = session.worker();
    let mut tiles = Vec::new();
    for exercise in &exercises {
        tiles.extend(shoot(session, &mut worker, &arguments, exercise)?);
    }
    if arguments.all && !tiles.is_empty() {
        let path = arguments.out.join("contact-sheet.png");
        save_png(&path, &contact_sheet(&tiles), None)?;
        say!("{}", path.display());
    }
    Ok(Status::passed_if(tiles.len() == exercises.len()))
}

/// Gives a small copy of the first view, unless the shaders draw nothing.
fn shoot(
    session: &Session,
    worker: &mut Worker,
    arguments: &Arguments,
    exercise: &Arc<Exercise>,
) -> Result<Option<RgbImage>> {
    let (exercise, submission) =
        &arguments
            .shaders
            .load(session, worker, exercise, &arguments.changes)?;
    let specs = specs(session, arguments, exercise)?;
    if exercise.is_playground() && exercise.has_feedback() && arguments.changes.time.is_none() {
        let (frame, time) = (exercise.frame_number(&specs[0].setup), specs[0].setup.time);
        eprintln!(
            "note: each frame reads the one before, so this is frame {frame}, at {time} s; --time S chooses another"
        );
    }
    let drawn = match worker.draw(exercise, submission, specs.clone()) {
        Ok(drawn) => drawn,
        Err(error) => {
            report::failure(&exercise.name, &error.into_failure()?, submission);
            return Ok(None);
        }
    };
    report::warn(&drawn.warnings, submission, Outcome::Pass);
    let folder = arguments.shaders.folder_name(exercise);
    for (spec, frame) in specs.iter().zip(&drawn.frames) {
        let path = arguments
            .out
            .join(&folder)
            .join(format!("{}.png", spec.setup.view));
        save_png(
            &path,
            &frame.to_image(),
            Some(&Stamp::new(exercise, &spec.setup)),
        )?;
        say!("{}", path.display());
        if frame.nan_pixels() > 0 {
            eprintln!(
                "warning: the colour is NaN or infinite on {} of it",
                count(frame.nan_pixels(), "pixel")
            );
        }
    }
    if exercise.is_playground() && drawn.frames.iter().any(|frame| frame.nan_pixels() > 0) {
        report::warn(
            &worker.undefined(exercise, submission, specs, Effort::Thorough, Vec::new()),
            submission,
            Outcome::Pass,
        );
    }
    // A screen pass covers its frame, whatever alpha it writes.
    let is_blank = |frame: &Frame| frame.drawn_pixels() == 0 && frame.is_flat() && frame.len() > 1;
    if drawn.frames.iter().all(is_blank) {
        eprintln!(
            "{}: nothing is drawn, so the pictures show only the background",
            exercise.name
        );
        return Ok(None);
    }
    let first = drawn.frames.first().context("no view was drawn")?;
    let [width, height] = first
        .size
        .map(|side| (side * TILE_SIDE / first.size[0].max(first.size[1])).max(1));
    Ok(Some(thumbnail(&first.to_image(), width, height)))
}

fn specs(session: &Session, arguments: &Arguments, exercise: &Exercise) -> Result<Vec<FrameSpec>> {
    let seed = session.seed(arguments.seed);
    let setups = match &arguments.view {
        Some(view) => vec![exercise.setup(exercise.view_index(view)?, seed)],
        None => exercise.setups(seed),
    };
    let side = if exercise.pack_seed.is_some() {
        exercise.size
    } else {
        DEFAULT_SIDE
    };
    let size = arguments.size.unwrap_or([side; 2]);
    setups
        .into_iter()
        .map(|setup| {
            Ok(FrameSpec {
                setup: arguments.changes.apply(exercise, setup)?,
                size,
            })
        })
        .collect()
}

/// The tiles in the course's order, row by row.
fn contact_sheet(tiles: &[RgbImage]) -> RgbImage {
    let (across, down) = (tiles[0].width() + TILE_GAP, tiles[0].height() + TILE_GAP);
    let (columns, rows) = (
        tiles.len().min(TILE_COLUMNS) as u32,
        tiles.len().div_ceil(TILE_COLUMNS) as u32,
    );
    let mut sheet = RgbImage::from_pixel(
        columns * across + TILE_GAP,
        rows * down + TILE_GAP,
        Rgb([18, 20, 26]),
    );
    for (index, tile) in (0..).zip(tiles) {
        let (x, y) = (
            TILE_GAP + index % columns * across,
            TILE_GAP + index / columns * down,
        );
        overlay(&mut sheet, tile, x.into(), y.into());
    }
    sheet
}
