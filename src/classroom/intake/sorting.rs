//! Sorts one student's files into the exercises of the assignment.

use std::collections::BTreeSet;

use serde::Serialize;

use super::attempts::latest;
use super::choice::{Choice, Offer, Stages, paths};
use super::files::{File, Files};
use super::names::{self, FileKind};
use super::routing::{Evidence, Routed, Target, route_all};
use super::{Assignment, includes};
use crate::shader::{SourceFile, Submission};
use crate::verdict::limits::CANDIDATES;
use crate::verdict::listed;

/// What one student has for one exercise.
pub struct HandIn {
    /// From the likeliest. The one that earns the most counts.
    pub candidates: Vec<Candidate>,
    /// Those that hold for every candidate.
    pub notes: Vec<String>,
    /// Why the work is missing, where every candidate's files are graded as other exercises.
    /// A candidate that earns something still counts.
    pub absence: Option<String>,
}

/// One choice of files.
pub struct Candidate {
    pub work: Work,
    pub late: bool,
    /// Of its stages or pictures, from the student's folder.
    pub paths: Vec<String>,
    /// Of the student's other work for the same stages.
    pub left_out: Vec<String>,
    pub notes: Vec<String>,
}

#[derive(Serialize)]
pub enum Work {
    Shaders(Submission),
    Images(Vec<SourceFile>),
}

impl Work {
    pub fn files(&self) -> Vec<&SourceFile> {
        match self {
            Work::Shaders(submission) => submission.files().collect(),
            Work::Images(images) => images.iter().collect(),
        }
    }
}

/// One student's files with their routes.
struct Sorted<'a> {
    files: &'a [File],
    shaders: Vec<Routed<'a>>,
    images: Vec<Routed<'a>>,
    /// The paths that their `#include` lines name.
    included: BTreeSet<String>,
}

impl<'a> Sorted<'a> {
    fn used_in(&self, stages: &Stages) -> impl Iterator<Item = &Routed<'a>> {
        let is_used =
            |routed: &&Routed| stages.values().any(|file| std::ptr::eq(*file, routed.file));
        self.shaders.iter().filter(is_used)
    }

    fn is_included(&self, file: &File) -> bool {
        let name = &file.source.name;
        self.included.contains(name) || self.included.contains(&names::original(name).0)
    }
}

impl Assignment {
    /// One hand-in for each graded exercise, in their order.
    pub(super) fn sort(&self, all: &Files) -> Vec<HandIn> {
        let of_kind = |kind| all.files.iter().filter(move |file| file.kind == kind);
        let included = of_kind(FileKind::Shader).flat_map(|file| {
            let paths = file.source.included().into_iter();
            paths.filter(|path| *path != file.source.name)
        });
        let sorted = Sorted {
            files: &all.files,
            shaders: route_all(of_kind(FileKind::Shader), &self.targets, &self.graded),
            images: route_all(of_kind(FileKind::Image), &self.targets, &self.graded),
            included: included.collect(),
        };
        let targets = self.graded.iter();
        let targets = targets.filter_map(|name| self.targets.iter().find(|t| t.name == *name));
        let mut hand_ins: Vec<_> = targets
            .map(|target| self.hand_in(target, &sorted))
            .collect();

        // What concerns no one exercise goes where it may explain an absence, or else first.
        let doubts = [all.notes.clone(), self.strays(&sorted)].concat();
        let complete = hand_ins.iter().all(|hand_in| hand_in.absence.is_none());
        for (index, hand_in) in hand_ins.iter_mut().enumerate() {
            if hand_in.absence.is_some() || complete && index == 0 {
                hand_in.notes.extend(doubts.iter().cloned());
            }
        }
        hand_ins
    }

    /// Notes on the shaders that none of several exercises is offered.
    fn strays(&self, sorted: &Sorted) -> Vec<String> {
        let is_stray = |routed: &&Routed| {
            let is_graded =
                |name: &String| routed.possible.iter().any(|route| route.exercise == name);
            self.graded.len() > 1
                && !self.graded.iter().any(is_graded)
                && !sorted.is_included(routed.file)
        };
        let note = |why: &str, wanted: &dyn Fn(Option<Evidence>) -> bool| {
            let strays = sorted.shaders.iter().filter(is_stray);
            let strays = strays.filter(|routed| wanted(routed.route.map(|route| route.evidence)));
            let strays: Vec<_> = strays.map(|routed| routed.file).collect();
            (!strays.is_empty())
                .then(|| format!("not graded, as {why}: {}", listed(&paths(&strays))))
        };
        let notes = [
            note("no folder or name tells the exercise", &|evidence| {
                evidence.is_none()
            }),
            note("the name is another exercise's", &|evidence| {
                evidence.is_some_and(|e| e < Evidence::Folder)
            }),
        ];
        notes.into_iter().flatten().collect()
    }

