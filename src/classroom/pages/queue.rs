//! What the review queue shows: the marks that a person may want to look at, the least certain first.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use serde::Serialize;

use crate::classroom::cache::Cache;
use crate::classroom::output::picture;
use crate::classroom::report::{Column, Mark, Report, StudentMarks};
use crate::verdict::{Finding, Kind, Outcome, StepResult, StepState};

/// Past these, source is only on the student's page.
const FILE_BYTES: usize = 128 << 10;
const ALL_SOURCE_BYTES: usize = 24 << 20;

/// The type `Queue` of scripts/review.js.
#[derive(Serialize)]
pub struct Queue<'a> {
    /// Keeps this folder's decisions apart from another's in the browser.
    folder: String,
    overrides: &'a str,
    items: Vec<Item<'a>>,
    texts: Vec<String>,
}

/// A group with one wrong picture, or one student's hand-in.
#[derive(Serialize)]
struct Item<'a> {
    exercise: &'a Column,
    group: Option<&'a str>,
    why: Doubt,
    members: Vec<Member<'a>>,
}

#[derive(Serialize)]
struct Member<'a> {
    id: &'a str,
    name: &'a str,
    page: &'a str,
    work: &'a str,
    points: f64,
    late: bool,
    outdated: bool,
    reviewed: bool,
    adjustment: Option<&'a str>,
    comments: &'a [String],
    steps: &'a [StepResult],
    findings: &'a [Finding],
    pictures: Vec<String>,
    /// Each file's name, and its index in the queue's texts.
    sources: Vec<(String, Option<usize>)>,
    #[serde(skip)]
    mark: &'a Mark,
    #[serde(skip)]
    doubt: Doubt,
}

/// From the least certain mark to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
enum Doubt {
    #[serde(rename = "changed since you set its mark")]
    Outdated,
    #[serde(rename = "unsure")]
    Flagged,
    #[serde(rename = "did not finish")]
    Unfinished,
    #[serde(rename = "unverified screenshots")]
    Unverified,
    #[serde(rename = "files that could not be used")]
    Unusable,
    #[serde(rename = "a step that no small edit mends")]
    WrongStep,
    #[serde(rename = "slips that were traced")]
    Slips,
    #[serde(rename = "a known mistake")]
    Known,
    #[serde(rename = "does not compile")]
    CompileError,
}

impl Doubt {
    fn of(mark: &Mark) -> Option<Doubt> {
        let verdict = &mark.verdict;
        Some(match verdict.outcome {
            _ if mark.outdated => Doubt::Outdated,
            _ if verdict.review || verdict.has(Kind::Unsure) => Doubt::Flagged,
            Outcome::Timeout | Outcome::Crash => Doubt::Unfinished,
            // Every absence has one note.
            Outcome::Missing if mark.intake_notes().count() > 1 => Doubt::Unusable,
            Outcome::Missing => return None,
            _ if verdict.unverified => Doubt::Unverified,
            Outcome::Pass => return None,
            Outcome::CompileError => Doubt::CompileError,
            Outcome::Fail
                if verdict
                    .steps
                    .iter()
                    .any(|step| step.state == StepState::Wrong) =>
            {
                Doubt::WrongStep
            }
            Outcome::Fail if verdict.mistakes().next().is_none() => Doubt::Slips,
            Outcome::Fail => Doubt::Known,
        })
    }
}

impl<'a> Queue<'a> {
    pub fn new(
        report: &'a Report,
        cache: &Cache,
        folder: String,
        overrides: &'a str,
    ) -> Result<Queue<'a>> {
        let mut together: BTreeMap<_, Vec<Member>> = BTreeMap::new();
        for (number, sheet) in report.sheets.iter().enumerate() {
            for (exercise, mark) in sheet.marks.iter().enumerate() {
                let Some(doubt) = Doubt::of(mark) else {
                    continue;
                };
                let group = mark.group.as_deref().filter(|_| !mark.outdated);
                let key = (exercise, group.ok_or(number));
                together
                    .entry(key)
                    .or_default()
                    .push(Member::new(sheet, mark, doubt));
            }
        }
        let items = together
            .into_iter()
            .map(|((exercise, group), mut members)| {
                members.sort_by_key(|member| (member.reviewed, member.doubt));
                Item {
                    exercise: &report.exercises[exercise],
                    group: group.ok().filter(|_| members.len() > 1),
                    why: members[0].doubt,
                    members,
                }
            });
        let mut items: Vec<_> = items.collect();
        items.sort_by_key(|item| {
            (
                item.members[0].reviewed,
                item.why,
                std::cmp::Reverse(item.members.len()),
                item.members[0].id,
            )
        });
        let texts = read_sources(&mut items, cache)?;
        Ok(Queue {
            folder,
            overrides,
            items,
            texts,
        })
    }

    /// The cache's ids of all that it shows.
    pub fn pictures(&self) -> impl Iterator<Item = &String> {
        self.items
            .iter()
            .flat_map(|item| &item.members)
            .flat_map(|member| &member.mark.pictures)
    }

    /// Without a `<`, nothing in it can end its script element.
    pub(super) fn json(&self) -> Result<String> {
        Ok(serde_json::to_string(self)?.replace('<', "\\u003c"))
    }
}

impl<'a> Member<'a> {
    fn new(sheet: &'a StudentMarks, mark: &'a Mark, doubt: Doubt) -> Member<'a> {
        Member {
            id: &sheet.student.id,
            name: &sheet.student.name,
            page: &sheet.page,
            work: &mark.work,
            points: mark.verdict.points,
            late: mark.late,
            outdated: mark.outdated,
            reviewed: mark.reviewed,
            adjustment: mark.adjustment.as_deref(),
            comments: &mark.comments,
            steps: &mark.verdict.steps,
            findings: &mark.verdict.findings,
            pictures: mark.pictures.iter().map(|id| picture(id)).collect(),
            sources: Vec::new(),
            mark,
            doubt,
        }
    }
}

/// Each text once, in the queue's order until there is no more room.
fn read_sources(items: &mut [Item], cache: &Cache) -> Result<Vec<String>> {
    let (mut texts, mut indices, mut room) = (Vec::new(), HashMap::new(), ALL_SOURCE_BYTES);
    for member in items.iter_mut().flat_map(|item| &mut item.members) {
        let Some(record) = cache.record_of(member.mark)? else {
            continue;
        };
        for file in record.sources {
            let index = *indices.entry(blake3::hash(&file.bytes)).or_insert_with(|| {
                room = room
                    .checked_sub(file.bytes.len())
                    .filter(|_| file.bytes.len() <= FILE_BYTES)?;
                texts.push(file.text());
                Some(texts.len() - 1)
            });
            member.sources.push((file.name, index));
        }
    }
    Ok(texts)
}
