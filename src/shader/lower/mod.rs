//! The one way to the driver: from the modules of a program to GLSL for OpenGL 4.1 core.
//!
//! Passes over the module do what needs its structure. SPIRV-Cross then writes GLSL in which every
//! name is ours, and a `main` of our own is put around it.

mod backdrop;
mod cross;
mod entry;
mod globals;
mod loop_budget;
mod nested_arrays;
mod separable;
mod tessellation;
mod workarounds;

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use rspirv::spirv::Decoration;
use serde::{Deserialize, Serialize};

use super::{CheckedStage, Stage, varyings, writer_of};
use crate::verdict::{Finding, Kind};
pub use entry::{CAPTURED_OUTPUT, Signal};
pub use globals::uniform_name;

/// The stages of one program, as a driver takes them once it has a `#version` line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LoweredProgram {
    pub stages: BTreeMap<Stage, String>,
    /// The same vertex and fragment stage, if a driver may link each on its own.
    pub separable: Option<[String; 2]>,
    /// The last that was asked for. One of ours follows a control stage.
    pub last_stage: Option<Stage>,
    /// What to say if each loop of the last stage is blamed.
    pub loops: Vec<Finding>,
    /// The fragment stage writes a [`Signal`] to the target after its colours.
    pub has_signals: bool,
}

/// What the last stage of a program hands back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Purpose {
    /// How many colour targets a fragment stage fills. With none, it writes only its signal. An
    /// earlier stage hands its report, or else its signal, to [`CAPTURED_OUTPUT`].
    pub targets: u32,
    /// It draws the picture, in which a negative alpha marks the backdrop.
    pub is_picture: bool,
}

/// Everything besides its module that decides a stage's GLSL.
#[derive(Clone, Debug, PartialEq)]
struct StageOptions {
    /// For each input that is used, after the first stage.
    inputs: Vec<Option<Received>>,
    /// For each output, the interpolation that the next stage reads it with.
    interpolations: Vec<Vec<Decoration>>,
    purpose: Purpose,
    is_last: bool,
}

#[derive(Clone, Debug, PartialEq)]
struct Received {
    /// The name of the varying on both sides.
    name: String,
    /// The output's type, if it has more components than the input.
    wider: Option<String>,
}

#[derive(Clone)]
struct LoweredStage {
    glsl: String,
    loops: Vec<Finding>,
    has_signals: bool,
}

/// The last form that a stage was lowered to. A given stage takes the same for a whole class.
#[derive(Default)]
pub(super) struct LastLowering(Mutex<Option<(StageOptions, LoweredStage)>>);

/// `stages` come in pipeline order, and have passed [`check_varyings`](super::check_varyings).
/// `shares_vertex` asks for [`LoweredProgram::separable`] too.
pub fn lower(
    stages: &[CheckedStage],
    purpose: Purpose,
    shares_vertex: bool,
) -> Result<LoweredProgram, Finding> {
    let mut program = LoweredProgram {
        stages: BTreeMap::new(),
        separable: None,
        last_stage: stages.last().map(|last| last.stage),
        loops: Vec::new(),
        has_signals: false,
    };
    for (at, stage) in stages.iter().enumerate() {
        let options = StageOptions::new(stages[..at].last(), stage, stages.get(at + 1), purpose);
        let mut last = stage
            .lowered
            .0
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let lowered = match last.take_if(|(known, _)| *known == options) {
            Some((_, lowered)) => lowered,
            None => lower_stage(stage, &options)?,
        };
        *last = Some((options, lowered.clone()));
        program.stages.insert(stage.stage, lowered.glsl);
        (program.loops, program.has_signals) = (lowered.loops, lowered.has_signals);
    }
    if stages
        .last()
        .is_some_and(|last| last.stage == Stage::Control)
    {
        program.stages.insert(
            Stage::Evaluation,
            tessellation::relay(&stages[stages.len() - 1]),
        );
    }
    if let [vertex, fragment] = stages
        && shares_vertex
        && fragment.stage == Stage::Fragment
    {
        program.separable = separable::forms(vertex, &program.stages);
    }
    Ok(program)
}

impl StageOptions {
    fn new(
        earlier: Option<&CheckedStage>,
        stage: &CheckedStage,
        later: Option<&CheckedStage>,
        purpose: Purpose,
    ) -> StageOptions {
        let interface = &stage.interface;
        let inputs = interface.inputs.iter().map(|input| {
            let earlier = earlier.filter(|_| input.is_used)?;
            let at = writer_of(input, &earlier.interface)?;
            let sent = varyings::sent(&earlier.interface.outputs[at], earlier.stage);
            let is_wider =
                sent.float_components() > varyings::received(input, stage.stage).float_components();
            Some(Received {
                name: globals::varying_name(earlier.stage, at),
                wider: is_wider.then(|| sent.to_string()),
            })
        });
        let mut interpolations: Vec<_> = interface
            .outputs
            .iter()
            .map(|o| o.interpolation.clone())
            .collect();
        for input in later
            .iter()
            .flat_map(|later| &later.interface.inputs)
            .filter(|input| input.is_used)
        {
            if let Some(at) = writer_of(input, interface) {
                interpolations[at] = input.interpolation.clone();
            }
        }
        StageOptions {
            inputs: inputs.collect(),
            interpolations,
            purpose: if later.is_none() {
                purpose
            } else {
                Purpose {
                    targets: 0,
                    is_picture: false,
                }
            },
            is_last: later.is_none(),
        }
    }
}

fn lower_stage(stage: &CheckedStage, options: &StageOptions) -> Result<LoweredStage, Finding> {
    let mut module = (*stage.module).clone();
    nested_arrays::wrap(&mut module, stage.stage);
    globals::rename_and_place(&mut module, stage, options);
    let loops = loop_budget::add(&mut module, stage);
    let entry = entry::Entry::new(stage, options, !loops.is_empty());
    entry.set_geometry_layout(&mut module);
    if stage.stage == Stage::Evaluation && options.is_last {
        tessellation::give_points(&mut module);
    }
    let glsl = cross::to_glsl(module).map_err(|cause| {
        Finding::new(
            Kind::Compile,
            format!("this cannot run on OpenGL 4.1: {cause}"),
        )
        .in_file(&stage.name)
    })?;
    Ok(LoweredStage {
        glsl: entry.around(&glsl),
        has_signals: entry.has_signals(),
        loops,
    })
}
