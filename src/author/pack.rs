//! Writes a course with reference frames in place of solutions, rewrites and variants' edits.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use toml::{Table, Value};

use super::pack_folder::PackFolder;
use crate::course::{Course, Exercise, PACK_FORMAT};
use crate::files;
use crate::grade::{FrameSpec, pack_path};
use crate::worker::{Job, Worker};

/// Nothing in `out` changes until the whole pack is drawn. Returns the other files there.
pub fn pack(
    worker: &mut Worker,
    course: &Course,
    exercises: &[Arc<Exercise>],
    seed: u64,
    out: &Path,
    progress: &dyn Fn(&str),
) -> Result<Vec<String>> {
    ensure!(!course.is_pack(), "this course is already a pack");
    let folder = PackFolder::open(out, course)?;
    let draft = tempfile::tempdir_in(&folder.root)
        .with_context(|| format!("cannot write {}", out.display()))?;

    let first = exercises.first().context("the course has no exercise")?;
    let mut manifest: Table = first.files.text("course.toml")?.parse()?;
    manifest.insert("format".to_owned(), Value::Integer(PACK_FORMAT.into()));
    manifest.insert("pack_seed".to_owned(), Value::Integer(seed as i64));
    if let Some(Value::Array(chapters)) = manifest.get_mut("chapter") {
        chapters.retain_mut(|chapter| {
            let Some(Value::Array(names)) = chapter.get_mut("exercises") else {
                return false;
            };
            names.retain(|name| {
                exercises
                    .iter()
                    .any(|exercise| Some(&*exercise.name) == name.as_str())
            });
            !names.is_empty()
        });
    }
    for exercise in exercises {
        progress(&exercise.name);
        pack_exercise(worker, exercise, seed, draft.path())?;
    }
    files::write(
        &draft.path().join("course.toml"),
        manifest.to_string().as_bytes(),
    )?;

    folder.replace_with(draft)
}

/// The credit that gives a mistake the mark that its steps give it.
fn credit_by_steps(
    worker: &mut Worker,
    exercise: &Arc<Exercise>,
    variant: usize,
    seed: u64,
) -> Result<f64> {
    let verdict = worker
        .mark(&Job::new(exercise, exercise.variant(&[variant])?, seed))?
        .verdict;
    let at_stake: f64 = verdict
        .parts
        .iter()
        .filter(|part| !part.passed || exercise.credit_is_of_all_points())
        .map(|part| part.max_points)
        .sum();
    let credit = 1.0 - (verdict.max_points - verdict.points) / at_stake.max(f64::MIN_POSITIVE);
    Ok((credit.clamp(0.0, 0.99) * 1e4).round() / 1e4)
}

fn pack_exercise(
    worker: &mut Worker,
    exercise: &Arc<Exercise>,
    seed: u64,
    root: &Path,
) -> Result<()> {
    let folder = root.join(&exercise.name);
    let mut manifest: Table = exercise.files.own().text("exercise.toml")?.parse()?;
    let variants = manifest
        .get_mut("variant")
        .and_then(Value::as_array_mut)
        .into_iter()
        .flatten();
    for (index, variant) in variants.filter_map(Value::as_table_mut).enumerate() {
        variant.remove("edits");
        if !variant.contains_key("credit") {
            variant.insert(
                "credit".to_owned(),
                Value::Float(credit_by_steps(worker, exercise, index, seed)?),
            );
        }
    }
    let constants = manifest
        .get_mut("free")
        .and_then(Value::as_array_mut)
        .into_iter()
        .flatten();
    for (written, free) in constants
        .filter_map(Value::as_table_mut)
        .zip(&exercise.free)
    {
        written.remove("constant");
        written.insert("value".to_owned(), free.value.clone().into());
    }
    // These name the solution's variables, and need the solution.
    manifest.remove("step");
    manifest.remove("count");
    files::write(
        &folder.join("exercise.toml"),
        manifest.to_string().as_bytes(),
    )?;

    for file in exercise.starter()?.files() {
        files::write(&folder.join("starter").join(&file.name), &file.bytes)?;
    }
    for path in exercise
        .lesson_files()
        .into_iter()
        .chain(exercise.given_files()?)
    {
        ensure!(
            files::stays_inside(&path),
            "{} names {path}, which lies outside the course; copy it in",
            exercise.name
        );
        ensure!(
            !crate::course::is_among_answers(&path),
            "{} gives students {path}; move it out of solution/ and rewrites/",
            exercise.name
        );
        // Every release has the same assets. Its shaders may change, and so are copied.
        if path.starts_with("assets/") && exercise.files.on_disk(&path).is_none() {
            continue;
        }
        let place = if exercise.files.own().has(&path) {
            &folder
        } else {
            root
        };
        files::write(&place.join(&path), &exercise.files.read(&path)?)?;
    }

    for spec in FrameSpec::all(exercise, seed) {
        let path = folder.join(pack_path(&spec.setup.view));
        files::write(&path, &worker.pack_view(exercise, spec)?)?;
    }
    Ok(())
}
