//! From a folder or a download to each student's work for each exercise. Every doubt is a note.

mod archive;
mod assignment;
mod attempts;
mod choice;
mod entry;
mod files;
mod includes;
mod layout;
mod lms;
mod names;
mod partners;
mod roster;
mod routing;
mod sorting;
mod words;

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::course::Course;
use archive::Allowance;
use entry::{Entry, name_from};
use files::Files;
use layout::Layout;
use roster::Share;

pub use assignment::Assignment;
pub use lms::Lms;
pub use names::folded;
pub use roster::Student;
pub use sorting::{Candidate, HandIn, Work};

/// What the teacher says about the submissions.
pub struct Source {
    pub path: std::path::PathBuf,
    /// Empty for those that most students handed in.
    pub exercises: Vec<String>,
    /// The one student whose files are at `path`, in place of a class.
    pub student: Option<String>,
    /// 1 where the students are directly in `path`.
    pub student_depth: Option<usize>,
    pub accept_images: bool,
}

/// The listing of a class. Files are read one student at a time, so its size does not matter.
pub struct Class {
    /// The name of the folder or the archive.
    pub title: String,
    /// Doubts that concern no one student.
    pub notes: Vec<String>,
    shares: Vec<Share>,
}

impl Class {
    /// Nothing under `out` is anybody's.
    pub fn open(
        course: &Course,
        source: &Source,
        out: Option<&Path>,
    ) -> Result<(Class, Assignment)> {
        let (path, targets) = (&source.path, assignment::targets(course));
        let cannot = || format!("cannot read the submissions in {}", path.display());
        let root = path.canonicalize().with_context(cannot)?;
        let entries = if root.is_dir() {
            std::fs::read_dir(&root).with_context(cannot)?;
            without_output(entry::walk(&root), &root, out)?
        } else {
            let file = std::fs::File::open(&root).with_context(cannot)?;
            archive::list(file, &mut Allowance::CLASS.clone()).with_context(|| {
                format!("{} is neither a folder nor a whole archive", path.display())
            })?
        };
        let (shares, notes) = match &source.student {
            Some(name) => (vec![Share::of_one(name, entries)], Vec::new()),
            None => Layout::read(entries, &targets, source.student_depth)?.finish(),
        };
        ensure!(
            !shares.is_empty(),
            "there are no students in {}: it should hold a folder or an archive for each, \
             or be a download from Canvas or Moodle",
            path.display()
        );
        let title = name_from(root.file_name().unwrap_or_default().as_encoded_bytes());
        let mut class = Class {
            title,
            notes,
            shares,
        };
        let assignment =
            Assignment::new(targets, &source.exercises, source.accept_images, &mut class)?;
        Ok((class, assignment))
    }

    pub fn students(&self) -> Vec<Student> {
        (self.shares.iter().map(|share| share.student.clone())).collect()
    }

    /// The work of the student at this index in `students`, for each exercise of the assignment.
    pub fn hand_ins(&self, student: usize, assignment: &Assignment) -> Vec<HandIn> {
        assignment.sort(&Files::read(
            &self.shares[student],
            assignment.accept_images,
        ))
    }
}

/// An output folder may lie among the submissions, but not be one.
fn without_output(mut entries: Vec<Entry>, root: &Path, out: Option<&Path>) -> Result<Vec<Entry>> {
    let out = out.and_then(|out| out.canonicalize().ok());
    let Some(inside) = out.as_ref().and_then(|out| out.strip_prefix(root).ok()) else {
        return Ok(entries);
    };
    let is_inside = |entry: &Entry| Path::new(&entry.path).starts_with(inside);
    ensure!(
        inside != Path::new("")
            && !entries
                .iter()
                .any(|e| is_inside(e) && names::is_work(&e.path)),
        "--out must be another folder than the submissions' or a student's"
    );
    entries.retain(|entry| !is_inside(entry));
    Ok(entries)
}
