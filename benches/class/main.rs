//! How fast `grade` marks a class, beside a bare drawing loop and a teaching assistant's script.

mod bare_loop;
mod measure;
mod submissions;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use serde_json::Value;

use measure::{Cost, measure};

#[derive(Parser)]
struct Args {
    /// The class sizes to grade. The first is also given to the bare loop and the script
    #[arg(long, value_delimiter = ',', default_value = "200,2000")]
    sizes: Vec<usize>,
    /// The shadergym to measure
    #[arg(long, default_value = env!("CARGO_BIN_EXE_shadergym"))]
    binary: PathBuf,
    /// A Python with benches/class/requirements.txt installed; without it the script is not run
    #[arg(long)]
    python: Option<PathBuf>,
    /// How often to run everything, in turn. Medians are reported
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..))]
    rounds: u8,
    /// Where to keep the classes and their marks, in place of a temporary folder
    #[arg(long)]
    keep: Option<PathBuf>,
    /// Write the classes and measure nothing
    #[arg(long, requires = "keep")]
    write_only: bool,
    /// Be the bare loop, over the class in this folder
    #[arg(long, hide = true)]
    bare_loop: Option<PathBuf>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let args = Args::parse();
    if let Some(class) = &args.bare_loop {
        return bare_loop::run(class);
    }
    let scratch = tempfile::tempdir()?;
    let folder = args.keep.as_deref().unwrap_or(scratch.path());
    let class = |size: usize| folder.join(format!("class-{size}"));
    for size in &args.sizes {
        submissions::write(&class(*size), *size)?;
    }
    if args.write_only {
        return Ok(());
    }

    let first = args.sizes[0];
    let (mut bare, mut unoptimized, mut script) = (Vec::new(), Vec::new(), Vec::new());
    let mut graded = vec![Vec::new(); args.sizes.len()];
    let mut renderer = String::new();
    for round in 1..=args.rounds {
        eprintln!("round {round} of {}", args.rounds);
        let mut command = Command::new(std::env::current_exe()?);
        bare.push(measure(command.arg("--bare-loop").arg(class(first)))?);
        // `grade` asks this of Mesa for an exercise as light as this one. Other drivers ignore it.
        unoptimized.push(measure(command.env("GALLIVM_PERF", "nopt"))?);
        for (size, costs) in args.sizes.iter().zip(&mut graded) {
            let out = folder.join(format!("marks-{size}"));
            costs.push(grade(&args.binary, &class(*size), &out)?);
            renderer = verify(&out, *size)?;
        }
        if let Some(python) = &args.python {
            let mut command = Command::new(python);
            command.arg(concat!(
                env!("CARGO_MANIFEST_DIR"),
                "/benches/class/ta_script.py"
            ));
            script.push(measure(
                command.arg(class(first)).arg(folder.join("script.csv")),
            )?);
        }
    }

    println!(
        "{renderer}, {} cores\n",
        std::thread::available_parallelism()?
    );
    println!("| run | submissions | seconds (least to most) | a second | MiB | MiB a worker |");
    println!("|---|---|---|---|---|---|");
    let bare = row("bare loop", first, &mut bare);
    let unoptimized = row("bare loop, unoptimised", first, &mut unoptimized);
    let script = (!script.is_empty()).then(|| row("TA script", first, &mut script));
    let graded = args
        .sizes
        .iter()
        .zip(&mut graded)
        .map(|(size, costs)| row("grade", *size, costs));
    let graded: Vec<_> = graded.collect();
    println!(
        "\ngrade takes {:.2} times the bare loop's time",
        graded[0] / bare
    );
    println!(
        "and {:.2} times that of the unoptimised one",
        graded[0] / unoptimized
    );
    if let Some(script) = script {
        println!(
            "the script takes {:.1} times grade's time",
            script / graded[0]
        );
    }
    for (size, seconds) in args.sizes.iter().zip(&graded).skip(1) {
        println!(
            "{size} take {:.1} times as long as {first}",
            seconds / graded[0]
        );
    }
    Ok(())
}

/// A first run with default settings, as a teacher would type it.
fn grade(binary: &Path, class: &Path, out: &Path) -> Result<Cost> {
    if out.exists() {
        std::fs::remove_dir_all(out)?;
    }
    measure(
        Command::new(binary)
            .arg("grade")
            .arg(class)
            .arg("--out")
            .arg(out),
    )
}

/// A fast run only counts if every verdict is right and every page is there. Returns the renderer.
fn verify(out: &Path, size: usize) -> Result<String> {
    let results: Vec<Value> = serde_json::from_slice(&std::fs::read(out.join("results.json"))?)?;
    let pages = std::fs::read_dir(out.join("students"))?.count();
    ensure!(
        results.len() == size && pages == size,
        "some of the {size} students were left out"
    );
    for (student, result) in results.iter().enumerate() {
        let expected = if submissions::is_right(student) {
            "pass"
        } else {
            "fail"
        };
        ensure!(
            result["verdict"] == expected,
            "this should be a {expected}: {result}"
        );
    }
    Ok(results[0]["renderer"]
        .as_str()
        .context("no renderer")?
        .to_owned())
}

/// Prints a row of the table, and returns the median time.
fn row(name: &str, size: usize, costs: &mut [Cost]) -> f64 {
    costs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    let [least, median, most] = [0, costs.len() / 2, costs.len() - 1].map(|at| costs[at].seconds);
    let own = costs.iter().map(|cost| cost.own_mib).fold(0, u64::max);
    let worker = costs.iter().map(|cost| cost.worker_mib).fold(0, u64::max);
    let worker = if worker == 0 {
        String::new()
    } else {
        worker.to_string()
    };
    let (seconds, rate) = (
        format!("{median:.2} ({least:.2} to {most:.2})"),
        size as f64 / median,
    );
    println!("| {name} | {size} | {seconds} | {rate:.1} | {own} | {worker} |");
    median
}
