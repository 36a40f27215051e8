//! Whole answers that were written from the lessons, against their model-labelled marks and lines.

use anyhow::Result;
use serde::Deserialize;

use crate::support::repository;
use crate::{Args, Missed, check, in_parallel, shaders_in};

#[derive(Deserialize)]
struct Label {
    exercise: String,
    kind: String,
    fair_mark: f64,
    #[serde(default)]
    fault: Vec<Fault>,
}

#[derive(Deserialize)]
struct Fault {
    file: String,
    lines: Vec<u64>,
}

impl Label {
    fn is_faulty(&self, (file, line): &(String, u64)) -> bool {
        self.fault
            .iter()
            .any(|fault| fault.file == *file && fault.lines.contains(line))
    }
}

pub fn measure(args: &Args, missed: &mut Missed) -> Result<()> {
    let mut hand_ins = Vec::new();
    for entry in std::fs::read_dir(repository(&format!("benches/hand-ins/{}", args.hand_ins)))? {
        let folder = entry?.path();
        let label: Label = toml::from_str(&std::fs::read_to_string(folder.join("label.toml"))?)?;
        hand_ins.push((label, shaders_in(&folder)?));
    }
    let checked = in_parallel(args.jobs, &hand_ins, |(label, files)| {
        check(&label.exercise, files)
    });
    let all: Vec<_> = hand_ins
        .iter()
        .map(|(label, _)| label)
        .zip(&checked)
        .collect();
    for (label, checked) in &all {
        println!(
            "{}, {}: fair {}, given {}, review {}",
            label.exercise, label.kind, label.fair_mark, checked.points, checked.verdict["review"]
        );
    }
    let distance: f64 = all
        .iter()
        .map(|(label, checked)| (checked.points - label.fair_mark).abs())
        .sum();
    missed.figure(
        "mean distance from the fair mark",
        distance / all.len() as f64,
        1.25,
    );
    let deserving = all.iter().filter(|(label, _)| label.fair_mark >= 4.0);
    missed.share(
        "deserves 4 or more, and gets under 2",
        deserving.map(|(_, checked)| checked.points < 2.0),
        0.0..=1.0 / 30.0,
    );
    missed.share(
        "flagged for review",
        checked
            .iter()
            .map(|checked| checked.verdict["review"] == true),
        0.0..=1.0,
    );
    let finished = all
        .iter()
        .filter(|(label, _)| label.kind != "half-finished");
    let truths: Vec<Vec<_>> = finished
        .map(|(label, checked)| {
            checked
                .lines
                .iter()
                .map(|line| label.is_faulty(line))
                .collect()
        })
        .collect();
    missed.share(
        "finished work gets a true line",
        truths.iter().map(|lines| lines.contains(&true)),
        0.85..=1.0,
    );
    missed.share(
        "given lines that are true",
        truths.into_iter().flatten(),
        0.75..=1.0,
    );
    Ok(())
}
