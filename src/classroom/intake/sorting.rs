//! Sorts one student's files into the exercises of the assignment.

use std::collections::BTreeSet;

use serde::Serialize;

use super::choice::Choice;
use super::files::{File, Files};
use super::names::{self, FileKind};
use super::routing::{Evidence, Route, Routed, Target, route_all};
use super::{Assignment, includes, listed};
use crate::shader::{SourceFile, Submission};
use crate::verdict::{Finding, Kind};

/// What one student has for one exercise.
pub struct HandIn {
    pub work: Option<Work>,
    pub late: bool,
    pub findings: Vec<Finding>,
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

impl Assignment {
    /// One hand-in for each graded exercise, in their order.
    pub(super) fn sort(&self, all: &Files) -> Vec<HandIn> {
        let shaders = route_all(self.whole_shaders(&all.files), &self.targets, &self.graded);
        let images = all.files.iter().filter(|file| file.kind == FileKind::Image);
        let images = route_all(images, &self.targets, &self.graded);
        let targets = self.graded.iter();
        let targets = targets.filter_map(|name| self.targets.iter().find(|t| t.name == *name));
        let hand_in = |target| self.hand_in(target, &shaders, &images, &all.files);
        let mut hand_ins: Vec<_> = targets.map(hand_in).collect();

        // What concerns no one exercise goes where it may explain an absence, or else first.
        let mut doubts = all.notes.clone();
        let strays = paths(shaders.iter().filter(|(_, route)| route.is_none()));
        if self.graded.len() > 1 && !strays.is_empty() {
            let strays = listed(&strays);
            doubts.push(format!(
                "not graded, as no folder or name tells the exercise: {strays}"
            ));
        }
        let used = hand_ins
            .iter()
            .flat_map(|hand_in| &hand_in.work)
            .flat_map(Work::files);
        let used: BTreeSet<_> = used.map(|file| &file.bytes).collect();
        let elsewhere = paths(shaders.iter().filter(|(file, route)| {
            route.is_some_and(|route| {
                route.evidence < Evidence::Folder
                    && !self.graded.iter().any(|name| name == route.exercise)
            }) && !used.contains(&file.source.bytes)
        }));
        if !elsewhere.is_empty() {
            let elsewhere = listed(&elsewhere);
            doubts.push(format!(
                "not graded, as the name is another exercise's: {elsewhere}"
            ));
        }
        let complete = hand_ins.iter().all(|hand_in| hand_in.work.is_some());
        for (index, hand_in) in hand_ins.iter_mut().enumerate() {
            if hand_in.work.is_none() || complete && index == 0 {
                hand_in.findings.extend(as_findings(&doubts));
            }
        }
        hand_ins
    }

    /// Shaders that are not merely a part of another one.
    fn whole_shaders<'a>(&self, files: &'a [File]) -> impl Iterator<Item = &'a File> {
        let shaders = || files.iter().filter(|file| file.kind == FileKind::Shader);
        let included = shaders().flat_map(|file| {
            let paths = file.source.included().into_iter();
            paths.filter(|path| *path != file.source.name)
        });
        let included: BTreeSet<_> = included.collect();
        let is_part = move |file: &File| {
            let name = &file.source.name;
            let mut slots = self.targets.iter().flat_map(|target| &target.slots);
            (included.contains(name) || included.contains(&names::original(name).0))
                && !slots.any(|slot| slot.starter == names::base(name))
        };
        shaders().filter(move |file| !is_part(file))
    }

    fn hand_in(
        &self,
        target: &Target,
        shaders: &[Routed],
        images: &[Routed],
        files: &[File],
    ) -> HandIn {
        let mut notes = Vec::new();
        let choice = self.candidates(target, shaders);
        let stages = choice.stages(&mut notes);
        for (file, route) in shaders {
            if stages.values().any(|chosen| std::ptr::eq(*chosen, *file)) {
                notes.extend(self.doubt(target, &file.source.name, route.as_ref()));
            }
        }
        let pictures = self.candidates(target, images);
        let pictures = [pictures.routed, pictures.loose].concat();
        let (work, late) = if !stages.is_empty() {
            let (submission, late) = includes::gather(target.pass, &stages, files, &mut notes);
            (Some(Work::Shaders(submission)), late)
        } else if self.accept_images && !pictures.is_empty() {
            let images = latest_images(&pictures, &mut notes);
            let late = images.iter().any(|file| file.upload.late);
            let images = images.iter().map(|file| file.source.clone());
            (Some(Work::Images(images.collect())), late)
        } else {
            notes.insert(0, absence(target, files, !pictures.is_empty()));
            (None, false)
        };
        notes.extend(late.then(|| "handed in late".to_owned()));
        let findings = as_findings(&notes);
        HandIn {
            work,
            late,
            findings,
        }
    }

    fn candidates<'a>(&self, target: &'a Target, files: &[Routed<'a>]) -> Choice<'a> {
        let with = |wanted: &dyn Fn(Option<&Route>) -> bool| -> Vec<&File> {
            let files = files.iter().filter(|(_, route)| wanted(route.as_ref()));
            files.map(|(file, _)| *file).collect()
        };
        let routed = with(&|route| route.is_some_and(|route| route.exercise == target.name));
        // Work for the only exercise may bear another's name, but it is not in another's folder.
        let misnamed = |route: &Route| routed.is_empty() && route.evidence < Evidence::Folder;
        let loose = with(&|route| self.graded.len() == 1 && route.is_none_or(misnamed));
        Choice {
            target,
            routed,
            loose,
        }
    }

    /// What is uncertain about grading this file as this exercise.
    fn doubt(&self, target: &Target, path: &str, route: Option<&Route>) -> Option<String> {
        let name = &target.name;
        let other = match route {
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

/// Of screenshots uploaded again under one name, the last.
fn latest_images<'a>(files: &[&'a File], notes: &mut Vec<String>) -> Vec<&'a File> {
    let name = |file: &File| names::original(names::base(&file.source.name)).0;
    let names: BTreeSet<_> = files.iter().map(|file| name(file)).collect();
    let pick = |wanted: String| {
        let copies: Vec<_> = files
            .iter()
            .copied()
            .filter(|file| name(file) == wanted)
            .collect();
        let (best, why) = super::choice::latest(&copies);
        if copies.len() > 1 {
            let (name, count) = (&best.source.name, copies.len());
            notes.push(format!("of {count} copies, `{name}` is graded: it {why}"));
        }
        best
    };
    names.into_iter().map(pick).collect()
}

fn paths<'a>(files: impl Iterator<Item = &'a Routed<'a>>) -> Vec<&'a str> {
    files.map(|(file, _)| file.source.name.as_str()).collect()
}

/// A whole project handed in can raise a doubt for each of its files.
fn as_findings(notes: &[String]) -> Vec<Finding> {
    const SHOWN: usize = 20;
    let more = (notes.len() > SHOWN).then(|| format!("and {} more notes", notes.len() - SHOWN));
    let shown = notes.iter().take(SHOWN).cloned().chain(more);
    shown.map(|note| Finding::new(Kind::Intake, note)).collect()
}
