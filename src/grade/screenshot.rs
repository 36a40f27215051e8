//! Marks screenshots in place of shaders.

use anyhow::{Context, Result, bail, ensure};

use super::{Detail, Frame, FrameSpec, Grader, Marked, Stamp, unmarked};
use crate::course::Exercise;
use crate::scene::Image;
use crate::shader::SourceFile;
use crate::verdict::{Failure, Finding, Kind, Outcome, round_points};

/// A smaller picture hides most mistakes.
const LEAST_SIDE: u32 = 64;

impl Grader {
    /// Marks screenshots. One without our stamp shows `view`, or the view in its name, at `seed`.
    /// With `assessed`, a view that has no screenshot fails, and so does one taken off its view.
    pub fn mark_images(
        &mut self,
        exercise: &Exercise,
        images: &[SourceFile],
        view: Option<&str>,
        seed: u64,
        assessed: bool,
    ) -> Result<Marked> {
        let (mut frames, mut notes) = (Vec::<(FrameSpec, Frame)>::new(), Vec::new());
        for image in images {
            let mut note =
                |text: &str| notes.push(Finding::new(Kind::Intake, text).in_file(&image.name));
            let read = read(exercise, image, view, seed).and_then(|(spec, frame)| {
                let name = &spec.setup.view;
                let first = frames.iter().all(|(other, _)| other.setup.view != *name);
                ensure!(first, "two pictures show the view `{name}`");
                Ok((spec, frame))
            });
            let (spec, frame) = match read {
                Ok(read) => read,
                // One student's stray picture is a remark on their work, and stops nothing.
                Err(error) if assessed => {
                    note(&format!("this picture was not graded: {error:#}"));
                    continue;
                }
                Err(error) => return Err(error.context(format!("cannot grade {}", image.name))),
            };
            let name = &spec.setup.view;
            if spec.setup != exercise.setup(exercise.view_index(name)?, spec.setup.seed) {
                note("this was taken with another camera, time or uniforms than its graded view");
                if assessed {
                    continue;
                }
            }
            if !image.bytes.starts_with(b"\x89PNG") {
                note("JPEG changes the colours, so even a right picture may fail; save it as PNG");
            }
            frames.push((spec, frame));
        }
        frames.sort_by_key(|(spec, _)| exercise.view_index(&spec.setup.view).ok());
        let mut marked = self.mark_frames(exercise, frames, Detail::Pictures, None)?;
        // That rests on which pixels are drawn, and a screenshot does not say.
        marked.appearance = None;
        let verdict = &mut marked.verdict;
        if assessed && verdict.parts.len() < exercise.views.len() {
            let failure = Failure {
                outcome: Outcome::Fail,
                findings: Vec::new(),
            };
            let mut parts = unmarked(exercise, failure, "", seed).parts;
            for part in &mut parts {
                match verdict.parts.iter().find(|graded| graded.name == part.name) {
                    Some(graded) => *part = graded.clone(),
                    None => notes.push(Finding::new(
                        Kind::Intake,
                        format!("no picture shows the view `{}`", part.name),
                    )),
                }
            }
            verdict.max_points = round_points(parts.iter().map(|part| part.max_points).sum());
            verdict.outcome = match verdict.parts.len() {
                0 => Outcome::Missing,
                _ => Outcome::Fail,
            };
            verdict.parts = parts;
        }
        verdict.findings.extend(notes);
        verdict.unverified = true;
        Ok(marked)
    }
}

fn read(
    exercise: &Exercise,
    image: &SourceFile,
    view: Option<&str>,
    seed: u64,
) -> Result<(FrameSpec, Frame)> {
    let frame = Frame::from_image(&Image::decode(&image.bytes)?);
    ensure!(
        frame.size.iter().all(|side| *side >= LEAST_SIDE),
        "it is under {LEAST_SIDE} pixels on a side"
    );
    let setup = match (view, Stamp::read(&image.bytes)) {
        (_, Some(stamp)) if stamp.is_from_a_later_release() => bail!("a later shadergym took it"),
        (_, Some(stamp)) if stamp.exercise != exercise.name => {
            bail!("it shows {}, not {}", stamp.exercise, exercise.name)
        }
        (view, Some(Stamp { setup, .. })) if view.is_none_or(|view| view == setup.view) => {
            // A stamp is a stranger's text, and must not name files for the program to open.
            let own_set = &exercise.views[exercise.view_index(&setup.view)?].set;
            let names_file = setup.set.iter().any(|(name, value)| {
                value.numbers().is_empty() && own_set.get(name) != Some(value)
            });
            ensure!(
                setup.mesh.is_none() && !names_file,
                "it shows a model or a texture that is not the exercise's"
            );
            exercise.check_time(exercise.frame_number(&setup) / exercise.frame_rate)?;
            setup
        }
        (Some(view), _) => exercise.setup(exercise.view_index(view)?, seed),
        (None, _) => exercise.setup(view_in_name(exercise, image.base_name())?, seed),
    };
    Ok((
        FrameSpec {
            setup,
            size: frame.size,
        },
        frame,
    ))
}

/// The view with the longest name that the file's name holds as whole words.
fn view_in_name(exercise: &Exercise, file: &str) -> Result<usize> {
    let words = |text: &str| {
        format!(
            "-{}-",
            text.to_lowercase()
                .replace(|c: char| !c.is_alphanumeric(), "-")
        )
    };
    let file = words(file).replacen(&words(&exercise.name), "-", 1);
    let names = exercise.views.iter().map(|view| view.name.as_str());
    let named = names
        .clone()
        .enumerate()
        .filter(|(_, name)| file.contains(&words(name)));
    let only = (exercise.views.len() == 1).then_some(0);
    let all = names.collect::<Vec<_>>().join(", ");
    (named
        .max_by_key(|(_, name)| name.len())
        .map(|(index, _)| index)
        .or(only))
    .with_context(|| {
        format!(
            "nothing says which view it shows: name the file after one of {all}, or pass --view"
        )
    })
}
