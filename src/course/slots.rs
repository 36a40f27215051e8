//! The slots that a student fills, and which of them each of their files takes.

use std::collections::BTreeMap;

use super::{Exercise, StageFile};
use crate::shader::{Slot, SourceFile, Stage, Submission};
use crate::verdict::{Finding, Kind};

/// A file that the student writes.
pub struct StudentFile<'a> {
    pub slot: Slot,
    /// The starter's file name.
    pub name: &'a str,
    /// Other names that students give the file start with one of these.
    pub hand_in: &'a [String],
}

impl Exercise {
    /// In the order in which they run.
    pub fn student_files(&self) -> Vec<StudentFile<'_>> {
        let mut files = Vec::new();
        for (pass, each) in self.passes.iter().enumerate() {
            for (&stage, file) in &each.stages {
                if let StageFile::Students { name, hand_in } = file {
                    files.push(StudentFile {
                        slot: Slot { pass, stage },
                        name,
                        hand_in,
                    });
                }
            }
        }
        files
    }

    /// The slot of a student's file of this stage, whether or not the exercise asks for one.
    pub fn slot(&self, stage: Stage) -> Slot {
        Slot {
            pass: self.student_pass_index(),
            stage,
        }
    }

    pub fn is_students(&self, slot: Slot) -> bool {
        matches!(
            self.passes[slot.pass].stages.get(&slot.stage),
            Some(StageFile::Students { .. })
        )
    }

    /// Gives each file its slot, leaving out those that another includes. It never guesses.
    pub fn assign(&self, files: Vec<SourceFile>) -> Result<BTreeMap<Slot, SourceFile>, String> {
        let included: Vec<_> = files
            .iter()
            .flat_map(|f| f.included().into_iter().filter(|name| *name != f.name))
            .collect();
        let mut stages: BTreeMap<Slot, SourceFile> = BTreeMap::new();
        for file in files
            .into_iter()
            .filter(|file| !included.contains(&file.name))
        {
            let Some(stage) = self.stage_of(&file) else {
                return Err(format!(
                    "the stage of {} is ambiguous: give it the extension .vert, .geom or .frag",
                    file.name
                ));
            };
            if let Some(other) = stages.get(&self.slot(stage)) {
                return Err(format!(
                    "{} and {} are both {} stages",
                    other.name,
                    file.name,
                    stage.name()
                ));
            }
            stages.insert(self.slot(stage), file);
        }
        if stages.is_empty() {
            return Err("there is no shader".to_owned());
        }
        Ok(stages)
    }

    /// Notes each stage of a submission that the exercise did not ask for.
    pub fn replaced_stages(&self, submission: &Submission) -> Vec<Finding> {
        let note = |(&slot, file): (&Slot, &SourceFile)| {
            let stage = slot.stage;
            let given = self.passes[slot.pass]
                .given(stage)
                .and_then(|path| self.files.text(path).ok());
            let verb = if given.is_some() {
                "replaces the"
            } else {
                "adds a"
            };
            let message = format!(
                "this file {verb} {} stage, which is not the student's to write",
                stage.name()
            );
            (!self.is_students(slot) && given != Some(file.text()))
                .then(|| Finding::new(Kind::Intake, message).in_file(&file.name))
        };
        submission.slots.iter().filter_map(note).collect()
    }

    /// Notes each of the student's stages that a submission lacks.
    pub fn missing_stages(&self, submission: &Submission) -> Vec<Finding> {
        let mut lacking = self.student_files();
        lacking.retain(|file| !submission.slots.contains_key(&file.slot));
        let note = |file: &StudentFile| {
            let message = format!(
                "no {} stage was given, so the starter's {} is used",
                file.slot.stage.name(),
                file.name
            );
            Finding::new(Kind::Intake, message)
        };
        lacking.iter().map(note).collect()
    }

    fn stage_of(&self, file: &SourceFile) -> Option<Stage> {
        let wanted = self.student_files();
        let name = file.base_name().to_lowercase();
        let named = wanted.iter().filter(|wanted| {
            name == wanted.name.to_lowercase()
                || wanted
                    .hand_in
                    .iter()
                    .any(|h| name.starts_with(&h.to_lowercase()))
        });
        let named = match named.collect::<Vec<_>>()[..] {
            [only] => Some(only.slot.stage),
            _ => None,
        };
        let only = match &wanted[..] {
            [only] => Some(only.slot.stage),
            _ => None,
        };
        // A host's guest is no whole stage, so its name and content say nothing about one.
        let hosted = only.filter(|stage| {
            self.passes[self.slot(*stage).pass]
                .hosts
                .contains_key(stage)
        });
        let stated = if file.is_spirv() {
            Stage::of(file)
        } else {
            Stage::from_extension(&file.name)
        };
        let mixed = file.text().contains("gl_Position");
        (stated.or(hosted).or_else(|| Stage::of(file)))
            .or(named)
            .or(only.filter(|_| !mixed))
    }
}
