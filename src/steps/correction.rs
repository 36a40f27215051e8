//! What marking has found out about a pass, as a way to run the work as it should be at any point.

use std::rc::Rc;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::checkpoints::Reference;
use super::constants::read_with_named_constants;
use super::diagnosis::Diagnosis;
use super::outputs::{Output, outputs};
use super::reading::{answer, own_answer};
use super::trace::{Answer, Site, Trace};
use crate::course::Exercise;
use crate::evaluate::{Bound, Chunk, Operation, Patches, Run, Scene, VariableKind};
use crate::shader::Submission;

/// Nodes are those of the work as [`read_with_named_constants`] has it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Correction {
    /// The index of the first pass that runs these files.
    pub pass: usize,
    /// The edits that mend its slips, for each stage.
    pub patches: Vec<Patches>,
    /// Values that no edit mends, each with the key of the checkpoint that it stands for.
    pairs: Vec<(Site, String)>,
    /// What the student has chosen: accepted variants, free constants and the count.
    variants: Vec<usize>,
    constants: Vec<f32>,
    count: Option<u32>,
}

/// A correction in one scene.
pub struct Corrector {
    pub correction: Correction,
    work: Rc<Answer>,
    solution: Rc<Answer>,
    sites: Vec<(String, Site)>,
    outputs: Vec<(String, Output)>,
}

/// What the solution has, where a stage, a function or a loop of the work ends with something else.
pub struct WrongResult {
    pub stage: usize,
    /// The work's variable.
    pub variable: usize,
    pub expected: Vec<f32>,
}

impl Diagnosis<'_> {
    pub(super) fn correction(&self) -> Correction {
        let exercise = &self.task.exercise;
        // The starter's stand-in for a missing step has the solution's name for it, and so has a function that it declares.
        let (answer, attempts) = (&self.work.answer, self.attempts());
        let is_kept = |(key, site): &(String, Site)| {
            let is_unmended = |step: usize| {
                !self.is_right(step)
                    || self
                        .faults
                        .iter()
                        .any(|fault| fault.step == step && fault.edit.is_none())
            };
            let step = self
                .task
                .steps
                .iter()
                .position(|step| step.keys.contains(key));
            step.is_some_and(|step| {
                attempts[step].is_none()
                    || is_unmended(step)
                        && loaded(answer, *site)
                            .is_some_and(|(_, kind)| kind == VariableKind::Result)
            })
        };
        let kept = Reference::sites(answer).into_iter().filter(is_kept);
        Correction {
            pass: self.task.scene.pass,
            patches: self.work.patches.clone(),
            pairs: kept
                .map(|(key, site)| (site, key))
                .chain(self.pairs.clone())
                .collect(),
            variants: self
                .adopted
                .iter()
                .copied()
                .filter(|index| exercise.variants[*index].is_accepted())
                .collect(),
            constants: self.constants.clone(),
            count: exercise.count.as_ref().map(|count| count.value),
        }
    }
}

impl Corrector {
    pub fn new(
        exercise: &Exercise,
        scene: &Rc<Scene>,
        work: &Submission,
        correction: Correction,
    ) -> Result<Corrector> {
        let exercise = &correction
            .count
            .map_or_else(|| exercise.clone(), |count| exercise.with_count(count));
        let files = exercise.with_constants(
            exercise.variant(&correction.variants)?,
            &correction.constants,
        );
        let solution = Rc::new(own_answer(exercise, scene, &files)?);
        Ok(Corrector {
            work: Rc::new(answer(
                exercise,
                scene,
                read_with_named_constants(exercise, scene.pass, work)?,
            )?),
            sites: Reference::sites(&solution),
            outputs: outputs(exercise, &solution),
            solution,
            correction,
        })
    }

    pub fn solution(&self) -> &Bound {
        &self.solution.bound
    }

    /// Gives a run of the work, before it starts, the solution's values where no edit mends its own.
    /// Hands back the results in which the two differ in that lane.
    pub fn prepare(&self, run: &mut Run, chunk: Chunk, lane: usize) -> Vec<WrongResult> {
        let [work, solution] =
            [&self.work, &self.solution].map(|answer| Trace::new(answer, &[chunk]));
        let mut results = Vec::new();
        for (own, key) in &self.correction.pairs {
            let Some((_, site)) = self.sites.iter().find(|(other, _)| other == key) else {
                continue;
            };
            let ((found, _), (right, lanes)) = (work.value(*own, 0), solution.value(*site, 0));
            let is_in_loop = self.work.node(*own).is_in_loop;
            if lanes >> lane & 1 == 0
                || right.len() > found.len()
                || is_in_loop && !own.first
                || right.iter().zip(found).all(|(a, b)| a[lane] == b[lane])
            {
                continue;
            }
            match loaded(&self.work, *own).filter(|(_, kind)| {
                !is_in_loop && matches!(kind, VariableKind::Result | VariableKind::Local)
            }) {
                Some((variable, _)) => results.push(WrongResult {
                    stage: own.stage,
                    variable,
                    expected: right.iter().map(|cell| cell[lane]).collect(),
                }),
                None => run.machines[own.stage]
                    .given
                    .push((own.node, [right, &found[right.len()..]].concat())),
            }
        }
        let wrong = |(_, output): &(String, Output)| {
            let (_, differing) =
                output.agreement(&output.read(&solution, 0), &output.read(&work, 0));
            let ((stage, own, _), (at, theirs, _)) =
                output.find(&work).zip(output.find(&solution))?;
            let site = Site {
                stage: at,
                node: self.solution.program(at).results[theirs],
                first: false,
            };
            (differing >> lane & 1 == 1
                && !matches!(output, Output::Emitted { .. } | Output::Levels))
            .then(|| WrongResult {
                stage,
                variable: self.work.program(stage).outputs[own].0,
                expected: solution
                    .value(site, 0)
                    .0
                    .iter()
                    .map(|cell| cell[lane])
                    .collect(),
            })
        };
        results.extend(self.outputs.iter().filter_map(wrong));
        results
    }
}

/// The variable that a node reads.
fn loaded(answer: &Answer, site: Site) -> Option<(usize, VariableKind)> {
    let Operation::Load(place) = &answer.node(site).operation else {
        return None;
    };
    Some((
        place.variable,
        answer.program(site.stage).variables[place.variable].kind,
    ))
}
