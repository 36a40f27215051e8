//! Finds the exercise that a file is for, from its folders and its name.

use std::collections::{BTreeMap, BTreeSet};

use super::files::{File, Fingerprint};
use super::names::{self, FileKind, folded};
use super::{partners, words};
use crate::grade::Stamp;
use crate::shader::{Slot, Stage, text};

/// The names by which files find one exercise.
#[derive(Clone, Debug)]
pub struct Target {
    pub name: String,
    pub slots: Vec<Wanted>,
    /// Those of the student's last pass that they do not write, and a file of theirs may replace.
    pub given: Vec<Slot>,
    /// The starters and the given stages.
    pub handed_out: Vec<Fingerprint>,
    /// The words of the starters' code, which work that grew from them shares.
    pub vocabulary: BTreeSet<String>,
    /// The name and the title, folded once for the thousands of paths that they are sought in.
    folded: [String; 2],
}

/// A file that the student writes.
#[derive(Clone, Debug)]
pub struct Wanted {
    pub slot: Slot,
    pub starter: String,
    /// Both folded.
    stem: String,
    hand_in: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Route<'a> {
    pub exercise: &'a str,
    pub evidence: Evidence,
    /// Another exercise that the path also names.
    pub rival: Option<&'a str>,
}

/// From the weakest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// The file has a starter's name, as many an unrelated `light.frag` does.
    StarterName,
    FileName,
    Folder,
}

/// A file whose route is not settled yet.
#[derive(Clone, Copy)]
pub struct Named<'a> {
    pub file: &'a File,
    /// Where its whole path sends it, and where its name alone would.
    pub found: Option<Route<'a>>,
    pub by_name: Option<Route<'a>>,
}

pub struct Routed<'a> {
    pub file: &'a File,
    /// The likeliest.
    pub route: Option<Route<'a>>,
    /// All that it could be for. Another file can add to these, and never takes one away.
    pub possible: Vec<Route<'a>>,
}

/// Routes one student's files. `graded` breaks ties between exercises whose files have one name.
pub fn route_all<'a>(
    files: impl Iterator<Item = &'a File>,
    targets: &'a [Target],
    graded: &[String],
) -> Vec<Routed<'a>> {
    let read = |file: &'a File| Named {
        file,
        found: route_file(file, targets, graded),
        by_name: route(names::base(&file.source.name), targets, graded)
            .or_else(|| namesakes(file, targets, graded).first().copied()),
    };
    let all: Vec<_> = files.map(read).collect();
    let expected = |file: &File, name: &str| {
        targets
            .iter()
            .any(|target| target.name == name && target.expects(names::base(&file.source.name)))
    };
    let sent_to = |name: &'a str| {
        let there = move |other: &&Named| other.found.is_some_and(|route| route.exercise == name);
        all.iter().filter(there).map(|other| other.file)
    };
    // A folder named after one exercise may hold the whole assignment. A file that this exercise
    // has no use for goes where its own name says.
    let moved = |named: &Named<'a>| {
        let (folder, own) = (named.found?.exercise, named.by_name?);
        let spare = !expected(named.file, folder) && sent_to(folder).any(|f| expected(f, folder));
        let rival = Some(folder);
        spare.then_some(Route { rival, ..own })
    };
    let mut folders: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for named in &all {
        let folder = names::folder(&named.file.source.name);
        folders.entry(folder).or_default().push(*named);
    }
    let settled = |named: &Named<'a>| {
        let folder = &folders[names::folder(&named.file.source.name)];
        let (partners, moved) = (partners::routes(named, folder, targets), moved(named));
        let partner = partners
            .first()
            .copied()
            .filter(|_| !partners::is_confirmed(named, folder));
        let route = partner
            .or(moved.filter(|route| sent_to(route.exercise).next().is_none()))
            .or(named.found);
        let is_open = self::route(&named.file.source.name, targets, graded).is_none();
        let namesakes = is_open
            .then(|| namesakes(named.file, targets, graded))
            .into_iter()
            .flatten();
        let others = named
            .found
            .into_iter()
            .chain(partners)
            .chain(moved)
            .chain(namesakes);
        Routed {
            file: named.file,
            route,
            possible: route.into_iter().chain(others).collect(),
        }
    };
    all.iter().map(settled).collect()
}

