//! Lists the ways to fill an exercise's stages from a student's files, the likeliest first.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::attempts::{identity, latest};
use super::files::File;
use super::routing::{Target, Wanted};
use super::{names, words};
use crate::shader::{Slot, Stage};
use crate::verdict::limits::CANDIDATES;
use crate::verdict::listed;

/// A file that may be for the exercise.
#[derive(Clone, Copy)]
pub struct Offer<'a> {
    pub file: &'a File,
    /// Its path names the exercise.
    pub is_routed: bool,
    /// Another of the student's files includes it.
    pub is_included: bool,
}

/// A stage without a file is the starter's, or the one that the exercise gives.
pub type Stages<'a> = BTreeMap<Slot, &'a File>;

pub struct Choice<'a> {
    target: &'a Target,
    /// For each stage, from the likeliest.
    options: BTreeMap<Slot, Vec<Option<&'a File>>>,
    /// Files that replace earlier attempts, each with the end of a sentence that says so.
    replacing: Vec<(&'a File, String)>,
}

impl<'a> Choice<'a> {
    pub fn new(target: &'a Target, offers: &[Offer<'a>]) -> Choice<'a> {
        let mut choice = Choice {
            target,
            options: BTreeMap::new(),
            replacing: Vec::new(),
        };
        let stages: Vec<_> = offers
            .iter()
            .map(|offer| Stage::of(&offer.file.source))
            .collect();
        let wanted = target
            .slots
            .iter()
            .map(|wanted| (wanted.slot, Some(wanted)));
        for (place, slot) in wanted.chain(target.given.iter().map(|slot| (*slot, None))) {
            let stage = place.stage;
            // A file that a host includes has no `main`, and nothing else that tells its stage.
            let is_hosted = slot.is_some_and(|slot| slot.is_hosted());
            let fitting = offers.iter().zip(&stages).filter_map(|(offer, found)| {
                let is_starters =
                    slot.is_some_and(|slot| slot.starter == offer.file.source.base_name());
                let is_part = offer.is_included && !is_starters;
                let claim = |wanted: &Wanted| wanted.claim(&offer.file.source.name);
                let best = target.slots.iter().map(claim).max().unwrap_or(0);
                let fits = match (found, slot) {
                    // Only names tell apart the files of one stage.
                    (_, Some(own)) if choice.is_shared(stage) && best > 0 => {
                        claim(own) == best
                            && (best == usize::MAX || found.is_none_or(|found| found == stage))
                    }
                    (None, Some(_)) if choice.is_shared(stage) => false,
                    (Some(found), Some(_)) => *found == stage,
                    (Some(found), None) => *found == stage && !choice.is_untouched(offer.file),
                    (None, Some(_)) => is_hosted || !is_part,
                    (None, None) => false,
                };
                fits.then_some((offer, !is_part && (found.is_some() || is_hosted)))
            });
            let mut fitting: Vec<_> = fitting.collect();
            if fitting.len() > 1 {
                fitting
                    .sort_by_cached_key(|(offer, is_whole)| Reverse(choice.rank(offer, *is_whole)));
            }
            let files =
                choice.latest_of_each(fitting.iter().map(|(offer, _)| offer.file).collect());
            let is_handed_in = fitting
                .iter()
                .any(|(offer, is_whole)| *is_whole && choice.is_meant(offer.file));
            let mut options: Vec<_> = files.into_iter().map(Some).collect();
            match slot {
                None => options.insert(0, None),
                Some(_) if is_handed_in => {}
                Some(_) => options.insert(
                    usize::from(fitting.iter().any(|(_, is_whole)| *is_whole)),
                    None,
                ),
            }
            choice.options.insert(place, options);
        }
        choice
    }

    /// Whether the student edited it, and named it as the exercise asks.
    pub fn is_meant(&self, file: &File) -> bool {
        let name = &file.source.name;
        self.target.expects(name) && !words::is_put_aside(name) && !self.is_untouched(file)
    }

    fn is_shared(&self, stage: Stage) -> bool {
        self.target
            .slots
            .iter()
            .filter(|wanted| wanted.slot.stage == stage)
            .count()
            > 1
    }

    fn is_untouched(&self, file: &File) -> bool {
        self.target.handed_out.contains(&file.fingerprint)
    }

    fn rank(
        &self,
        &Offer {
            file, is_routed, ..
        }: &Offer,
        is_whole: bool,
    ) -> ([bool; 7], usize) {
        let name = &file.source.name;
        let used: BTreeSet<_> = words::split(&file.source.text()).into_iter().collect();
        let mut starters = self.target.slots.iter().map(|slot| &slot.starter);
        let signs = [
            !self.is_untouched(file),
            is_whole,
            self.target.expects(name),
            is_routed,
            !words::is_put_aside(name),
            // Source has lines to point at.
            !file.source.is_spirv(),
            starters.any(|starter| names::original(names::base(name)).0 == *starter),
        ];
        (signs, used.intersection(&self.target.vocabulary).count())
    }

    /// Leaves out earlier attempts and exact copies. An untouched starter is no attempt.
    fn latest_of_each(&mut self, mut files: Vec<&'a File>) -> Vec<&'a File> {
        let mut attempts: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for file in files.iter().filter(|file| !self.is_untouched(file)) {
            attempts.entry(identity(file)).or_default().push(*file);
        }
        for mut earlier in attempts.into_values().filter(|attempts| attempts.len() > 1) {
            let (last, why) = latest(&earlier);
            earlier.retain(|file| !contains(&last, file));
            files.retain(|file| !contains(&earlier, file));
            earlier.retain(|file| file.fingerprint != last[0].fingerprint);
            if !earlier.is_empty() {
                let said = format!("not {}: it {why}", listed(&paths(&earlier)));
                self.replacing
                    .extend(last.into_iter().map(|file| (file, said.clone())));
            }
        }
        // Copies in two folders may include different files.
        let mut seen = BTreeSet::new();
        files.retain(|file| {
            seen.insert((&file.source.bytes, file.upload.late, file.source.included()))
        });
        files
    }

    /// At most `CANDIDATES`, and whether there are more. Each has a stage that the student writes.
    pub fn combinations(&self) -> (Vec<Stages<'a>>, bool) {
        let mut all = vec![(0, Stages::new())];
        for (slot, options) in &self.options {
            // The student's own stages are varied before the exercise's are replaced.
            let step = if self.target.writes(slot.stage) { 2 } else { 3 };
            let extended = all.iter().flat_map(|(cost, stages)| {
                let options = options.iter().take(CANDIDATES + 2).enumerate();
                options.map(move |(rank, option)| {
                    let mut stages = stages.clone();
                    stages.extend(option.map(|file| (*slot, file)));
                    (cost + step * rank, stages)
                })
            });
            all = extended.collect();
            // A stage of many files would otherwise multiply without bound.
            all.sort_by_key(|(cost, _)| *cost);
            all.truncate(CANDIDATES.pow(3));
        }
        all.retain(|(_, stages)| {
            let distinct: BTreeSet<_> = stages
                .values()
                .map(|file| std::ptr::from_ref(*file))
                .collect();
            distinct.len() == stages.len()
                && stages.keys().any(|slot| self.target.writes(slot.stage))
        });
        all.sort_by_cached_key(|(cost, stages)| cost + mismatch(stages));
        let has_more = all.len() > CANDIDATES;
        (
            all.into_iter()
                .take(CANDIDATES)
                .map(|(_, stages)| stages)
                .collect(),
            has_more,
        )
    }

    /// What a reader should know about this way of filling the stages.
    pub fn notes(&self, stages: &Stages) -> Vec<String> {
        let mut notes = Vec::new();
        for (slot, options) in &self.options {
            let (name, others) = (
                slot.stage.name(),
                options.iter().flatten().copied().collect::<Vec<_>>(),
            );
            match stages.get(slot) {
                Some(file) => {
                    let replacing = self
                        .replacing
                        .iter()
                        .filter(|(last, _)| std::ptr::eq(*last, *file));
                    let path = &file.source.name;
                    notes.extend(replacing.map(|(_, said)| {
                        format!("`{path}` is graded as the {name} shader, {said}")
                    }));
                }
                None if self.is_shared(slot.stage) => {
                    let own = self
                        .target
                        .slots
                        .iter()
                        .filter(|wanted| wanted.slot == *slot);
                    notes.extend(own.map(|own| {
                        format!(
                            "no {} was handed in, so the starter's was used",
                            own.starter
                        )
                    }));
                }
                None if self.target.writes(slot.stage) => {
                    notes.push(format!(
                        "no {name} shader was handed in, so the starter's was used"
                    ));
                }
                None if others.is_empty() => {}
                None => notes.push(format!(
                    "{} was not used: the {name} stage is not the student's to write",
                    listed(&paths(&others))
                )),
            }
        }
        notes
    }

    /// Other work for the student's own stages, which this way leaves out.
    pub fn left_out(&self, stages: &Stages) -> Vec<String> {
        let own = self
            .options
            .iter()
            .filter(|(slot, _)| self.target.writes(slot.stage));
        let files = own.flat_map(|(_, options)| options.iter().flatten());
        let differs = |file: &&&File| {
            !self.is_untouched(file)
                && stages
                    .values()
                    .all(|used| used.fingerprint != file.fingerprint)
        };
        let names: BTreeSet<_> = files
            .filter(differs)
            .map(|file| file.source.name.clone())
            .collect();
        names.into_iter().collect()
    }
}

/// The stages of one program mostly share a folder and a name.
fn mismatch(stages: &Stages) -> usize {
    let names = || stages.values().map(|file| &file.source.name);
    let folders: BTreeSet<_> = names().map(|name| names::folder(name)).collect();
    let stems: BTreeSet<_> = names()
        .map(|name| names::original(names::stem(name)).0)
        .collect();
    3 * (folders.len() - 1) + stems.len() - 1
}

fn contains(files: &[&File], file: &File) -> bool {
    files.iter().any(|other| std::ptr::eq(*other, file))
}

pub fn paths<'a>(files: &[&'a File]) -> Vec<&'a str> {
    files.iter().map(|file| file.source.name.as_str()).collect()
}
