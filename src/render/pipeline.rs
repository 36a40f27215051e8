//! The driver's programs for one submission, and giving each its inputs for a draw.

use anyhow::anyhow;

use super::LoweredPasses;
use super::assets::place_of;
use super::inputs::UniformInput;
use super::lowered::BoundProgram;
use crate::course::{Exercise, Stream};
use crate::gl::{Attribute, Capture, Gl, Location, Numbers, Program};
use crate::shader::spirv::Scalar;
use crate::shader::{CAPTURED_OUTPUT, Signal, Stage, Submission};
use crate::verdict::{Failure, Finding, Kind, Outcome, WorkResult};

pub struct Pipeline {
    pub(super) passes: Vec<PassPrograms>,
    /// See [`LoweredPasses::has_loops`].
    pub(super) has_loops: bool,
}

pub(super) struct PassPrograms {
    pub program: LinkedProgram,
    pub loop_checks: Vec<LinkedProgram>,
}

pub(super) struct LinkedProgram {
    pub program: Program,
    pub attributes: Vec<Attribute>,
    /// Those that the driver has a use for.
    pub uniforms: Vec<(UniformInput, Location)>,
    /// If it ends before the fragment stage, and so draws nothing.
    pub capture: Option<Capture>,
    pub tessellates: bool,
    pub has_signals: bool,
    loops: Vec<Finding>,
}

impl Pipeline {
    /// Reads, lowers and compiles a submission.
    pub fn build(
        gl: &Gl,
        exercise: &Exercise,
        submission: &Submission,
    ) -> WorkResult<(LoweredPasses, Pipeline)> {
        let lowered = LoweredPasses::of(exercise, submission)?;
        Pipeline::new(gl, &lowered).map(|pipeline| (lowered, pipeline))
    }

    pub fn new(gl: &Gl, lowered: &LoweredPasses) -> WorkResult<Pipeline> {
        let mut passes = Vec::new();
        for pass in &lowered.passes {
            let link = |bound| LinkedProgram::new(gl, bound);
            passes.push(PassPrograms {
                program: link(&pass.program)?,
                loop_checks: pass
                    .loop_checks
                    .iter()
                    .map(link)
                    .collect::<Result<_, _>>()?,
            });
        }
        Ok(Pipeline {
            passes,
            has_loops: lowered.has_loops(),
        })
    }
}

impl LinkedProgram {
    fn new(gl: &Gl, BoundProgram { glsl, inputs }: &BoundProgram) -> WorkResult<LinkedProgram> {
        let is_captured = !glsl.stages.contains_key(&Stage::Fragment);
        // If the driver refuses them apart, linking them together succeeds or says why.
        let separable = glsl
            .separable
            .as_ref()
            .and_then(|[vertex, fragment]| Program::separable(gl, vertex, fragment));
        let together = || {
            let kinds = [
                glow::VERTEX_SHADER,
                glow::TESS_CONTROL_SHADER,
                glow::TESS_EVALUATION_SHADER,
                glow::GEOMETRY_SHADER,
                glow::FRAGMENT_SHADER,
            ];
            let stages: Vec<_> = glsl
                .stages
                .iter()
                .map(|(stage, text)| (kinds[*stage as usize], text.as_str()))
                .collect();
            Program::new(gl, &stages, is_captured.then_some(CAPTURED_OUTPUT))
        };
        let program = match separable.map_or_else(together, Ok) {
            Ok(program) => program,
            // The machine's lack must not become a mark.
            Err(_) if !gl.has_4_1() => {
                return Err(anyhow!(
                    "this shader needs OpenGL 4.1, and the driver is {}",
                    gl.renderer()
                )
                .into());
            }
            Err(log) => return Err(refusal(&log).into()),
        };
        let locate = |input: &UniformInput| Some((input.clone(), program.location(&input.path)?));
        Ok(LinkedProgram {
            attributes: inputs.attributes.iter().map(attribute).collect(),
            uniforms: inputs.uniforms.iter().filter_map(locate).collect(),
            program,
            capture: glsl.last_stage.and_then(capture),
            tessellates: glsl.stages.contains_key(&Stage::Evaluation),
            has_signals: glsl.has_signals,
            loops: glsl.loops.clone(),
        })
    }

    /// `words` are those of [`UniformInput::words`].
    pub fn set(&self, (input, location): &(UniformInput, Location), words: &[u32]) {
        let Some(ty) = input.ty else { return };
        let numbers = match ty.scalar {
            Scalar::Float if ty.columns > 1 => Numbers::Matrix {
                columns: ty.columns as usize,
                floats: bytemuck::cast_slice(words),
            },
            Scalar::Float => Numbers::Floats(bytemuck::cast_slice(words)),
            Scalar::Int | Scalar::Bool => Numbers::Ints(bytemuck::cast_slice(words)),
            Scalar::Uint => Numbers::Uints(words),
            Scalar::Double => return,
        };
        self.program.set(location, numbers);
    }

    /// Fails with the loop that most of the `signals` blame, if any does.
    pub fn check_budget(&self, signals: impl IntoIterator<Item = f32>) -> Result<(), Failure> {
        let mut votes = vec![0_usize; self.loops.len()];
        for signal in signals {
            if let Signal::Exhausted(blamed) = signal.into()
                && let Some(vote) = votes.get_mut(blamed)
            {
                *vote += 1;
            }
        }
        let blamed = votes
            .iter()
            .zip(&self.loops)
            .filter(|(votes, _)| **votes > 0)
            .max_by_key(|(votes, _)| **votes);
        blamed.map_or(Ok(()), |(_, finding)| {
            Err(Failure::new(Outcome::Timeout, finding.clone()))
        })
    }
}

fn attribute(&(location, stream): &(u32, Stream)) -> Attribute {
    let (start, components) = place_of(stream);
    Attribute {
        location,
        offset_bytes: 4 * start,
        components,
    }
}

fn capture(last: Stage) -> Option<Capture> {
    match last {
        Stage::Vertex => Some(Capture::Vertices),
        Stage::Control => Some(Capture::Lines),
        Stage::Evaluation | Stage::Geometry => Some(Capture::Points),
        Stage::Fragment => None,
    }
}

/// Valid code can still pass a limit of the driver's own, such as on the number of samplers.
fn refusal(log: &str) -> Failure {
    let errors: Vec<_> = log
        .lines()
        .filter(|line| !line.contains("warning"))
        .take(5)
        .collect();
    let message = format!(
        "the driver refuses this program: {}",
        errors.join("\n").trim()
    );
    Failure::compile(vec![Finding::new(Kind::Compile, message)])
}
