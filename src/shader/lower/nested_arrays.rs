//! Turns arrays of arrays, which came with OpenGL 4.3, into arrays of structs that hold one array.

use std::collections::HashMap;

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Op, StorageClass};

use crate::shader::Stage;
use crate::shader::spirv::{Id, Module, id_at, instruction, literal_at};

pub(super) fn wrap(module: &mut Module, stage: Stage) {
    // The array over a geometry stage's vertices is no part of the type that the vertex stage writes.
    let is_per_vertex = |ty: Id| {
        let is_it =
            |v: &Instruction| Module::storage(v) == StorageClass::Input && module.pointee(v) == ty;
        stage.reads_triangles() && module.variables.iter().any(is_it)
    };
    let is_nested = |ty: &Id| {
        module.is(*ty, Op::TypeArray) && module.is(module.part_type(*ty, 0), Op::TypeArray)
    };
    let all = module
        .raw
        .types_global_values
        .iter()
        .filter_map(|each| each.result_id);
    let nested: Vec<_> = all
        .filter(is_nested)
        .filter(|ty| !is_per_vertex(*ty))
        .collect();
    if nested.is_empty() {
        return;
    }
    let wrappers: HashMap<Id, Id> = nested.into_iter().map(|ty| (ty, module.new_id())).collect();
    let typed = module.raw.all_inst_iter().chain(&module.variables);
    let types: HashMap<Id, Id> = typed
        .filter_map(|each| each.result_id.zip(each.result_type))
        .collect();
    let zero = module.int(0);

    let mut functions = std::mem::take(&mut module.raw.functions);
    for block in functions
        .iter_mut()
        .flat_map(|function| &mut function.blocks)
    {
        for each in &mut block.instructions {
            step_through_wrappers(module, each, &types, &wrappers, zero);
        }
        block.instructions =
            with_wrapped_parts(module, std::mem::take(&mut block.instructions), &wrappers);
    }
    module.raw.functions = functions;
    let definitions = std::mem::take(&mut module.raw.types_global_values);
    module.raw.types_global_values = with_wrapped_parts(module, definitions, &wrappers);
    module.index_definitions();
}

/// Adds an index of 0 after each index into a nested array.
fn step_through_wrappers(
    module: &Module,
    each: &mut Instruction,
    types: &HashMap<Id, Id>,
    wrappers: &HashMap<Id, Id>,
    zero: Id,
) {
    let type_at = |place: usize| types.get(&id_at(each, place)).copied().unwrap_or(0);
    let (mut ty, mut at, step) = match each.class.opcode {
        Op::AccessChain => (
            module.definition(type_at(0)).map_or(0, |p| id_at(p, 1)),
            1,
            Operand::IdRef(zero),
        ),
        Op::CompositeExtract => (type_at(0), 1, Operand::LiteralBit32(0)),
        Op::CompositeInsert => (type_at(1), 2, Operand::LiteralBit32(0)),
        _ => return,
    };
    while at < each.operands.len() {
        let index = module
            .constant(id_at(each, at))
            .unwrap_or(literal_at(each, at));
        at += 1;
        if wrappers.contains_key(&ty) {
            each.operands.insert(at, step.clone());
            at += 1;
        }
        ty = module.part_type(ty, index);
    }
}

/// Puts a wrapper around the element type of each nested array, and around each element of a value.
fn with_wrapped_parts(
    module: &mut Module,
    old: Vec<Instruction>,
    wrappers: &HashMap<Id, Id>,
) -> Vec<Instruction> {
    let mut new = Vec::new();
    for mut each in old {
        let op = each.class.opcode;
        let wrapper_of = |ty: Option<Id>| wrappers.get(&ty?).copied();
        if let Some(wrapper) = wrapper_of(each.result_id) {
            new.push(instruction(
                Op::TypeStruct,
                None,
                Some(wrapper),
                &[id_at(&each, 0)],
            ));
            each.operands[0] = Operand::IdRef(wrapper);
        } else if let Some(wrapper) = wrapper_of(each.result_type)
            && matches!(op, Op::CompositeConstruct | Op::ConstantComposite)
        {
            for element in &mut each.operands {
                let id = module.new_id();
                new.push(instruction(
                    op,
                    Some(wrapper),
                    Some(id),
                    &[element.unwrap_id_ref()],
                ));
                *element = Operand::IdRef(id);
            }
        }
        new.push(each);
    }
    new
}
