//! Picks one file for each stage from all that a student handed in for an exercise.

use std::collections::BTreeMap;

use super::files::File;
use super::names::{self, original, stem};
use super::routing::{Target, Wanted};
use crate::shader::Stage;

/// Copying or unpacking a folder stamps its files within this many seconds of each other.
const SAME_MOMENT: i64 = 60;
/// WordReadback that mark a file or a folder as put aside.
const PUT_ASIDE: [&str; 6] = ["old", "backup", "starter", "template", "unused", "broken"];

/// One student's candidates for one exercise.
pub struct Choice<'a> {
    pub target: &'a Target,
    /// Shaders whose path names the exercise.
    pub routed: Vec<&'a File>,
    /// Shaders that are only here because no other exercise is graded.
    pub loose: Vec<&'a File>,
}

type ByStage<'a> = BTreeMap<Stage, Vec<&'a File>>;

impl<'a> Choice<'a> {
    /// Empty unless there is a file for a stage that the student writes.
    pub fn stages(&self, notes: &mut Vec<String>) -> BTreeMap<Stage, &'a File> {
        let all = self.by_stage(notes).into_iter();
        let (own, given): (ByStage, ByStage) = all.partition(|(s, _)| self.target.writes(*s));
        let mut chosen = BTreeMap::new();
        for (stage, files) in &own {
            chosen.insert(*stage, self.pick(*stage, files, notes));
        }
        let absent = self
            .target
            .slots
            .iter()
            .filter(|slot| !own.contains_key(&slot.stage));
        notes.extend(absent.filter(|_| !own.is_empty()).map(|slot| {
            format!(
                "no {} shader was handed in, so the starter's was used",
                slot.stage.name()
            )
        }));

        // `sky.vert` goes with the `sky.frag` that was left out, and must not replace a given stage.
        let family = |file: &&File| original(stem(&file.source.name)).0.to_lowercase();
        let folder = |file: &&'a File| names::folder(&file.source.name);
        let winners: Vec<_> = chosen.values().map(family).collect();
        let folders: Vec<_> = chosen.values().map(folder).collect();
        let losers = own.values().flatten().map(family);
        let losers: Vec<_> = losers.filter(|name| !winners.contains(name)).collect();
        let belongs = |file: &&'a File| {
            let near = folders.contains(&folder(file)) || self.is_routed(file);
            !own.is_empty() && near && !losers.contains(&family(file))
        };
        for (stage, files) in given {
            let (files, stray): (Vec<_>, Vec<_>) = files.into_iter().partition(belongs);
            notes.extend(stray.iter().map(|file| {
                let (name, stage) = (&file.source.name, stage.name());
                format!("`{name}` was not used: the exercise gives the {stage} shader")
            }));
            if !files.is_empty() {
                chosen.insert(stage, self.pick(stage, &files, notes));
            }
        }
        chosen
    }

    pub fn is_routed(&self, file: &File) -> bool {
        self.routed.iter().any(|routed| std::ptr::eq(*routed, file))
    }

    fn by_stage(&self, notes: &mut Vec<String>) -> ByStage<'a> {
        let (mut by_stage, mut unclear) = (ByStage::new(), Vec::new());
        for file in self.routed.iter().chain(&self.loose) {
            match Stage::of(&file.source) {
                Some(stage) => by_stage.entry(stage).or_default().push(file),
                None => unclear.push(*file),
            }
        }
        // A file that a host includes has no `main`, and nothing else that tells its stage.
        let open = |slot: &&Wanted| slot.is_hosted() || !by_stage.contains_key(&slot.stage);
        let open: Vec<_> = self.target.slots.iter().filter(open).collect();
        for file in unclear {
            let name = &file.source.name;
            match open[..] {
                [slot] => by_stage.entry(slot.stage).or_default().push(file),
                _ => notes.push(format!("`{name}` was not graded: nothing tells its stage")),
            }
        }
        by_stage
    }

    /// The path that best fits the exercise wins, and then the latest.
    fn pick(&self, stage: Stage, files: &[&'a File], notes: &mut Vec<String>) -> &'a File {
        let fit = |file: &File| {
            let name = file.source.name.to_lowercase();
            let aside = name
                .split(|c: char| !c.is_alphabetic())
                .any(|w| PUT_ASIDE.contains(&w));
            (
                !aside,
                self.is_routed(file) || self.target.expects(&name),
                self.target.expects(&name),
            )
        };
        let best = files.iter().map(|file| fit(file)).max();
        let fitting = files.iter().copied().filter(|file| Some(fit(file)) == best);
        let (best, why) = match &fitting.collect::<Vec<_>>()[..] {
            [only] => (*only, "has the name that best fits the exercise"),
            several => latest(several),
        };
        let others = files
            .iter()
            .filter(|file| file.source.bytes != best.source.bytes);
        let others: Vec<_> = others.map(|file| file.source.name.as_str()).collect();
        if !others.is_empty() {
            let (stage, name, others) = (stage.name(), &best.source.name, super::listed(&others));
            notes.push(format!(
                "`{name}` is graded as the {stage} shader, not {others}: it {why}"
            ));
        }
        best
    }
}

/// The latest of one or more files, and how that is known.
pub fn latest<'a>(files: &[&'a File]) -> (&'a File, &'static str) {
    type Step = (fn(&File) -> Vec<i64>, i64, &'static str);
    let numbers = |file: &File| {
        let numbers = names::copy_numbers(&file.source.name);
        numbers.into_iter().map(i64::from).collect()
    };
    let steps: [Step; 5] = [
        (|f| vec![f.upload.number as i64], 0, "was uploaded last"),
        (|f| vec![f.modified], SAME_MOMENT, "was saved last"),
        (numbers, 0, "has the highest number"),
        (
            |f| vec![i64::from(!f.source.is_spirv())],
            0,
            "is source, which has lines to point at",
        ),
        (|f| vec![f.modified], 0, "was saved last"),
    ];
    let mut left = files.to_vec();
    for (rank, slack, why) in steps {
        let mut best = left.iter().map(|file| rank(file)).max().unwrap_or_default();
        best.iter_mut().for_each(|number| *number -= slack);
        left.retain(|file| rank(file) >= best);
        if let [only] = left[..] {
            return (only, why);
        }
    }
    left.sort_by_key(|file| file.source.name.len());
    (
        left[0],
        "has the shortest name, and nothing tells which is later",
    )
}
