//! Measures how fair the marks of wrong work are, and how true its lines. docs/grading.md has the method.

#[path = "../../tests/support/mod.rs"]
mod support;

mod hand_ins;
mod slips;

use std::path::Path;
use std::sync::Mutex;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::Parser;
use serde_json::Value;

use support::{Run, Sandbox};

#[derive(Parser)]
struct Args {
    /// A folder of hand-ins/
    #[arg(long, default_value = "held-out")]
    hand_ins: String,
    /// A file of slips/
    #[arg(long, default_value = "second")]
    slips: String,
    /// How many checks run at once
    #[arg(long, default_value_t = 1)]
    jobs: usize,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

/// Each with its name.
type Files = Vec<(String, String)>;

struct Checked {
    verdict: Value,
    seconds: f64,
    points: f64,
    /// Those of known mistakes and suspect lines, each with its file.
    lines: Vec<(String, u64)>,
}

/// The targets that were missed.
#[derive(Default)]
struct Missed(Vec<String>);

fn main() -> Result<()> {
    let (args, mut missed) = (Args::parse(), Missed::default());
    hand_ins::measure(&args, &mut missed)?;
    slips::measure(&args, &mut missed)?;
    ensure!(missed.0.is_empty(), "missed: {}", missed.0.join("; "));
    Ok(())
}

fn shaders_in(folder: &Path) -> Result<Files> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_name() != "label.toml" {
            files.push((
                entry.file_name().display().to_string(),
                std::fs::read_to_string(entry.path())?,
            ));
        }
    }
    Ok(files)
}

/// Shader caches are off.
fn check(exercise: &str, files: &Files) -> Checked {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&format!("check {exercise} --json"));
    command
        .env("MESA_SHADER_CACHE_DISABLE", "true")
        .env("__GL_SHADER_DISK_CACHE", "0");
    for (name, text) in files {
        sandbox.write(name, text);
        command.arg(name);
    }
    let start = Instant::now();
    let verdict = Run::of(&mut command).json();
    let findings = verdict["findings"].as_array().into_iter().flatten();
    let blamed = findings
        .filter(|finding| finding["kind"] == "mistake" || finding["kind"] == "suspect-line");
    let place = |finding: &Value| {
        Some((
            finding["file"].as_str()?.to_owned(),
            finding["line"].as_u64()?,
        ))
    };
    Checked {
        seconds: start.elapsed().as_secs_f64(),
        points: verdict["points"].as_f64().unwrap_or(0.0),
        lines: blamed.filter_map(place).collect(),
        verdict,
    }
}

/// In the order of `items`.
fn in_parallel<T: Sync, R: Send>(
    jobs: usize,
    items: &[T],
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let (left, done) = (Mutex::new(items.iter().enumerate()), Mutex::new(Vec::new()));
    let next = || left.lock().unwrap().next();
    std::thread::scope(|scope| {
        for _ in 0..jobs {
            scope.spawn(|| {
                while let Some((at, item)) = next() {
                    let result = work(item);
                    done.lock().unwrap().push((at, result));
                }
            });
        }
    });
    let mut done = done.into_inner().unwrap();
    done.sort_by_key(|(at, _)| *at);
    done.into_iter().map(|(_, result)| result).collect()
}

impl Missed {
    fn figure(&mut self, name: &str, value: f64, most: f64) {
        println!("= {name}: {value:.2}");
        self.0.extend((value > most).then(|| name.to_owned()));
    }

    fn share(
        &mut self,
        name: &str,
        cases: impl Iterator<Item = bool>,
        target: std::ops::RangeInclusive<f64>,
    ) {
        let (count, all) = cases.fold((0, 0), |(count, all), holds| {
            (count + u32::from(holds), all + 1)
        });
        let share = f64::from(count) / f64::from(all);
        println!("= {name}: {count} of {all} ({:.1}%)", 100.0 * share);
        self.0
            .extend((!target.contains(&share)).then(|| name.to_owned()));
    }
}