fn route_file<'a>(file: &File, targets: &'a [Target], graded: &[String]) -> Option<Route<'a>> {
    // A screenshot of ours says what it shows.
    let stamp = (file.kind == FileKind::Image)
        .then(|| Stamp::read(&file.source.bytes))
        .flatten();
    let stamped = stamp.and_then(|stamp| targets.iter().find(|t| t.name == stamp.exercise));
    let stamped = stamped.map(|target| Route {
        exercise: &target.name,
        evidence: Evidence::Folder,
        rival: None,
    });
    let named = || route(&file.source.name, targets, graded);
    stamped
        .or_else(named)
        .or_else(|| namesakes(file, targets, graded).first().copied())
}

/// The exercises whose starters share the file's name, and for which its code does not speak less
/// than for another. Graded ones go before the rest.
fn namesakes<'a>(file: &File, targets: &'a [Target], graded: &[String]) -> Vec<Route<'a>> {
    let shares_name = |target: &&Target| {
        target
            .slots
            .iter()
            .any(|wanted| wanted.claim(&file.source.name) == usize::MAX)
    };
    let mut found: Vec<_> = targets.iter().filter(shares_name).collect();
    if found.len() < 2 || file.kind != FileKind::Shader {
        return Vec::new();
    }
    if found.iter().any(|target| graded.contains(&target.name)) {
        found.retain(|target| graded.contains(&target.name));
    }
    let used: BTreeSet<_> = words::split(&text::code(&file.source.text()))
        .into_iter()
        .filter(|word| found.iter().any(|target| target.vocabulary.contains(word)))
        .collect();
    let likeness = |target: &Target| {
        100 * used.intersection(&target.vocabulary).count()
            / used.union(&target.vocabulary).count().max(1)
    };
    found.sort_by_cached_key(|target| std::cmp::Reverse(likeness(target)));
    // Without the teacher's word, only code that is far more like one starter tells.
    let is_clear = found
        .get(1)
        .is_none_or(|second| 2 * likeness(found[0]) > 3 * likeness(second));
    if !graded.contains(&found[0].name) {
        found.truncate(usize::from(is_clear));
    }
    found
        .iter()
        .map(|target| Route {
            exercise: &target.name,
            evidence: Evidence::StarterName,
            rival: None,
        })
        .collect()
}

pub fn route<'a>(path: &str, targets: &'a [Target], graded: &[String]) -> Option<Route<'a>> {
    let file = folded(names::stem(&names::original(names::base(path)).0));
    let by_folder = path
        .rsplit('/')
        .skip(1)
        .find_map(|folder| named_in(folder, targets));
    let only = |matches: &dyn Fn(&Wanted) -> bool| {
        let found = targets
            .iter()
            .filter(|target| target.slots.iter().any(matches));
        let mut found: Vec<_> = found.map(|target| target.name.as_str()).collect();
        if found.len() > 1 {
            found.retain(|name| graded.iter().any(|graded| graded == name));
        }
        (found.len() == 1).then(|| found[0])
    };
    let by_name = named_in(names::base(path), targets).or_else(|| only(&|s| s.is_hand_in(&file)));
    let (exercise, evidence) = match (by_folder, by_name) {
        (Some(exercise), _) => (exercise, Evidence::Folder),
        (None, Some(exercise)) => (exercise, Evidence::FileName),
        (None, None) => (only(&|s| s.stem == file)?, Evidence::StarterName),
    };
    let own = |target: &Target| target.name == exercise && target.expects(path);
    let rival = by_name.filter(|name| *name != exercise && !targets.iter().any(own));
    Some(Route {
        exercise,
        evidence,
        rival,
    })
}

