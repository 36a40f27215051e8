//! Finds the folders whose contents are students. A layout with two readings is refused.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};

use super::archive::Allowance;
use super::entry::Entry;
use super::names::{self, FileKind};
use super::roster::{self, Place, Roster};
use super::routing::{self, Target};
use super::words;
use crate::verdict::listed;

/// Among more than this many, an archive is a student's unless its name says otherwise.
const MOST_ARCHIVES_OPENED: usize = 16;
const DEEPEST: usize = 8;

pub struct Layout<'a> {
    targets: &'a [Target],
    /// The words of the exercises' and the starters' names.
    known: BTreeSet<String>,
    /// How far down the teacher says that the students are.
    depth: Option<usize>,
    roster: Roster,
}

/// One name in a folder, with all that lies under it.
struct Child {
    /// Without an archive's or a shader's extension.
    name: String,
    entries: Vec<Entry>,
    inside: OnceCell<Vec<Entry>>,
}

/// What a folder's contents suggest about it.
#[derive(Default)]
struct Look {
    /// It has work that is under nobody else's name.
    has_own_work: bool,
    /// The names in it that could be people's, and have work.
    people: Vec<String>,
    /// The most of these that have work for one exercise.
    rivals: usize,
    /// The most folders of any name that have.
    copies: usize,
    archives: usize,
    /// The students that Canvas's or Moodle's names show.
    downloaded: usize,
    /// Its folders that are named for holding students, and do.
    sections: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Reading {
    Student,
    Students,
    Unclear,
}

impl<'a> Layout<'a> {
    pub fn read(
        entries: Vec<Entry>,
        targets: &'a [Target],
        depth: Option<usize>,
    ) -> Result<Roster> {
        let mut layout = Layout {
            targets,
            known: targets.iter().flat_map(Target::words).collect(),
            depth,
            roster: Roster::default(),
        };
        layout.divide(&Place::default(), entries)?;
        Ok(layout.roster)
    }

    fn divide(&mut self, place: &Place, entries: Vec<Entry>) -> Result<()> {
        let (labelled, children) = children(entries);
        let is_alone = labelled.is_empty()
            && children.iter().filter(|c| c.is_container()).count() == 1
            && children
                .iter()
                .all(|child| child.is_container() || !self.has_work(child));
        let holds_students = match self.depth {
            Some(depth) => (children
                .iter()
                .map(|c| c.is_container() && place.depth + 1 < depth))
            .collect(),
            None => self.holders(place, &children, is_alone, !labelled.is_empty())?,
        };
        labelled
            .into_iter()
            .for_each(|entry| self.roster.add(place, entry));
        for (child, holds_students) in children.into_iter().zip(holds_students) {
            if !holds_students || child.inside().is_empty() {
                child
                    .entries
                    .into_iter()
                    .for_each(|entry| self.roster.add(place, entry));
                continue;
            }
            let name = child.entries[0].top();
            let is_exercise = !is_alone && routing::named_in(name, self.targets).is_some();
            let inner = place.inside(name, is_exercise);
            let note = format!("students were found inside `{}`", inner.path);
            self.roster.notes.push(note);
            self.divide(&inner, child.inside().to_vec())?;
        }
        Ok(())
    }

    /// Which of a folder's children hold students.
    fn holders(
        &self,
        place: &Place,
        children: &[Child],
        is_alone: bool,
        has_labels: bool,
    ) -> Result<Vec<bool>> {
        let few = children.len() <= MOST_ARCHIVES_OPENED;
        let looks: Vec<_> = children
            .iter()
            .map(|c| self.look(c, few, place.depth))
            .collect();
        let all = || children.iter().zip(&looks);
        let mut readings: Vec<_> = all()
            .map(|(c, look)| self.reading(c, look, is_alone))
            .collect();
        let undecided: Vec<_> = (0..children.len())
            .filter(|at| readings[*at] == Reading::Student && self.has_work(&children[*at]))
            .collect();
        let is_plain = |at: &usize| !looks[*at].is_collection() && looks[*at].downloaded < 2;
        let has_students = has_labels
            || undecided.iter().any(|at| {
                is_plain(at) && (looks[*at].has_own_work || looks[*at].people.is_empty())
            });
        let plain = undecided.iter().filter(|at| is_plain(at)).count();
        for &at in &undecided {
            readings[at] = match &looks[at] {
                look if look.downloaded > 1 && plain == 0 => Reading::Students,
                look if look.downloaded > 1 => Reading::Unclear,
                look if look.is_collection() && !has_students && 2 * plain <= undecided.len() => {
                    Reading::Unclear
                }
                _ => Reading::Student,
            };
        }
        if let Some(at) = readings
            .iter()
            .position(|reading| *reading == Reading::Unclear)
        {
            bail!(unclear(place, &children[at], &looks[at]));
        }
        let names = || undecided.iter().map(|at| children[*at].entries[0].top());
        if !has_labels
            && !readings.contains(&Reading::Students)
            && undecided
                .iter()
                .all(|at| self.personal(&children[*at].name).is_none())
            && undecided
                .iter()
                .any(|at| self.names_its_work(&children[*at]))
        {
            bail!(
                "{} would be students, but these are names of work: for one student's files pass \
                 --student NAME, or else --student-depth {}",
                listed(&names().collect::<Vec<_>>()),
                place.depth + 1
            );
        }
        Ok(readings
            .iter()
            .map(|reading| *reading == Reading::Students)
            .collect())
    }

