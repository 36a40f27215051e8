//! Refuses the valid shaders that are known to stall a driver's compiler or a GPU.

use std::collections::HashMap;

use rspirv::spirv::Op;

use super::{Id, Module, id_at, ids};
use crate::shader::CheckedStage;
use crate::verdict::limits::{ARRAY_LENGTH, INLINED_INSTRUCTIONS};
use crate::verdict::{Finding, Kind};

pub(in crate::shader) fn passed_limit(stage: &CheckedStage) -> Option<Finding> {
    long_array(stage).or_else(|| call_tree(stage))
}

fn long_array(stage: &CheckedStage) -> Option<Finding> {
    let module = &stage.module;
    // For each type, the elements of its longest array, with those of the arrays inside it.
    let mut lengths: HashMap<Id, u64> = HashMap::new();
    for ty in &module.raw.types_global_values {
        let longest = || ids(ty).filter_map(|part| lengths.get(&part)).max().copied();
        let length = match ty.class.opcode {
            Op::TypeArray => {
                let own = module.constant(id_at(ty, 1)).unwrap_or(1);
                Some(longest().unwrap_or(1).saturating_mul(own.into()))
            }
            Op::TypeStruct | Op::TypePointer => longest(),
            _ => None,
        };
        lengths.extend(ty.result_id.zip(length));
    }
    let length = *lengths
        .values()
        .max()
        .filter(|length| **length > ARRAY_LENGTH)?;
    let all = module
        .variables
        .iter()
        .chain(module.code().map(|(_, each)| each));
    let mut holders =
        all.filter(|each| each.result_type.and_then(|ty| lengths.get(&ty)) == Some(&length));
    let message = format!("an array of {length} elements is over the limit of {ARRAY_LENGTH}");
    let declared = holders
        .find_map(|each| Some((each.result_id?, *module.declared_at.get(&each.result_id?)?)));
    Some(match declared {
        Some((id, line)) => {
            stage.finding_at_name(Kind::Compile, line, module.name(id, None), &message)
        }
        None => Finding::new(Kind::Compile, message).in_file(&stage.name),
    })
}

/// Drivers inline every call, and the loop budget does not count calls.
fn call_tree(stage: &CheckedStage) -> Option<Finding> {
    let size = inlined_size(
        &stage.module,
        stage.module.entry_point(),
        &mut HashMap::new(),
    );
    let message = format!(
        "the calls in `main` multiply to over the limit of {INLINED_INSTRUCTIONS} instructions when inlined"
    );
    (size > INLINED_INSTRUCTIONS).then(|| stage.finding_at_name(Kind::Compile, 0, "main", &message))
}

/// glslang has refused recursion.
fn inlined_size(module: &Module, function: Id, sizes: &mut HashMap<Id, u64>) -> u64 {
    if let Some(size) = sizes.get(&function) {
        return *size;
    }
    let called = module
        .raw
        .functions
        .iter()
        .filter(|f| f.def_id() == Some(function));
    let mut size = 0_u64;
    for each in called
        .flat_map(|f| &f.blocks)
        .flat_map(|block| &block.instructions)
    {
        size = size.saturating_add(match each.class.opcode {
            Op::Line => 0,
            Op::FunctionCall => inlined_size(module, id_at(each, 0), sizes),
            _ => 1,
        });
    }
    sizes.insert(function, size);
    size
}
