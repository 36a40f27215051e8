//! `grade`: marks a class, and sums the run up.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::report::one_line;
use super::selection::{parse_name, parse_seconds};
use super::{Session, Status};
use crate::classroom::{self, Change, GradebookOption, Graded, Plan, Settings, Source, Tally};
use crate::verdict::{Outcome, count};
use crate::worker::{Options, Sanitize};

/// changes.csv and index.html have the rest.
const CHANGES_SHOWN: usize = 30;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A folder with a folder or an archive for each student, or a download from Canvas or Moodle
    path: PathBuf,
    /// Where marks and pages go. Using it again resumes or regrades
    #[arg(long, value_name = "DIR", required_unless_present = "dry_run")]
    out: Option<PathBuf>,
    /// Print who would be graded on which files, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// An exercise to grade [default: each one that most students handed in]
    #[arg(long, value_name = "NAME", value_parser = parse_name)]
    exercise: Vec<String>,
    /// How many submissions to grade at once [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Perturb cameras, lights and time [default: random at first, then the same for DIR]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Replace the deadline of 20 s or ten times the reference's time
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    timeout: Option<Duration>,
    /// Grade screenshots where there is no shader, and label them unverified
    #[arg(long)]
    accept_images: bool,
    /// Look for undefined behaviour in work that passes, too
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_value_t = true, default_missing_value = "true", action = clap::ArgAction::Set)]
    sanitize_all: bool,
    /// Tell students the lines at fault; the marks are the same without
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_value_t = true, default_missing_value = "true", action = clap::ArgAction::Set)]
    suspects: bool,
    /// Your Canvas gradebook or Moodle grading worksheet; a filled-in copy goes to DIR
    #[arg(long, value_name = "CSV")]
    gradebook: Option<PathBuf>,
    /// The gradebook's column for these marks, where it has several
    #[arg(long, value_name = "TITLE", requires = "gradebook")]
    column: Option<String>,
    /// Take everything in PATH as this one student's
    #[arg(long, value_name = "NAME")]
    student: Option<String>,
    /// How many folders down the students are: 1 is directly in PATH
    #[arg(long, value_name = "N", conflicts_with = "student")]
    student_depth: Option<NonZeroUsize>,
    /// Write that student's marks to this file too, as Gradescope reads them
    #[arg(long, value_name = "FILE", requires = "student")]
    gradescope: Option<PathBuf>,
}

pub(super) fn run(session: &Session, arguments: Arguments) -> Result<Status> {
    let source = Source {
        path: arguments.path,
        exercises: arguments.exercise,
        student: arguments.student,
        student_depth: arguments.student_depth.map(usize::from),
        accept_images: arguments.accept_images,
    };
    let column = arguments.column;
    let gradebook = arguments
        .gradebook
        .map(|path| GradebookOption { path, column });
    if arguments.dry_run {
        show(&classroom::plan(
            &session.course,
            &source,
            arguments.out.as_deref(),
            gradebook.as_ref(),
        )?);
        return Ok(Status::Done);
    }
    let settings = Settings {
        source,
        out: arguments.out.context("name the output folder with --out")?,
        jobs: arguments.jobs.map(usize::from),
        seed: arguments.seed,
        worker: Options {
            timeout: arguments.timeout,
            ..session.worker_options()
        },
        sanitize: if arguments.sanitize_all {
            Sanitize::Always
        } else {
            Sanitize::Failing
        },
        suspects: arguments.suspects,
        gradebook,
        gradescope: arguments.gradescope,
    };
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} hand-ins, {eta} left {msg}")?;
    let progress = ProgressBar::no_length()
        .with_style(style)
        .with_finish(ProgressFinish::AndClear);
    let graded = classroom::grade(&session.course, &settings, &progress)?;
    drop(progress);
    show_notes(&graded.report.notes);
    summarize(&graded);
    let files = ["index.html", "grades.csv"]
        .into_iter()
        .chain(graded.gradebook);
    let files: Vec<_> = files
        .map(|name| settings.out.join(name).display().to_string())
        .collect();
    say!(
        "Wrote {}, and a page for each student.",
        one_line(&files.join(", "))
    );
    Ok(Status::Done)
}

fn show_notes(notes: &[String]) {
    for note in notes {
        eprintln!("note: {}", one_line(note));
    }
}

fn show(plan: &Plan) {
    for student in &plan.students {
        let rows = student.rows.as_ref().map(|rows| match &rows[..] {
            [] => " -> no row of the gradebook".to_owned(),
            rows => format!(" -> {}", rows.join("; ")),
        });
        say!(
            "{}{}",
            one_line(&student.id),
            one_line(&rows.unwrap_or_default())
        );
        for (exercise, hand_in) in plan.exercises.iter().zip(&student.hand_ins) {
            let first = hand_in.choices.first().map_or("missing", String::as_str);
            say!("  {exercise}: {}", one_line(first));
            for choice in hand_in.choices.iter().skip(1) {
                say!("    or, if it earns more: {}", one_line(choice));
            }
            for note in &hand_in.notes {
                say!("    note: {}", one_line(note));
            }
        }
    }
    show_notes(&plan.notes);
    say!(
        "{} would be graded on {}. Nothing was written.",
        count(plan.students.len(), "student"),
        plan.exercises.join(", ")
    );
}

fn summarize(
    Graded {
        report,
        tally,
        changes,
        ..
    }: &Graded,
) {
    use Outcome::{CompileError, Crash, Fail, Missing, Pass, Timeout};
    say!(
        "{}, seed {}",
        count(report.sheets.len(), "student"),
        report.seed
    );
    for (index, exercise) in report.exercises.iter().enumerate() {
        let verdicts = || {
            report
                .sheets
                .iter()
                .map(|sheet| &sheet.marks[index].verdict)
        };
        let share = |outcome: Outcome| {
            let number = verdicts()
                .filter(|verdict| verdict.outcome == outcome)
                .count();
            (number > 0).then(|| format!("{number} {}", outcome.name()))
        };
        let outcomes = [Pass, Fail, CompileError, Timeout, Crash, Missing];
        let shares: Vec<_> = outcomes.into_iter().filter_map(share).collect();
        let mean = verdicts().map(|v| v.points).sum::<f64>() / report.sheets.len() as f64;
        let (name, shares, max_points) = (&exercise.name, shares.join(", "), exercise.max_points);
        say!("  {name}: {shares}; mean {mean:.2} of {max_points}");
    }
    let Tally {
        graded,
        cached,
        identical,
        ..
    } = tally;
    say!("{graded} graded, {cached} kept from an earlier run, {identical} identical to another.");
    let flagged = |flag| {
        report
            .sheets
            .iter()
            .filter(|s| s.flags().contains(&flag))
            .count()
    };
    let (review, intake) = (flagged("review"), flagged("intake"));
    if review + intake > 0 {
        say!("To look at: {review} flagged for review, {intake} with a note about their files.");
    }
    let Some(changes) = changes else { return };
    say!("{} moved.", count(changes.len(), "mark"));
    for Change {
        student,
        exercise,
        before,
        after,
        cause,
    } in changes.iter().take(CHANGES_SHOWN)
    {
        let [before, after] = [before, after].map(|p| p.map_or("none".into(), |p| p.to_string()));
        say!(
            "  {}, {exercise}: {before} -> {after} ({cause})",
            one_line(student)
        );
    }
    if changes.len() > CHANGES_SHOWN {
        say!("  and the rest in changes.csv");
    }
}