    /// What a child is, whatever its neighbours are.
    fn reading(&self, child: &Child, look: &Look, is_alone: bool) -> Reading {
        let name = &child.name;
        let is_nobodys = self.personal(name).is_none();
        let says_students = words::says_students(name);
        let is_holder = is_nobodys
            && (says_students
                || words::says_task(name)
                || routing::named_in(name, self.targets).is_some());
        let may_hold = is_alone || is_nobodys || says_students;
        let people = look.people.len();
        let has_several = look.rivals > 1 || look.archives > 1 || look.sections > 1;
        match () {
            _ if look.downloaded > 1 && may_hold => Reading::Students,
            _ if look.downloaded == 1 && is_holder => Reading::Students,
            _ if look.has_own_work => match may_hold && (look.rivals > 1 || look.sections > 1)
                || is_alone && is_holder && look.copies > 1
            {
                true => Reading::Unclear,
                false => Reading::Student,
            },
            _ if is_holder && people + look.sections > 0 || may_hold && has_several => {
                Reading::Students
            }
            _ if look.rivals > 2 || look.sections > 1 || may_hold && people > 1 => Reading::Unclear,
            _ => Reading::Student,
        }
    }

    fn look(&self, child: &Child, open_archives: bool, depth: usize) -> Look {
        let is_open = !child.is_archive() || open_archives || words::says_students(&child.name);
        if !is_open || depth > DEEPEST {
            return Look {
                has_own_work: true,
                ..Look::default()
            };
        }
        let (labelled, mut children) = children(child.inside().to_vec());
        children.retain(|child| self.has_work(child));
        let ids: BTreeSet<_> = labelled
            .iter()
            .filter_map(roster::label)
            .map(|label| label.id)
            .collect();
        let owner = self.personal(&child.name);
        // In somebody's own folder, their name again or a short number is a part of their work.
        let person = |inner: &Child| {
            let is_count = |name: &String| name.len() < 3 && name.parse::<u8>().is_ok();
            let name = self.personal(&inner.name);
            name.filter(|name| {
                owner
                    .as_ref()
                    .is_none_or(|owner| owner != name && !is_count(name))
            })
        };
        if let [only] = &children[..]
            && only.is_container()
            && ids.is_empty()
        {
            let inner = self.look(only, open_archives, depth + 1);
            if person(only).is_none() || inner.is_collection() || inner.downloaded > 1 {
                return inner;
            }
        }

        let mut look = Look {
            downloaded: ids.len(),
            ..Look::default()
        };
        let (mut people, mut loose) = (BTreeMap::new(), BTreeMap::new());
        let mut by_exercise: BTreeMap<_, (BTreeSet<_>, usize)> = BTreeMap::new();
        for inner in &children {
            let shown = inner.entries[0].top().to_owned();
            if !inner.is_container() {
                match person(inner).filter(|_| owner.is_none()) {
                    Some(person) => _ = loose.insert(person, shown),
                    None => look.has_own_work = true,
                }
                continue;
            }
            if words::says_students(&inner.name) {
                let below = self.look(inner, open_archives, depth + 1);
                if self.reading(inner, &below, false) == Reading::Students {
                    look.sections += below.people.len().max(below.downloaded).max(1);
                    continue;
                }
            }
            let routes = inner
                .entries
                .iter()
                .filter_map(|entry| self.exercise_of(entry));
            for exercise in routes.collect::<BTreeSet<_>>() {
                let (rivals, copies) = by_exercise.entry(exercise).or_default();
                rivals.extend(person(inner));
                *copies += 1;
            }
            match person(inner) {
                Some(person) => {
                    let is_new = people.insert(person, shown).is_none();
                    look.archives += usize::from(is_new && inner.is_archive());
                }
                None => look.has_own_work = true,
            }
        }
        match loose.len() + people.len() {
            1 => look.has_own_work |= people.is_empty(),
            _ => people.extend(loose),
        }
        look.people = people.into_values().collect();
        look.rivals = by_exercise
            .values()
            .map(|(rivals, _)| rivals.len())
            .max()
            .unwrap_or(0);
        look.copies = by_exercise
            .values()
            .map(|(_, copies)| *copies)
            .max()
            .unwrap_or(0);
        look
    }

