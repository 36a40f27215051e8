//! Finds the gradebook's rows for each student or team. A mark that fits no one row gets none.

use std::collections::{BTreeMap, BTreeSet};

use super::{Layout, Person};
use crate::classroom::intake::{Lms, Student, folded};

/// Indices of the layout's people, by what may name them.
type Index = BTreeMap<String, BTreeSet<usize>>;

pub struct Placement {
    /// For each student, the people who get their mark.
    pub people: Vec<Vec<usize>>,
    /// The students whose Canvas download has another name than their row, as a group's has.
    pub renamed: Vec<usize>,
}

struct Finder<'a> {
    layout: &'a Layout,
    by_id: Index,
    /// By anything that a folder may be named.
    by_name: Index,
    by_letters: Index,
    by_team: Index,
    /// A Canvas quiz puts nothing between a name, which may end in digits, and the id.
    by_name_and_id: Index,
}

pub fn place(layout: &Layout, students: &[&Student]) -> Placement {
    let finder = Finder::new(layout);
    let mut people: Vec<_> = students
        .iter()
        .map(|student| finder.find(student))
        .collect();
    let mut claims = vec![0; layout.people.len()];
    people
        .iter()
        .flatten()
        .for_each(|person| claims[*person] += 1);
    people
        .iter_mut()
        .for_each(|own| own.retain(|person| claims[*person] == 1));
    let is_renamed = |index: &usize| {
        let student = students[*index];
        let differs =
            |person: &usize| letters(&layout.people[*person].name) != letters(&student.name);
        layout.lms == Lms::Canvas
            && student.lms == Some(Lms::Canvas)
            && people[*index].iter().any(differs)
    };
    let renamed = (0..students.len()).filter(is_renamed).collect();
    Placement { people, renamed }
}

impl<'a> Finder<'a> {
    fn new(layout: &'a Layout) -> Finder<'a> {
        let index = |keys: &dyn Fn(&Person) -> Vec<String>| {
            let mut index = Index::new();
            for (number, person) in layout.people.iter().enumerate() {
                for key in keys(person).into_iter().filter(|key| !key.is_empty()) {
                    index.entry(key).or_default().insert(number);
                }
            }
            index
        };
        Finder {
            layout,
            by_id: index(&|person| vec![person.id.clone()]),
            by_name: index(&names),
            by_letters: index(&|person| vec![letters(&person.name)]),
            by_team: index(&|person| person.teams.iter().map(|team| team_key(team)).collect()),
            by_name_and_id: index(&|person| vec![ascii(&person.name) + &person.id]),
        }
    }

    fn find(&self, student: &Student) -> Vec<usize> {
        let name = &student.name;
        let id = student
            .lms_id
            .as_ref()
            .filter(|_| student.lms == Some(self.layout.lms));
        let found = match (id, self.layout.lms) {
            (Some(id), Lms::Canvas) => self.in_canvas(name, id),
            // Teams and participants are numbered apart, so an id alone names nobody.
            (Some(_), Lms::Moodle) if self.by_team.contains_key(&team_key(name)) => {
                return self.team(name);
            }
            (Some(id), Lms::Moodle) => {
                only(&self.by_id, id).filter(|person| is_named(&self.layout.people[*person], name))
            }
            (None, _) if self.by_name.contains_key(&folded(name)) => {
                only(&self.by_name, &folded(name))
            }
            (None, _) => return self.team(name),
        };
        Vec::from_iter(found)
    }

    fn in_canvas(&self, name: &str, id: &str) -> Option<usize> {
        only(&self.by_name_and_id, &(ascii(name) + id)).or_else(|| {
            let person = only(&self.by_id, id)?;
            // An anonymous id may be all digits.
            let namesakes = self.by_letters.get(&letters(name));
            namesakes
                .map_or(name != "anon", |people| people.contains(&person))
                .then_some(person)
        })
    }

    /// Of teams whose names differ only in case or punctuation, only an exact name finds one.
    fn team(&self, name: &str) -> Vec<usize> {
        let key = team_key(name);
        let mut teams: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for person in self.by_team.get(&key).into_iter().flatten() {
            let team = self.layout.people[*person]
                .teams
                .iter()
                .find(|team| team_key(team) == key);
            teams
                .entry(team.map_or("", String::as_str))
                .or_default()
                .push(*person);
        }
        if teams.len() > 1 {
            teams.retain(|team, _| team.replace('_', " ") == name.replace('_', " "));
        }
        let is_clear = teams.len() == 1;
        teams.into_values().flatten().filter(|_| is_clear).collect()
    }
}

fn only(index: &Index, key: &str) -> Option<usize> {
    index
        .get(key)
        .filter(|people| people.len() == 1)?
        .first()
        .copied()
}

fn names(person: &Person) -> Vec<String> {
    let turned = person
        .name
        .split_once(',')
        .map(|(last, first)| format!("{first}{last}"));
    let logins = person
        .aliases
        .iter()
        .filter_map(|alias| Some(alias.split_once('@')?.0));
    let names = [&person.id, &person.name]
        .into_iter()
        .chain(&person.aliases)
        .chain(&turned);
    names
        .map(String::as_str)
        .chain(logins)
        .map(folded)
        .collect()
}

/// Whether the name in a Moodle download is this participant's. It may have a team's in front, its
/// words in another order, or its accents changed by a file system.
fn is_named(person: &Person, name: &str) -> bool {
    let words = |name: &str| -> BTreeSet<String> {
        let words = name.split(|c: char| !c.is_alphanumeric()).map(folded);
        words.filter(|word| !word.is_empty()).collect()
    };
    let (given, own) = (words(name), words(&person.name));
    let is_alike = || {
        let (a, b) = (ascii(name), ascii(&person.name));
        !(name.is_ascii() && person.name.is_ascii())
            && a.len() > 1
            && strsim::normalized_levenshtein(&a, &b) >= 0.6
    };
    // Under blind marking, the name is the worksheet's word for a participant.
    let identifier = folded(name) + &person.id;
    person
        .aliases
        .iter()
        .any(|alias| folded(alias) == identifier)
        || !own.is_empty() && !given.is_empty() && (own.is_subset(&given) || given.is_subset(&own))
        || is_alike()
}

/// Moodle escapes a team's `&` for HTML, and then drops the punctuation from the folder's name.
fn team_key(team: &str) -> String {
    folded(&team.replace("amp;", ""))
}

fn ascii(name: &str) -> String {
    folded(name).chars().filter(char::is_ascii).collect()
}

/// The same for `Doe, Jo`, `Jo Doe` and `doejo`, with or without the letters that Canvas drops.
fn letters(name: &str) -> String {
    let kept = Some(ascii(name)).filter(|ascii| !ascii.is_empty());
    let mut letters: Vec<_> = kept.unwrap_or_else(|| folded(name)).chars().collect();
    letters.sort_unstable();
    letters.into_iter().collect()
}
