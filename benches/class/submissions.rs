//! Writes a class of distinct `light-falloff` submissions, every other one wrong.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;

macro_rules! exercise_file {
    ($path:literal) => {
        include_str!(concat!("../../exercises/light-falloff/", $path))
    };
}

const SOLUTION: &str = exercise_file!("solution/light.frag");
const RIGHT: [&str; 4] = [
    SOLUTION,
    exercise_file!("rewrites/camera-space/light.frag"),
    exercise_file!("rewrites/gated-vec4/light.frag"),
    exercise_file!("rewrites/squaring/light.frag"),
];

#[derive(Deserialize)]
struct Manifest {
    variant: Vec<Variant>,
}

#[derive(Deserialize)]
struct Variant {
    credit: Option<f64>,
    edits: Vec<Edit>,
}

#[derive(Deserialize)]
struct Edit {
    find: String,
    replace: String,
}

pub fn is_right(student: usize) -> bool {
    student.is_multiple_of(2)
}

/// A smaller class is the start of a larger one.
pub fn write(folder: &Path, size: usize) -> Result<()> {
    let Manifest { mut variant } = toml::from_str(exercise_file!("exercise.toml"))?;
    variant.retain(|variant| variant.credit.is_none());
    let mut random = fastrand::Rng::with_seed(1);
    for student in 0..size {
        let source = match is_right(student) {
            true => RIGHT[random.usize(..RIGHT.len())].to_owned(),
            false => wrong(&variant, &mut random)?,
        };
        // Alpha is not graded, so this makes the compiled code distinct and leaves the mark alone.
        let body = source
            .trim_end()
            .strip_suffix('}')
            .context("`main` must come last")?;
        let source = format!("{body}    outColor.a = 0.5{student:05};\n}}\n");
        let folder = folder.join(format!("sample-{student:05}"));
        fs::create_dir_all(&folder)?;
        fs::write(folder.join("light.frag"), source)?;
    }
    Ok(())
}

/// Of ten wrong answers, six make a known mistake, one makes two, and three have a wrong constant
/// that is theirs alone.
fn wrong(mistakes: &[Variant], random: &mut fastrand::Rng) -> Result<String> {
    let edited = |source: String, variant: &Variant| {
        let apply = |source: String, edit: &Edit| source.replacen(&edit.find, &edit.replace, 1);
        variant.edits.iter().fold(source, apply)
    };
    let known = match random.u8(..10) {
        0..6 => 1,
        6 => 2,
        _ => {
            let constants = [
                ("RATE = ", 0.15),
                ("SHININESS = ", 64.0),
                ("AMBIENT = vec3(", 0.1),
            ];
            let (name, value) = constants[random.usize(..constants.len())];
            let (before, after) = SOLUTION.split_once(name).context(name)?;
            let after = after.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
            return Ok(format!(
                "{before}{name}{:.5}{after}",
                value * (1.3 + random.f64())
            ));
        }
    };
    let chosen = random.choose_multiple(mistakes, known);
    Ok(chosen.into_iter().fold(SOLUTION.to_owned(), edited))
}