/// The exercise with the longest name that `part` holds, or whose title it is.
pub fn named_in<'a>(part: &str, targets: &'a [Target]) -> Option<&'a str> {
    let part = folded(part);
    let holds = |target: &&Target| {
        let [name, title] = &target.folded;
        // `lab1` is not named by `lab12`.
        let goes_on = |at: usize| part[at + name.len()..].starts_with(|c: char| c.is_numeric());
        let numbered = name.ends_with(|c: char| c.is_numeric());
        part.match_indices(name)
            .any(|(at, _)| !(numbered && goes_on(at)))
            || !part.is_empty() && part == *title
    };
    let longest = targets
        .iter()
        .filter(holds)
        .max_by_key(|target| target.name.len());
    longest.map(|target| target.name.as_str())
}

impl Target {
    pub fn new(name: &str, title: &str, slots: Vec<Wanted>) -> Target {
        Target {
            name: name.to_owned(),
            slots,
            given: Vec::new(),
            handed_out: Vec::new(),
            vocabulary: BTreeSet::new(),
            folded: [name, title].map(folded),
        }
    }

    /// Whether the file's own name is one that this exercise asks for, or grew from one.
    pub fn expects(&self, path: &str) -> bool {
        let file = folded(names::stem(path));
        let asked = |slot: &Wanted| file.starts_with(&slot.stem) || slot.is_hand_in(&file);
        file.contains(&self.folded[0]) || self.slots.iter().any(asked)
    }

    /// Those of its name and of its files' names.
    pub fn words(&self) -> Vec<String> {
        let files = self
            .slots
            .iter()
            .flat_map(|slot| [&slot.stem].into_iter().chain(&slot.hand_in));
        let names = [&self.name, &self.folded[0]].into_iter().chain(files);
        let words = names.flat_map(|name| words::split(name));
        words.filter(|word| word.len() > 2).collect()
    }

    pub fn writes(&self, stage: Stage) -> bool {
        self.slots.iter().any(|wanted| wanted.slot.stage == stage)
    }
}

impl Wanted {
    pub fn new(slot: Slot, starter: &str, hand_in: &[String]) -> Wanted {
        Wanted {
            slot,
            starter: starter.to_owned(),
            stem: folded(names::stem(starter)),
            hand_in: hand_in.iter().map(|name| folded(name)).collect(),
        }
    }

    /// Whether the file is a part of a stage, as its lack of a stage's extension shows.
    pub fn is_hosted(&self) -> bool {
        Stage::from_extension(&self.starter).is_none()
    }

    /// How much of a path's name is this file's: 0 for none of it.
    pub fn claim(&self, path: &str) -> usize {
        let file = folded(names::stem(&names::original(names::base(path)).0));
        match () {
            _ if file == self.stem || self.is_hand_in(&file) => usize::MAX,
            _ => self.stem.len() * usize::from(file.contains(&self.stem)),
        }
    }

    fn is_hand_in(&self, file: &str) -> bool {
        self.hand_in.iter().any(|name| file.starts_with(name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folders_go_before_names() {
        let target = |name: &str, starter: &str, hand_in: &str| {
            let slot = Wanted::new(
                Slot {
                    pass: 0,
                    stage: Stage::Fragment,
                    part: 0,
                },
                starter,
                &[hand_in.into()],
            );
            Target::new(name, &format!("About {starter}"), vec![slot])
        };
        let targets = [
            target("lab-1", "one.frag", "BRDF1"),
            target("soft-glow", "main.frag", "BRDF2"),
            target("soft-glow-extra", "main.frag", "BRDF3"),
        ];
        let graded = ["soft-glow".to_owned()];
        for (path, expected) in [
            ("hw.zip/03 Soft_Glow/src/x.frag", Some(("soft-glow", None))),
            ("SoftGlowExtra.zip/x.frag", Some(("soft-glow-extra", None))),
            ("jo-soft-glow (1).frag", Some(("soft-glow", None))),
            ("lab1/soft-glow.frag", Some(("lab-1", Some("soft-glow")))),
            ("brdf2Frag-3.spv", Some(("soft-glow", None))),
            ("One-2.frag", Some(("lab-1", None))),
            ("main.frag", Some(("soft-glow", None))),
            ("lab12/x.frag", None),
        ] {
            let found = route(path, &targets, &graded).map(|r| (r.exercise, r.rival));
            assert_eq!(found, expected, "{path}");
        }
        assert_eq!(route("main.frag", &targets, &[]), None);
    }
}