    fn personal(&self, name: &str) -> Option<String> {
        words::personal(name, &self.known)
    }

    fn exercise_of(&self, entry: &Entry) -> Option<&'a str> {
        let may_be_work = names::kind(&entry.path) != FileKind::Other;
        let path = Some(&entry.path)
            .filter(|path| may_be_work && !entry.is_folder() && !names::is_litter(path))?;
        Some(routing::route(path, self.targets, &[])?.exercise)
    }

    /// Whether its own name is that of the exercise that its files are for.
    fn names_its_work(&self, child: &Child) -> bool {
        routing::route(child.entries[0].top(), self.targets, &[]).is_some_and(|named| {
            let mut own = child.entries.iter().filter_map(|e| self.exercise_of(e));
            own.all(|exercise| exercise == named.exercise)
        })
    }

    fn has_work(&self, child: &Child) -> bool {
        (child.entries.iter())
            .any(|entry| names::is_work(&entry.path) || self.exercise_of(entry).is_some())
    }
}

impl Look {
    fn is_collection(&self) -> bool {
        self.rivals > 1 || !self.has_own_work && (self.people.len() > 1 || self.sections > 1)
    }
}

impl Child {
    fn is_folder(&self) -> bool {
        (self.entries.iter()).any(|entry| entry.is_folder() || entry.path.contains('/'))
    }

    fn is_archive(&self) -> bool {
        !self.is_folder() && names::kind(&self.entries[0].path) == FileKind::Archive
    }

    fn is_container(&self) -> bool {
        self.is_folder() || self.is_archive()
    }

    /// Nothing for a file, or for an archive that does not open.
    fn inside(&self) -> &[Entry] {
        self.inside.get_or_init(|| {
            if self.is_archive() {
                return Allowance::STUDENT
                    .clone()
                    .open(&self.entries[0])
                    .unwrap_or_default();
            }
            let lifted = |entry: &Entry| {
                let path = entry.path.split_once('/')?.1.to_owned();
                Some(Entry {
                    path,
                    ..entry.clone()
                })
            };
            self.entries.iter().filter_map(lifted).collect()
        })
    }
}

/// The entries that have Canvas's or Moodle's names, and the rest by their first name.
fn children(entries: Vec<Entry>) -> (Vec<Entry>, Vec<Child>) {
    let (mut labelled, mut by_top) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for entry in entries.into_iter().filter(roster::counts) {
        match roster::label(&entry) {
            Some(_) => labelled.push(entry),
            None => by_top
                .entry(entry.top().to_owned())
                .or_default()
                .push(entry),
        }
    }
    let child = |(name, entries): (String, _)| {
        let mut child = Child {
            name,
            entries,
            inside: OnceCell::new(),
        };
        if !child.is_folder() {
            child.name = names::owner(&child.name).to_owned();
        }
        child
    };
    (labelled, by_top.into_iter().map(child).collect())
}

fn unclear(place: &Place, child: &Child, look: &Look) -> String {
    let (name, depth) = (
        place.inside(child.entries[0].top(), false).path,
        place.depth + 1,
    );
    let cause = match () {
        _ if look.downloaded > 1 => "a download from Canvas or Moodle".to_owned(),
        _ if look.people.len() > 1 => format!("work under {}", listed(&look.people)),
        _ => "work in several folders".to_owned(),
    };
    format!(
        "`{name}` could be one student or several, as it holds {cause}: pass --student-depth {depth} \
         if it is one, or --student-depth {} if the students are directly inside it. --dry-run shows the result",
        depth + 1
    )
}