    fn hand_in(&self, target: &Target, sorted: &Sorted) -> HandIn {
        let choice = Choice::new(target, &self.offers(target, &sorted.shaders, sorted));
        let (combinations, has_more) = choice.combinations();
        let candidate = |stages: &Stages| {
            let (mut notes, files): (_, Vec<_>) =
                (choice.notes(stages), stages.values().copied().collect());
            let used = sorted.used_in(stages);
            notes.extend(used.filter_map(|routed| self.doubt(target, routed)));
            let (submission, late) = includes::gather(stages, sorted.files, &mut notes);
            Candidate {
                work: Work::Shaders(submission),
                late,
                paths: paths(&files).into_iter().map(str::to_owned).collect(),
                left_out: choice.left_out(stages),
                notes,
            }
        };
        let mut candidates: Vec<_> = combinations.iter().map(candidate).collect();
        let pictures = self.offers(target, &sorted.images, sorted);
        let pictures: Vec<_> = pictures.iter().map(|offer| offer.file).collect();
        let has_shader = combinations
            .iter()
            .flat_map(Stages::values)
            .any(|file| choice.is_meant(file));
        let takes_pictures = self.accept_images && !has_shader && !pictures.is_empty();
        if takes_pictures {
            candidates.push(screenshots(&pictures));
        }
        let mut used = combinations
            .iter()
            .flat_map(|stages| sorted.used_in(stages));
        let is_absent =
            !takes_pictures && used.all(|routed| self.is_graded_elsewhere(target, routed));
        let limit = has_more.then(|| {
            format!("there are more choices of files than the limit of {CANDIDATES} that are tried")
        });
        HandIn {
            candidates,
            notes: limit.into_iter().collect(),
            absence: is_absent.then(|| absence(target, sorted.files, !pictures.is_empty())),
        }
    }

    fn is_graded_elsewhere(&self, target: &Target, routed: &Routed) -> bool {
        routed.route.is_some_and(|route| {
            route.exercise != target.name && self.graded.iter().any(|name| name == route.exercise)
        })
    }

    fn offers<'a>(&self, target: &Target, files: &[Routed<'a>], sorted: &Sorted) -> Vec<Offer<'a>> {
        let offer = |Routed {
                         file,
                         route,
                         possible,
                     }: &Routed<'a>| {
            // Work for the only exercise may bear another's name, but it is not in another's folder.
            let is_loose = self.graded.len() == 1
                && (possible.is_empty()
                    || possible
                        .iter()
                        .any(|route| route.evidence < Evidence::Folder));
            (is_loose || possible.iter().any(|route| route.exercise == target.name)).then(|| {
                Offer {
                    file,
                    is_routed: route.is_some_and(|route| route.exercise == target.name),
                    is_included: sorted.is_included(file),
                }
            })
        };
        files.iter().filter_map(offer).collect()
    }

    /// What is uncertain about grading this file as this exercise.
    fn doubt(&self, target: &Target, routed: &Routed) -> Option<String> {
        let (name, path) = (&target.name, &routed.file.source.name);
        let other = match routed.route {
            None if self.explicit => return None,
            None => {
                let why = "the only exercise that the class handed in";
                return Some(format!(
                    "`{path}` names no exercise, and is taken as {name}, {why}"
                ));
            }
            Some(route) if route.exercise == name => route.rival?,
            Some(route) => route.exercise,
        };
        Some(format!(
            "`{path}` is graded as {name}, though its path also suggests {other}"
        ))
    }
}

fn absence(target: &Target, files: &[File], has_pictures: bool) -> String {
    let names: Vec<_> = files.iter().map(|file| file.source.name.as_str()).collect();
    let (exercise, found) = (&target.name, listed(&names));
    match (has_pictures, names.is_empty()) {
        (true, _) => format!(
            "there is no shader for {exercise}, and screenshots are only graded with \
             --accept-images; the files are {found}"
        ),
        (false, true) => "no file that could be read was handed in".to_owned(),
        (false, false) => format!("there is no shader for {exercise} among {found}"),
    }
}

/// Of screenshots uploaded again under one name, the last counts.
fn screenshots(files: &[&File]) -> Candidate {
    let name = |file: &File| names::original(names::base(&file.source.name)).0;
    let (mut images, mut notes) = (Vec::new(), Vec::new());
    for wanted in files.iter().map(|file| name(file)).collect::<BTreeSet<_>>() {
        let copies: Vec<_> = files
            .iter()
            .copied()
            .filter(|file| name(file) == wanted)
            .collect();
        let (last, why) = latest(&copies);
        if copies.len() > 1 {
            let (name, count) = (&last[0].source.name, copies.len());
            notes.push(format!("of {count} copies, `{name}` is graded: it {why}"));
        }
        images.push(last[0]);
    }
    Candidate {
        work: Work::Images(images.iter().map(|file| file.source.clone()).collect()),
        late: images.iter().any(|file| file.upload.late),
        paths: paths(&images).into_iter().map(str::to_owned).collect(),
        left_out: Vec::new(),
        notes,
    }
}
