//! Turns an exercise and a submission into the GLSL of every pass, with the inputs that it reads.

use serde::{Deserialize, Serialize};

use super::inputs::Inputs;
use super::interface;
use super::read_stages;
use crate::course::Exercise;
use crate::shader::{CheckedStage, LoweredProgram, Purpose, Stage, Submission, lower};
use crate::verdict::{Failure, Finding, WorkResult};

/// Driver-ready GLSL, which the window may take from a worker that has tried it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LoweredPasses {
    pub passes: Vec<LoweredPass>,
    pub warnings: Vec<Finding>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LoweredPass {
    pub program: BoundProgram,
    /// One for each stage with loops that cannot signal in the pass's own draw: it ends the program.
    pub loop_checks: Vec<BoundProgram>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BoundProgram {
    pub glsl: LoweredProgram,
    pub inputs: Inputs,
}

impl LoweredPasses {
    pub fn of(exercise: &Exercise, submission: &Submission) -> WorkResult<LoweredPasses> {
        let mut lowered = LoweredPasses::default();
        for (number, pass) in exercise.passes.iter().enumerate() {
            let stages = read_stages(exercise, number, submission, "")?;
            lowered
                .passes
                .push(LoweredPass::new(exercise, number, &stages)?);
            for stage in stages.iter().filter(|_| pass.is_students()) {
                // Two passes may run one file.
                let all = stage
                    .warnings
                    .iter()
                    .cloned()
                    .chain(interface::check(exercise, stage, number));
                let new: Vec<_> = all
                    .filter(|warning| !lowered.warnings.contains(warning))
                    .collect();
                lowered.warnings.extend(new);
            }
        }
        Ok(lowered)
    }

    /// Ends with the pass of the number `own`, and that with the last of `stages`, which hands back a
    /// report for [`Renderer::inspect`](super::Renderer::inspect).
    pub fn reporting(
        exercise: &Exercise,
        submission: &Submission,
        own: usize,
        stages: &[CheckedStage],
    ) -> WorkResult<LoweredPasses> {
        let mut lowered = LoweredPasses::default();
        for number in 0..own {
            let stages = read_stages(exercise, number, submission, "")?;
            lowered
                .passes
                .push(LoweredPass::new(exercise, number, &stages)?);
        }
        let purpose = Purpose {
            targets: 1,
            is_picture: false,
        };
        let program = BoundProgram::new(exercise, own, stages, purpose)?;
        lowered.passes.push(LoweredPass {
            program,
            loop_checks: Vec::new(),
        });
        Ok(lowered)
    }

    /// The exercise's names for the uniforms that each pass reads, with the index of that pass.
    pub fn reads(&self) -> impl Iterator<Item = (usize, &str)> {
        self.passes.iter().enumerate().flat_map(|(number, pass)| {
            let inputs = pass.program.inputs.uniforms.iter();
            inputs.filter_map(move |input| Some((number, input.source.name()?)))
        })
    }

    /// Whether a fragment stage has a loop, and so may take very long over a frame.
    pub fn has_loops(&self) -> bool {
        self.passes
            .iter()
            .any(|pass| !pass.program.glsl.loops.is_empty())
    }
}

impl LoweredPass {
    /// A given pass gets a loop budget too: an author can also slip.
    fn new(
        exercise: &Exercise,
        number: usize,
        stages: &[CheckedStage],
    ) -> Result<LoweredPass, Failure> {
        let targets = exercise.passes[number].targets.len() as u32;
        let purpose = Purpose {
            targets: targets.max(1),
            is_picture: exercise.passes[number].draws_picture()
                && !exercise.passes[number].blends(),
        };
        let program = BoundProgram::new(exercise, number, stages, purpose)?;
        let signal_only = Purpose {
            targets: 0,
            is_picture: false,
        };
        let mut loop_checks = Vec::new();
        for (at, stage) in stages.iter().enumerate() {
            if stage.module.has_loops()
                && !(stage.stage == Stage::Fragment && program.glsl.has_signals)
            {
                loop_checks.push(BoundProgram::new(
                    exercise,
                    number,
                    &stages[..=at],
                    signal_only,
                )?);
            }
        }
        Ok(LoweredPass {
            program,
            loop_checks,
        })
    }
}

impl BoundProgram {
    fn new(
        exercise: &Exercise,
        pass: usize,
        stages: &[CheckedStage],
        purpose: Purpose,
    ) -> Result<BoundProgram, Failure> {
        let shares_vertex = !exercise.passes[pass].asks_for(Stage::Vertex)
            && exercise.passes[pass]
                .given_paths()
                .any(|path| path == stages[0].name);
        Ok(BoundProgram {
            glsl: lower(stages, purpose, shares_vertex)
                .map_err(|finding| Failure::compile(vec![finding]))?,
            inputs: Inputs::of(exercise, stages),
        })
    }
}
