//! A class's download in; marks, exports and pages out. docs/teachers.md describes them.

mod cache;
mod changes;
mod export;
mod groups;
mod intake;
mod marking;
mod output;
mod overrides;
mod pages;
mod pool;
mod publish;
mod report;
mod seed;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;

use crate::course::{Course, Exercise};
use crate::files;
use crate::worker::{self, Sanitize, cores};
use cache::Cache;
use export::Gradebook;
use groups::Groups;
use intake::{Assignment, Class};
use marking::Marking;
use output::Output;
use overrides::Overrides;
use pool::Pool;
use publish::{Publisher, RESULTS};
use report::Column;

pub use changes::Change;
pub use export::autograder::Autograder;
pub use marking::Tally;
pub use report::Report;

pub struct Settings {
    pub path: PathBuf,
    pub out: PathBuf,
    /// Empty for those that anybody handed in.
    pub exercises: Vec<String>,
    /// The one student whose files are at `path`, in place of a class.
    pub student: Option<String>,
    pub jobs: Option<usize>,
    pub seed: Option<u64>,
    pub worker: worker::Options,
    pub accept_images: bool,
    pub sanitize: Sanitize,
    pub suspects: bool,
    /// The teacher's export, and the name of the column to fill.
    pub gradebook: Option<(PathBuf, Option<String>)>,
    /// Where Gradescope's results go.
    pub gradescope: Option<PathBuf>,
}

pub struct Graded {
    pub report: Report,
    pub tally: Tally,
    /// None after a first run.
    pub changes: Option<Vec<Change>>,
    /// The filled-in gradebook's name in the output folder.
    pub gradebook: Option<&'static str>,
}

/// Whatever the teacher may have got wrong is refused before any drawing starts.
pub fn grade(course: &Course, settings: &Settings, progress: &ProgressBar) -> Result<Graded> {
    ensure_gradable(course, &settings.exercises)?;
    let skipped = settings.out.canonicalize().unwrap_or_default();
    let mut class = Class::open(&settings.path, settings.student.as_deref(), &skipped)?;
    let assignment = Assignment::new(
        course,
        &settings.exercises,
        settings.accept_images,
        &mut class,
    )?;
    let exercises = assignment.graded.iter().map(|name| course.exercise(name));
    let exercises = exercises.collect::<Result<Vec<_>>>()?;
    let columns: Vec<_> = exercises.iter().map(|exercise| column(exercise)).collect();
    let read =
        |(path, name): &(PathBuf, Option<String>)| Gradebook::read(path, name.as_deref(), &columns);
    let gradebook = settings.gradebook.as_ref().map(read).transpose()?;
    let out = Output::claim(&settings.out)?;
    let overrides = Overrides::open(&settings.out, &columns)?;
    let seed = seed::settle(&settings.out, settings.seed)?;

    let cache = &Cache::new(&out.root)?;
    let hand_ins = class.students().len() * exercises.len();
    let jobs = settings.jobs.unwrap_or_else(cores).min(hand_ins);
    let light = exercises
        .iter()
        .all(|exercise| pool::is_light(exercise).unwrap_or(false));
    let mut workers = pool::workers(settings, cache, jobs, light);
    // Only the first is needed before work is shared out.
    workers[0].warm_up()?;
    for exercise in &exercises {
        exercise.hash()?;
    }
    let renderer = workers[0].renderer()?;
    progress.set_length(hand_ins as u64);
    let pool = Pool {
        settings,
        cache,
        seed,
        done: &|| progress.inc(1),
    };
    let marking = Marking {
        pool,
        exercises: &exercises,
        renderer: &renderer,
    };
    let (mut sheets, tally) = marking.run(workers, &mut class, &assignment)?;

    progress.set_message("writing pages");
    let mut groups = Groups::open(cache);
    marking::collect(&mut sheets, cache, &mut groups)?;
    let groups = groups.finish(cache)?;
    let (title, notes) = (class.title, class.notes);
    let mut report = Report {
        title,
        seed,
        renderer,
        exercises: columns,
        sheets,
        notes,
    };
    if settings.exercises.is_empty() {
        report.doubt_rare_exercises();
    }
    overrides.apply(&mut report);
    let changes = changes::since(&out.root.join(RESULTS), &mut report);
    let gradebook_name = gradebook.as_ref().map(Gradebook::file_name);
    if let Some(gradebook) = gradebook {
        files::replace(
            &out.root.join(gradebook.file_name()),
            &gradebook.fill(&mut report)?,
        )?;
    }
    if let Some(path) = &settings.gradescope {
        let sheet = report.sheets.first().context("there is no student")?;
        files::replace(path, &export::gradescope(&report, sheet)?)?;
    }
    let publisher = Publisher {
        out: &out.root,
        cache,
        report: &report,
        threads: jobs,
    };
    publisher.publish(&groups, changes.as_deref().unwrap_or_default())?;
    Ok(Graded {
        report,
        tally,
        changes,
        gradebook: gradebook_name,
    })
}

fn ensure_gradable(course: &Course, exercises: &[String]) -> Result<()> {
    ensure!(
        !course.is_pack(),
        "this course is a pack, whose references students have: grade with the course it was made from"
    );
    for name in exercises {
        course.exercise(name)?;
        ensure!(
            course.names().contains(&name.as_str()),
            "`{name}` is not graded"
        );
    }
    Ok(())
}

fn column(exercise: &Exercise) -> Column {
    Column {
        name: exercise.name.clone(),
        title: exercise.title.clone(),
        max_points: exercise.max_points(),
    }
}
