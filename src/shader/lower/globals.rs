//! Gives a module's global variables our names and places, and drops every name of the student's.
//!
//! No word of theirs then meets one that a driver reserves. Blocks become plain uniforms, so that
//! each member is set by its path whatever the block's layout.

use std::collections::HashSet;

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Decoration, ExecutionMode, Op, StorageClass};

use super::StageOptions;
use crate::shader::report::REPORTED;
use crate::shader::spirv::{Id, Module, id_at, ids};
use crate::shader::{CheckedStage, Stage};

/// The driver's name for the stage's uniform at this place in its interface.
pub fn uniform_name(stage: Stage, place: usize) -> String {
    format!("sg_{}_uniform{place}", stage.name())
}

/// The name on both sides of the stage's output at this place in its interface.
pub(super) fn varying_name(writer: Stage, place: usize) -> String {
    format!("sg_{}_out{place}", writer.name())
}

/// The plain variable that takes the first components of the input at this place.
pub(super) fn narrowed_name(place: usize) -> String {
    format!("sg_narrowed{place}")
}

/// The plain variable that a fragment stage's output has become.
pub(super) fn color_name(id: Id) -> String {
    format!("sg_color{id}")
}

pub(super) fn rename_and_place(module: &mut Module, stage: &CheckedStage, options: &StageOptions) {
    let interface = &stage.interface;
    let unused = interface
        .inputs
        .iter()
        .chain(&interface.uniforms)
        .filter(|v| !v.is_used);
    let unused: HashSet<_> = unused.map(|variable| Some(variable.id)).collect();
    module
        .variables
        .retain(|variable| !unused.contains(&variable.result_id));
    keep_only_what_4_1_has(module, stage);
    name_members(module);

    for (place, uniform) in interface
        .uniforms
        .iter()
        .enumerate()
        .filter(|(_, u)| u.is_used)
    {
        module.set_name(uniform.id, &uniform_name(stage.stage, place));
        set_storage(module, uniform.id, StorageClass::UniformConstant);
    }
    if stage.stage == Stage::Vertex {
        for (location, attribute) in interface.attributes() {
            module.decorate(attribute.id, Decoration::Location, Some(location));
        }
    }
    for (place, (input, received)) in interface.inputs.iter().zip(&options.inputs).enumerate() {
        match received {
            Some(received) if received.wider.is_none() => {
                name_varying(module, input.id, &received.name, &input.interpolation)
            }
            Some(_) => {
                module.set_name(input.id, &narrowed_name(place));
                set_storage(module, input.id, StorageClass::Private);
            }
            None => {}
        }
    }
    for (place, output) in interface.outputs.iter().enumerate() {
        if stage.stage == Stage::Fragment {
            module.set_name(output.id, &color_name(output.id));
            set_storage(module, output.id, StorageClass::Private);
        } else {
            name_varying(
                module,
                output.id,
                &varying_name(stage.stage, place),
                &options.interpolations[place],
            );
        }
    }
}

/// Layouts, locations, bindings and precisions go, and the interpolation of whole variables too.
fn keep_only_what_4_1_has(module: &mut Module, stage: &CheckedStage) {
    let block_of = |variable: &Instruction| module.without_arrays(module.pointee(variable));
    let is_varying = |v: &&Instruction| {
        matches!(
            Module::storage(v),
            StorageClass::Input | StorageClass::Output
        )
    };
    let varying_blocks: HashSet<_> = module
        .variables
        .iter()
        .filter(is_varying)
        .map(block_of)
        .collect();
    let is_kept = |each: &Instruction| {
        let is_member = each.class.opcode == Op::MemberDecorate;
        match each.operands[1 + usize::from(is_member)] {
            Operand::Decoration(
                Decoration::BuiltIn | Decoration::NoContraction | Decoration::Patch,
            ) => true,
            Operand::Decoration(Decoration::Block) => varying_blocks.contains(&id_at(each, 0)),
            Operand::Decoration(
                Decoration::Flat | Decoration::NoPerspective | Decoration::Centroid,
            ) => is_member,
            _ => false,
        }
    };
    module.raw.annotations.retain(is_kept);
    let is_ours = |id: Id| {
        let name = stage.module.name(id, None);
        name.starts_with("gl_") || name == REPORTED
    };
    module
        .raw
        .debug_names
        .retain(|each| is_ours(id_at(each, 0)));
    let hints = [
        ExecutionMode::EarlyFragmentTests,
        ExecutionMode::DepthGreater,
        ExecutionMode::DepthLess,
        ExecutionMode::DepthUnchanged,
        ExecutionMode::Xfb,
    ];
    let is_hint = |mode: &Instruction| {
        hints
            .iter()
            .any(|hint| mode.operands[1] == Operand::ExecutionMode(*hint))
    };
    module.raw.execution_modes.retain(|mode| !is_hint(mode));
}

fn name_members(module: &mut Module) {
    let structs = module
        .raw
        .types_global_values
        .iter()
        .filter(|ty| ty.class.opcode == Op::TypeStruct);
    let mut names = Vec::new();
    for (id, ty) in structs.filter_map(|ty| Some((ty.result_id?, ty))) {
        for member in
            (0..ty.operands.len() as u32).filter(|at| module.name(id, Some(*at)).is_empty())
        {
            let operands = vec![
                Operand::IdRef(id),
                Operand::LiteralBit32(member),
                Operand::LiteralString(format!("m{member}")),
            ];
            names.push(Instruction::new(Op::MemberName, None, None, operands));
        }
    }
    module.raw.debug_names.extend(names);
}

/// Drivers also match the names of a varying's blocks and structs.
fn name_varying(module: &mut Module, id: Id, name: &str, interpolation: &[Decoration]) {
    module.set_name(id, name);
    for decoration in interpolation {
        module.decorate(id, *decoration, None);
    }
    let variable = module
        .variables
        .iter()
        .filter(|variable| variable.result_id == Some(id));
    let mut types: Vec<_> = variable.map(|variable| module.pointee(variable)).collect();
    let mut number = 0;
    while let Some(ty) = types.pop() {
        let ty = module.without_arrays(ty);
        if module.is(ty, Op::TypeStruct) && module.name(ty, None).is_empty() {
            module.set_name(ty, &format!("{name}_type{number}"));
            types.extend(module.definition(ty).into_iter().flat_map(ids));
            number += 1;
        }
    }
}

/// Of a variable, and of every pointer into it.
fn set_storage(module: &mut Module, id: Id, storage: StorageClass) {
    let mut variables = std::mem::take(&mut module.variables);
    let mut functions = std::mem::take(&mut module.raw.functions);
    let code = functions
        .iter_mut()
        .flat_map(|f| &mut f.blocks)
        .flat_map(|block| &mut block.instructions);
    let mut pointers = vec![id];
    for each in variables.iter_mut().chain(code) {
        if each.result_id == Some(id) {
            each.operands[0] = Operand::StorageClass(storage);
        } else if each.class.opcode == Op::AccessChain && pointers.contains(&id_at(each, 0)) {
            pointers.extend(each.result_id);
        } else {
            continue;
        }
        each.result_type = Some(module.pointer_type(storage, module.pointee(each)));
    }
    (module.variables, module.raw.functions) = (variables, functions);
}
