//! A class's download in; marks, exports and pages out. docs/teachers.md and its neighbours describe them.

mod best;
mod cache;
mod changes;
mod earlier;
mod export;
mod groups;
mod intake;
mod marking;
mod output;
mod overrides;
mod pages;
mod plan;
mod pool;
mod publish;
mod report;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;

use crate::course::{Course, Exercise};
use crate::files;
use crate::worker::{self, Sanitize, cores};
use best::Chooser;
use cache::Cache;
use export::{Gradebook, gradescope};
use groups::Groups;
use intake::{Class, Lms};
use marking::Marking;
use output::Output;
use overrides::{Bindings, Overrides};
use pool::Pool;
use publish::Publisher;
use report::{Column, StudentMarks};

pub use changes::Change;
pub use export::GradebookOption;
pub use export::autograder::Autograder;
pub use intake::Source;
pub use marking::Tally;
pub use plan::{Plan, plan};
pub use report::Report;

pub struct Settings {
    pub source: Source,
    pub out: PathBuf,
    pub jobs: Option<usize>,
    pub seed: Option<u64>,
    pub worker: worker::Options,
    pub sanitize: Sanitize,
    pub suspects: bool,
    pub gradebook: Option<GradebookOption>,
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
    let source = &settings.source;
    ensure_gradable(course, &source.exercises)?;
    let (class, assignment) = Class::open(course, source, Some(&settings.out))?;
    let exercises = assignment.exercises(course)?;
    let columns = columns(&exercises);
    let gradebook = settings
        .gradebook
        .as_ref()
        .map(|option| option.read(&assignment, &columns))
        .transpose()?;
    let gradebook_name = gradebook.as_ref().map(Gradebook::file_name);
    if let Some(path) = &settings.gradescope {
        gradescope::ensure_replaceable(path, &settings.out)?;
    }
    let mut out = Output::claim(&settings.out, &source.path, gradebook_name)?;
    let overrides = Overrides::open(&settings.out, &columns)?;
    let seed = out.seed(settings.seed)?;

    let cache = &Cache::new(&out.root)?;
    let students = class.students();
    let hand_ins = students.len() * exercises.len();
    let jobs = settings.jobs.unwrap_or_else(cores).min(hand_ins);
    let is_light = exercises
        .iter()
        .all(|exercise| pool::is_light(exercise).unwrap_or(false));
    let mut workers = pool::workers(settings, cache, jobs, is_light);
    // Only the first is needed before work is shared out.
    workers[0].warm_up()?;
    for exercise in &exercises {
        exercise.hash()?;
    }
    let renderer = workers[0].renderer()?;
    progress.set_length(hand_ins as u64);
    let marking = Marking {
        pool: Pool {
            settings,
            cache,
            seed,
            progress,
        },
        class: &class,
        assignment: &assignment,
        exercises: &exercises,
        renderer: &renderer,
        is_light,
    };
    let (trials, tally) = marking.run(workers)?;

    progress.set_message("writing pages");
    let mut groups = Groups::open(cache);
    let mut chooser = Chooser {
        cache,
        overrides: &overrides,
        groups: &mut groups,
    };
    let mut sheets = Vec::new();
    for (student, own) in students.into_iter().zip(trials) {
        let (marks, page) = (
            chooser.marks(sheets.len(), &student, own)?,
            out.page(&student.id),
        );
        sheets.push(StudentMarks {
            student,
            page,
            marks,
        });
    }
    let mut report = Report {
        title: class.title,
        seed,
        renderer,
        exercises: columns,
        sheets,
        notes: class.notes,
    };
    let earlier = earlier::read(&out.root);
    let bindings = Bindings {
        stored: &mut out.state.bindings,
        earlier: earlier.as_ref(),
    };
    overrides.apply(&mut report, bindings);
    let systems = report.sheets.iter().filter_map(|sheet| sheet.student.lms);
    if systems
        .chain(gradebook.as_ref().map(Gradebook::lms))
        .any(|lms| lms == Lms::Canvas)
    {
        report.notes.extend(overrides.late_policy_note(&report));
    }
    let changes = earlier.map(|earlier| changes::since(earlier, &report));
    let filled = gradebook.map(|gradebook| gradebook.fill(&mut report, &mut out.state.feedback));
    report.notes.extend(out.make_room()?);
    let publisher = Publisher {
        cache,
        report: &report,
        groups: &groups.finish(cache)?,
        changes: changes.as_deref().unwrap_or_default(),
        overrides: &overrides.text,
        threads: jobs,
    };
    publisher.publish(&mut out, gradebook_name.zip(filled))?;
    if let Some(path) = &settings.gradescope {
        let sheet = report.sheets.first().context("there is no student")?;
        files::replace(path, &gradescope::results(&report, sheet)?)?;
    }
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

fn columns(exercises: &[Arc<Exercise>]) -> Vec<Column> {
    let column = |exercise: &Arc<Exercise>| Column {
        name: exercise.name.clone(),
        title: exercise.title.clone(),
        max_points: exercise.max_points(),
    };
    exercises.iter().map(column).collect()
}
