//! The slots that a student fills, and which of them each of their files takes.

use std::collections::BTreeMap;

use super::{Exercise, StageFile};
use crate::shader::{Slot, SourceFile, Stage, Submission};
use crate::verdict::{Finding, Kind, listed};

/// A file that the student writes.
pub struct StudentFile<'a> {
    pub slot: Slot,
    /// The starter's file name.
    pub name: &'a str,
    /// Other names that students give the file start with one of these.
    pub hand_in: &'a [String],
}

/// How well a file's name says that it is a certain one of the student's, the weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum NameMatch {
    /// The length of the starter's stem if the name holds that, or else 0.
    Stem(usize),
    HandIn,
    Exact,
}

impl StudentFile<'_> {
    fn name_match(&self, file: &SourceFile) -> NameMatch {
        let (name, own) = (file.base_name().to_lowercase(), self.name.to_lowercase());
        let stem = own.split('.').next().unwrap_or_default();
        let starts_name = |start: &String| name.starts_with(&start.to_lowercase());
        if name == own {
            NameMatch::Exact
        } else if self.hand_in.iter().any(starts_name) {
            NameMatch::HandIn
        } else if name.contains(stem) {
            NameMatch::Stem(stem.len())
        } else {
            NameMatch::Stem(0)
        }
    }
}

impl Exercise {
    /// In the order in which they run.
    pub fn student_files(&self) -> Vec<StudentFile<'_>> {
        let mut files = Vec::new();
        for pass in self.student_passes() {
            for (&stage, parts) in &self.passes[pass].stages {
                for (part, file) in parts.iter().enumerate() {
                    if let StageFile::Students { name, hand_in } = file {
                        files.push(StudentFile {
                            slot: Slot { pass, stage, part },
                            name,
                            hand_in,
                        });
                    }
                }
            }
        }
        files
    }

    /// The slot of the last file of a stage in the student's last pass, whether or not it is theirs.
    pub fn slot(&self, stage: Stage) -> Slot {
        let pass = self.last_student_pass();
        let part = self.passes[pass]
            .stages
            .get(&stage)
            .map_or(0, |files| files.len() - 1);
        Slot { pass, stage, part }
    }

    /// Gives each file its slot, leaving out those that another includes. It never guesses.
    pub fn assign(&self, files: Vec<SourceFile>) -> Result<BTreeMap<Slot, SourceFile>, String> {
        let included: Vec<_> = files
            .iter()
            .flat_map(|f| f.included().into_iter().filter(|name| *name != f.name))
            .collect();
        let mut slots: BTreeMap<Slot, SourceFile> = BTreeMap::new();
        for file in files
            .into_iter()
            .filter(|file| !included.contains(&file.name))
        {
            let slot = self.slot_of(&file)?;
            if let Some(other) = slots.get(&slot) {
                return Err(format!(
                    "{} and {} are both {} stages",
                    other.name,
                    file.name,
                    slot.stage.name()
                ));
            }
            slots.insert(slot, file);
        }
        if slots.is_empty() {
            return Err("there is no shader".to_owned());
        }
        Ok(slots)
    }

    /// Notes each stage of a submission that the exercise did not ask for.
    pub fn replaced_stages(&self, submission: &Submission) -> Vec<Finding> {
        let note = |(&slot, file): (&Slot, &SourceFile)| {
            let (pass, stage) = (&self.passes[slot.pass], slot.stage);
            let given = pass.given(slot).and_then(|path| self.files.text(path).ok());
            let verb = if given.is_some() {
                "replaces the"
            } else {
                "adds a"
            };
            let message = format!(
                "this file {verb} {} stage, which is not the student's to write",
                stage.name()
            );
            (!pass.asks_for(stage) && given != Some(file.text()))
                .then(|| Finding::new(Kind::Intake, message).in_file(&file.name))
        };
        submission.slots.iter().filter_map(note).collect()
    }

    /// Notes each of the student's files that a submission lacks.
    pub fn missing_stages(&self, submission: &Submission) -> Vec<Finding> {
        let wanted = self.student_files();
        let note = |file: &StudentFile| {
            let (stage, name) = (file.slot.stage, file.name);
            let message = match wanted
                .iter()
                .filter(|other| other.slot.stage == stage)
                .count()
            {
                1 => format!(
                    "no {} stage was given, so the starter's {name} is used",
                    stage.name()
                ),
                _ => format!("no {name} was given, so the starter's is used"),
            };
            Finding::new(Kind::Intake, message)
        };
        wanted
            .iter()
            .filter(|file| !submission.slots.contains_key(&file.slot))
            .map(note)
            .collect()
    }

    /// Where several of the student's files have one stage, only the name tells them apart.
    fn slot_of(&self, file: &SourceFile) -> Result<Slot, String> {
        let wanted = self.student_files();
        let shares_stage = |own: &StudentFile| {
            wanted
                .iter()
                .filter(|other| other.slot.stage == own.slot.stage)
                .count()
                > 1
        };
        if let Some(same) = wanted
            .iter()
            .find(|own| shares_stage(own) && own.name_match(file) == NameMatch::Exact)
        {
            return Ok(same.slot);
        }
        let stage = self.stage_of(file);
        let fits =
            |own: &&StudentFile| stage.map_or(shares_stage(own), |stage| own.slot.stage == stage);
        let fitting: Vec<_> = wanted.iter().filter(fits).collect();
        let best = fitting.iter().map(|own| own.name_match(file)).max();
        let closest: Vec<_> = fitting
            .iter()
            .filter(|own| Some(own.name_match(file)) == best)
            .collect();
        match (stage, &closest[..]) {
            (_, [only]) => Ok(only.slot),
            (Some(stage), []) => Ok(self.slot(stage)),
            (None, []) => Err(format!(
                "the stage of {} is ambiguous: give it the extension .vert, .geom or .frag",
                file.name
            )),
            _ => {
                let names: Vec<_> = fitting.iter().map(|own| own.name).collect();
                Err(format!(
                    "{} could be any of {}: give it one of those names",
                    file.name,
                    listed(&names)
                ))
            }
        }
    }

    fn stage_of(&self, file: &SourceFile) -> Option<Stage> {
        let wanted = self.student_files();
        let named = match wanted
            .iter()
            .filter(|own| own.name_match(file) >= NameMatch::HandIn)
            .collect::<Vec<_>>()[..]
        {
            [only] => Some(only.slot.stage),
            _ => None,
        };
        let only = match &wanted[..] {
            [only] => Some(only.slot),
            _ => None,
        };
        // A file that a host includes is no whole stage, so its name and content say nothing about one.
        let hosted = only.filter(|slot| self.passes[slot.pass].hosts.contains_key(&slot.stage));
        let stated = if file.is_spirv() {
            Stage::of(file)
        } else {
            Stage::from_extension(&file.name)
        };
        let mixed = file.text().contains("gl_Position");
        (stated
            .or(hosted.map(|slot| slot.stage))
            .or_else(|| Stage::of(file)))
        .or(named)
        .or(only.filter(|_| !mixed).map(|slot| slot.stage))
    }
}
