//! Groups the work whose pictures are wrong in the same way. A group keeps its name across regrades.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::cache::{Cache, Record, hash};
use crate::grade::Signature;

const STORED: &str = "groups";

#[derive(Serialize, Deserialize)]
pub struct Group {
    pub id: String,
    name: String,
    signature: Signature,
    /// The index of the exercise in the report.
    #[serde(skip)]
    pub exercise: usize,
    /// Indices of the report's sheets.
    #[serde(skip)]
    pub members: Vec<usize>,
    /// The first member's most wrong view: their picture, the reference and the difference.
    #[serde(skip)]
    pub pictures: Vec<(&'static str, String)>,
}

pub struct Groups(Vec<Group>);

impl Groups {
    /// Starts from the last run's groups, without their members.
    pub fn open(cache: &Cache) -> Groups {
        Groups(cache.load(STORED).unwrap_or_default())
    }

    /// The name of the group that this work joins or founds, if its pictures are wrong.
    pub fn join(&mut self, sheet: usize, exercise: usize, record: &Record) -> Option<String> {
        let verdict = &record.verdict;
        let signature = record.signature.as_ref().filter(|_| !verdict.unverified)?;
        let fits =
            |group: &Group| group.name == verdict.exercise && group.signature.matches(signature);
        let index = self
            .0
            .iter()
            .position(fits)
            .unwrap_or_else(|| self.found(record, signature));
        let group = &mut self.0[index];
        if group.members.is_empty() {
            let score = |name: &String| verdict.parts.iter().find(|p| p.name == *name)?.score;
            let score = |view: &&super::cache::View| score(&view.name).unwrap_or(0.0);
            let worst = record
                .views
                .iter()
                .max_by(|a, b| score(a).total_cmp(&score(b)));
            let pictures = worst.into_iter().flat_map(|view| view.pictures().cloned());
            group.pictures = ["theirs", "reference", "difference"]
                .into_iter()
                .zip(pictures)
                .collect();
            group.exercise = exercise;
        }
        group.members.push(sheet);
        Some(group.id.clone())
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
    fn found(&mut self, record: &Record, signature: &Signature) -> usize {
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
            pictures: Vec::new(),
        });
        self.0.len() - 1
    }
}
