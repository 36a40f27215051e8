//! Groups the work whose pictures are wrong in the same way. A group keeps its name across regrades.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::cache::{Cache, Record};
use crate::files::hash;
use crate::grade::Signature;

const STORED: &str = "groups";

#[derive(Serialize, Deserialize)]
pub struct Group {
    pub id: String,
    /// That of the exercise.
    name: String,
    signature: Signature,
    /// The index of the exercise in the report.
    #[serde(skip)]
    pub exercise: usize,
    /// Indices of the report's sheets.
    #[serde(skip)]
    pub members: Vec<usize>,
}

pub struct Groups(Vec<Group>);

impl Groups {
    /// Starts from the last run's groups, without their members.
    pub fn open(cache: &Cache) -> Groups {
        Groups(cache.load(STORED).unwrap_or_default())
    }

    /// The name of the group that this work would join.
    pub fn find(&self, record: &Record) -> Option<String> {
        self.position(record).map(|index| self.0[index].id.clone())
    }

    /// The name of the group that this work joins or founds, if its pictures are wrong.
    pub fn join(&mut self, sheet: usize, exercise: usize, record: &Record) -> Option<String> {
        let signature = signature(record)?;
        let index = self
            .position(record)
            .unwrap_or_else(|| self.add(record, signature));
        let group = &mut self.0[index];
        group.exercise = exercise;
        group.members.push(sheet);
        Some(group.id.clone())
    }

    fn position(&self, record: &Record) -> Option<usize> {
        let signature = signature(record)?;
        let fits = |group: &Group| {
            group.name == record.verdict.exercise && group.signature.matches(signature)
        };
        self.0.iter().position(fits)
    }

    /// Stores the groups, and returns those of two or more, the largest first.
    pub fn finish(self, cache: &Cache) -> Result<Vec<Group>> {
        let Groups(mut groups) = self;
        cache.save(STORED, &groups)?;
        groups.retain(|group| group.members.len() > 1);
        groups.sort_by_key(|g| (std::cmp::Reverse(g.members.len()), g.exercise, g.members[0]));
        Ok(groups)
    }

    /// A group is named after its founder's source, so it has that name under any seed.
    fn add(&mut self, record: &Record, signature: &Signature) -> usize {
        let name = record.verdict.exercise.clone();
        let sources = record.sources.iter().flat_map(|file| &file.bytes);
        let mut text: Vec<u8> = name.bytes().chain(sources.copied()).collect();
        // A binary has no source.
        if record.sources.is_empty() {
            text.extend(record.views.iter().flat_map(|view| view.yours.bytes()));
        }
        let mut id = hash(&text)[..8].to_owned();
        while self
            .0
            .iter()
            .any(|group| group.id == id && !group.members.is_empty())
        {
            id = hash(id.as_bytes())[..8].to_owned();
        }
        self.0.retain(|group| group.id != id);
        self.0.push(Group {
            id,
            name,
            signature: signature.clone(),
            exercise: 0,
            members: Vec::new(),
        });
        self.0.len() - 1
    }
}

fn signature(record: &Record) -> Option<&Signature> {
    record
        .signature
        .as_ref()
        .filter(|_| !record.verdict.unverified)
}
