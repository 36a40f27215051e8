//! Divides the entries of a folder of students among them.

use std::collections::BTreeMap;

use serde::Serialize;

use super::entry::{Content, Entry};
use super::lms::{self, Label, Lms, Upload};
use super::names::{self, FileKind, owner};

#[derive(Clone, Debug, Serialize)]
pub struct Student {
    /// Unique in the class: a folder's name, or `<name>_<id>` in a download.
    #[serde(rename = "student")]
    pub id: String,
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lms: Option<Lms>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lms_id: Option<String>,
}

/// One student's entries, with paths from their own folder.
pub struct Share {
    pub student: Student,
    pub entries: Vec<(Entry, Upload)>,
    pub notes: Vec<String>,
}

#[derive(Default)]
pub struct Roster {
    /// By the student's id and their section.
    shares: BTreeMap<(String, String), Share>,
    /// Doubts that concern no one student.
    pub notes: Vec<String>,
}

/// A folder of students.
#[derive(Default)]
pub struct Place {
    pub path: String,
    pub depth: usize,
    /// The folders of the path that name no exercise. Namesakes in two sections are two people.
    section: String,
    /// Those that name one. They go in front of the students' own paths.
    exercise: String,
}

impl Place {
    pub fn inside(&self, name: &str, is_exercise: bool) -> Place {
        let with = |path: &str, wanted| match wanted {
            true => format!("{path}{name}/"),
            false => path.to_owned(),
        };
        Place {
            path: with(&self.path, true),
            depth: self.depth + 1,
            section: with(&self.section, !is_exercise),
            exercise: with(&self.exercise, is_exercise),
        }
    }
}

impl Student {
    pub fn named(name: &str) -> Student {
        Student {
            id: name.to_owned(),
            name: name.to_owned(),
            lms: None,
            lms_id: None,
        }
    }
}

impl Share {
    pub fn of_one(name: &str, entries: Vec<Entry>) -> Share {
        let entries = entries.into_iter().map(|entry| (entry, Upload::default()));
        Share {
            student: Student::named(name),
            entries: entries.collect(),
            notes: Vec::new(),
        }
    }
}

impl Roster {
    /// Gives an entry of a folder of students to its student.
    pub fn add(&mut self, place: &Place, mut entry: Entry) {
        let Some(Claim {
            student,
            path,
            upload,
            note,
        }) = claim(&entry)
        else {
            let path = format!("{}{}", place.path, entry.path);
            return self.notes.push(match &entry.content {
                Content::Refused(why) => format!("`{path}` {why}"),
                _ => format!("`{path}` belongs to no student and was left out"),
            });
        };
        let section = if student.lms.is_some() {
            ""
        } else {
            &place.section
        };
        let share = self.shares.entry((student.id.clone(), section.to_owned()));
        let share = share.or_insert_with(|| Share {
            student,
            entries: Vec::new(),
            notes: Vec::new(),
        });
        share.notes.extend(note);
        entry.path = format!("{}{path}", place.exercise);
        share.entries.push((entry, upload));
    }

    /// In the order of their ids. Namesakes get their section in front.
    pub fn finish(self) -> (Vec<Share>, Vec<String>) {
        let mut shares: Vec<_> = self.shares.into_iter().collect();
        for namesakes in shares
            .chunk_by_mut(|(a, _), (b, _)| a.0 == b.0)
            .filter(|run| run.len() > 1)
        {
            for ((_, section), share) in namesakes {
                share.student.id.insert_str(0, section);
            }
        }
        (
            shares.into_iter().map(|(_, share)| share).collect(),
            self.notes,
        )
    }
}

/// Litter inside a student's share still shows that the student is there.
pub fn counts(entry: &Entry) -> bool {
    let top = entry.top();
    !top.is_empty() && (!names::is_litter(top) || !top.starts_with('.') && label(entry).is_some())
}

struct Claim {
    student: Student,
    path: String,
    upload: Upload,
    note: Option<String>,
}

fn claim(entry: &Entry) -> Option<Claim> {
    let plain = |name: &str, path: &str, note| Claim {
        student: Student::named(name),
        path: path.to_owned(),
        upload: Upload::default(),
        note,
    };
    if let Some(label) = label(entry) {
        return Some(Claim {
            student: Student {
                id: format!("{}_{}", label.name, label.id)
                    .trim_end_matches('_')
                    .to_owned(),
                name: label.name,
                lms: Some(label.lms),
                lms_id: Some(label.id),
            },
            path: label.rest,
            upload: label.upload,
            note: None,
        });
    }
    let path = entry.path.as_str();
    let refused = matches!(entry.content, Content::Refused(_));
    match (path.split_once('/'), &entry.content) {
        _ if entry.outside => None,
        (Some((name, rest)), _) => Some(plain(name, rest, None)),
        (None, Content::Folder) => Some(plain(path, "", None)),
        (None, _) => match names::kind(path) {
            FileKind::Archive => Some(plain(owner(path), path, None)),
            FileKind::Shader => {
                let name = owner(path);
                let note =
                    format!("`{path}` is in no student's folder, so it is taken as {name}'s");
                Some(plain(name, path, Some(note)))
            }
            _ => refused.then(|| plain(path, path, None)),
        },
    }
}

pub fn label(entry: &Entry) -> Option<Label> {
    lms::moodle(&entry.path).or_else(|| lms::canvas(&entry.path).filter(|_| !entry.is_folder()))
}
