//! The inputs, outputs and uniforms of a stage, as its module has them.

use std::collections::HashSet;

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Decoration, ExecutionMode, StorageClass};

use super::{DataType, Id, Module, ids, literal_at};
use crate::shader::{Stage, unmangle};

const INTERPOLATIONS: [Decoration; 4] = [
    Decoration::Flat,
    Decoration::NoPerspective,
    Decoration::Centroid,
    Decoration::Sample,
];

/// Each list is in the order of declaration, and leaves out GLSL's own variables.
#[derive(Debug, Default)]
pub struct Interface {
    pub inputs: Vec<Variable>,
    pub outputs: Vec<Variable>,
    pub uniforms: Vec<Variable>,
    pub geometry: Option<Geometry>,
    /// GLSL's word for what an evaluation stage fills.
    pub domain: Option<&'static str>,
    /// How many vertices a control stage hands on.
    pub patch_vertices: Option<u32>,
}

#[derive(Debug)]
pub struct Variable {
    pub id: Id,
    /// For a block, the block's name and not the instance's.
    pub name: String,
    pub ty: DataType,
    pub is_block: bool,
    /// There is one for a whole patch.
    pub is_patch: bool,
    /// Whether `main` can reach a mention of it.
    pub is_used: bool,
    /// Only as it was written.
    pub location: Option<u32>,
    /// The set and the binding.
    pub binding: Option<(u32, u32)>,
    pub interpolation: Vec<Decoration>,
    /// A uniform that is declared with a value.
    pub has_default: bool,
    pub line: u32,
}

/// The layout of a geometry stage.
#[derive(Clone, Copy, Debug)]
pub struct Geometry {
    /// GLSL's word for what it takes.
    pub input: &'static str,
    /// The vertices of one point, line or triangle that it gives.
    pub output_vertices: u32,
    pub max_vertices: u32,
    pub invocations: u32,
}

impl Interface {
    pub(in crate::shader) fn of(module: &Module, stage: Stage) -> Interface {
        let used: HashSet<_> = module.code().flat_map(|(_, each)| ids(each)).collect();
        let mode = |wanted| {
            module
                .raw
                .execution_modes
                .iter()
                .find(|mode| mode.operands[1] == Operand::ExecutionMode(wanted))
        };
        let domains = [
            (ExecutionMode::Triangles, "triangles"),
            (ExecutionMode::Quads, "quads"),
            (ExecutionMode::Isolines, "isolines"),
        ];
        let mut interface = Interface {
            geometry: geometry(module).filter(|_| stage == Stage::Geometry),
            domain: domains
                .into_iter()
                .find_map(|(domain, word)| mode(domain).and(Some(word)))
                .filter(|_| stage == Stage::Evaluation),
            patch_vertices: mode(ExecutionMode::OutputVertices)
                .filter(|_| stage == Stage::Control)
                .map(|mode| literal_at(mode, 2)),
            ..Interface::default()
        };
        for variable in module.variables.iter().filter(|v| !module.is_builtin(v)) {
            let list = match Module::storage(variable) {
                StorageClass::Input => &mut interface.inputs,
                StorageClass::Output => &mut interface.outputs,
                StorageClass::Private => continue,
                _ => &mut interface.uniforms,
            };
            list.push(Variable::of(module, variable, &used));
        }
        interface
    }

    /// The attributes that a vertex stage uses, each with its location: the one written, else the
    /// first that is free.
    pub fn attributes(&self) -> Vec<(u32, &Variable)> {
        placed(self.inputs.iter().filter(|input| input.is_used).collect())
    }

    /// The outputs of a fragment stage, each with the first target that it fills. Of those without
    /// a location, the one that is meant as the colour goes first.
    pub fn color_outputs(&self) -> Vec<(u32, &Variable)> {
        let mut outputs: Vec<_> = self.outputs.iter().collect();
        let rank = |output: &Variable| {
            (
                output.location.is_some(),
                !output.is_used,
                unmangle(&output.name) != "outColor",
            )
        };
        let color = (0..outputs.len()).min_by_key(|&at| rank(outputs[at]));
        if let Some(color) =
            color.filter(|_| outputs.iter().all(|output| output.location != Some(0)))
        {
            outputs[..=color].rotate_right(1);
        }
        placed(outputs)
    }
}

impl Variable {
    fn of(module: &Module, variable: &Instruction, used: &HashSet<Id>) -> Variable {
        let (id, ty) = (variable.result_id.unwrap_or(0), module.pointee(variable));
        let decoration = |wanted| module.decoration(id, None, wanted);
        let block = module.without_arrays(ty);
        let is_block = module.decoration(block, None, Decoration::Block).is_some();
        let set = decoration(Decoration::DescriptorSet).unwrap_or(0);
        Variable {
            id,
            name: module
                .name(if is_block { block } else { id }, None)
                .to_owned(),
            ty: module.data_type(ty),
            is_block,
            is_patch: decoration(Decoration::Patch)
                .or_else(|| module.decoration(block, Some(0), Decoration::Patch))
                .is_some(),
            is_used: used.contains(&id),
            location: decoration(Decoration::Location)
                .or_else(|| module.decoration(block, Some(0), Decoration::Location)),
            binding: decoration(Decoration::Binding).map(|binding| (set, binding)),
            interpolation: INTERPOLATIONS
                .into_iter()
                .filter(|d| decoration(*d).is_some())
                .collect(),
            has_default: Module::storage(variable) == StorageClass::UniformConstant
                && variable.operands.len() > 1,
            line: module.declared_at.get(&id).copied().unwrap_or(0),
        }
    }
}

fn placed(variables: Vec<&Variable>) -> Vec<(u32, &Variable)> {
    let span =
        |start: u32, variable: &Variable| start..start.saturating_add(variable.ty.locations());
    let mut taken: Vec<_> = variables
        .iter()
        .filter_map(|v| Some(span(v.location?, v)))
        .collect();
    let mut place = |variable: &Variable| {
        let starts = std::iter::once(0).chain(taken.iter().map(|other| other.end));
        let is_free = |start: &u32| {
            let own = span(*start, variable);
            taken
                .iter()
                .all(|other| own.end <= other.start || other.end <= own.start)
        };
        let start = starts.filter(is_free).min().unwrap_or(0);
        taken.push(span(start, variable));
        start
    };
    (variables
        .into_iter()
        .map(|v| (v.location.unwrap_or_else(|| place(v)), v)))
    .collect()
}

fn geometry(module: &Module) -> Option<Geometry> {
    let mut geometry = Geometry {
        input: "",
        output_vertices: 3,
        max_vertices: 0,
        invocations: 1,
    };
    for mode in &module.raw.execution_modes {
        let Operand::ExecutionMode(kind) = mode.operands[1] else {
            continue;
        };
        match kind {
            ExecutionMode::InputPoints => geometry.input = "points",
            ExecutionMode::InputLines => geometry.input = "lines",
            ExecutionMode::InputLinesAdjacency => geometry.input = "lines_adjacency",
            ExecutionMode::Triangles => geometry.input = "triangles",
            ExecutionMode::InputTrianglesAdjacency => geometry.input = "triangles_adjacency",
            ExecutionMode::OutputPoints => geometry.output_vertices = 1,
            ExecutionMode::OutputLineStrip => geometry.output_vertices = 2,
            ExecutionMode::OutputVertices => geometry.max_vertices = literal_at(mode, 2),
            ExecutionMode::Invocations => geometry.invocations = literal_at(mode, 2),
            _ => {}
        }
    }
    Some(geometry).filter(|geometry| !geometry.input.is_empty())
}
