//! Makes an exercise of a working solution: a manifest from its interface, a starter and a lesson.

mod guesses;
mod manifest;
mod starter;

use std::path::PathBuf;

use anyhow::{Context as _, Result, anyhow, bail, ensure};

use crate::shader::{CheckedStage, Context, SourceFile, Stage, check_varyings};
use crate::verdict::limits::SHADER_BYTES;
use crate::verdict::{Failure, StepResult};
use crate::workspace::{read_beside, read_limited};

/// The files of an exercise's folder.
pub struct Draft {
    pub files: Vec<(String, Vec<u8>)>,
    /// The inputs that nothing was recognised for.
    pub unknown: Vec<String>,
}

pub fn adopt(name: &str, paths: &[PathBuf]) -> Result<Draft> {
    let mut files = paths
        .iter()
        .map(|path| read_limited(path, SHADER_BYTES))
        .collect::<Result<Vec<_>>>()?;
    let includes = SourceFile::all_included(&files, &|name| read_beside(paths, name));
    files.retain(|file| includes.iter().all(|included| included.name != file.name));
    let mut stages = files
        .iter()
        .map(|file| read(file, &includes))
        .collect::<Result<Vec<_>>>()?;
    stages.sort_by_key(|stage| stage.stage);
    if let Some([a, b]) = stages.array_windows().find(|[a, b]| a.stage == b.stage) {
        bail!(
            "{} and {} are both {} stages: start from one pass, and add the others to its manifest",
            a.name,
            b.name,
            a.stage.name()
        );
    }
    let last = stages
        .last()
        .filter(|last| last.stage == Stage::Fragment)
        .context("none of the files is a fragment stage")?;
    let has_vertex = stages[0].stage == Stage::Vertex;
    ensure!(
        has_vertex || stages.len() == 1,
        "none of the files is a vertex stage"
    );
    let faults = check_varyings(&stages);
    ensure!(
        faults.is_empty(),
        "the stages do not fit together: {}",
        Failure::compile(faults)
    );

    let written = manifest::write(name, &stages)?;
    let mut draft = Draft {
        files: vec![
            ("exercise.toml".to_owned(), written.manifest.into()),
            ("README.md".to_owned(), written.lesson.into()),
        ],
        unknown: written.unknown,
    };
    draft.files.extend(
        written
            .vertex
            .map(|text| ("given.vert".to_owned(), text.into())),
    );
    let read = |name: &str| {
        Some(
            includes
                .iter()
                .find(|file| file.name == name)?
                .bytes
                .clone(),
        )
    };
    let earlier: Vec<_> = files.iter().filter(|file| file.name != last.name).collect();
    let needed = SourceFile::all_included(earlier.iter().copied(), &read);
    for file in files.iter().chain(&includes) {
        // What only the fragment stage includes is a part of its answer.
        let start = if earlier
            .iter()
            .copied()
            .chain(&needed)
            .all(|other| other.name != file.name)
        {
            starter::hollowed(file, last).into()
        } else {
            file.bytes.clone()
        };
        draft.files.extend([
            (format!("solution/{}", file.name), file.bytes.clone()),
            (format!("starter/{}", file.name), start),
        ]);
    }
    Ok(draft)
}

/// The steps that the program would choose, as tables for the author to rename and reweigh.
pub fn step_tables(steps: &[StepResult]) -> String {
    let mut text = "\n# TODO: give each step the name that students should see, and weigh it as you would by hand.\n".to_owned();
    for (at, step) in steps
        .iter()
        .enumerate()
        .filter(|(at, step)| steps[..*at].iter().all(|other| other.name != step.name))
    {
        let (gap, value) = (if at == 0 { "" } else { "\n" }, step.name.trim_matches('`'));
        text += &format!(
            "{gap}[[step]]\nname = \"{}\"\nvalue = \"{value}\"\nweight = {}\n",
            step.name, step.max_points
        );
    }
    text
}

fn read(file: &SourceFile, includes: &[SourceFile]) -> Result<CheckedStage> {
    ensure!(
        !file.is_spirv(),
        "{} is compiled SPIR-V: name its source",
        file.name
    );
    let stage = Stage::of(file).with_context(|| format!("the stage of {} is ambiguous: give it the extension .vert, .tesc, .tese, .geom or .frag", file.name))?;
    let context = Context {
        includes,
        ..Context::alone(stage)
    };
    CheckedStage::read(file, &context).map_err(|findings| {
        anyhow!(
            "{} does not compile: {}",
            file.name,
            Failure::compile(findings)
        )
    })
}
