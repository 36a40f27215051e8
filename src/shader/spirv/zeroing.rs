//! Makes whatever is read before it is written read 0, so that a mark never depends on the driver.

use std::collections::{HashMap, HashSet};

use rspirv::dr::{Function, Instruction, Operand};
use rspirv::spirv::{Op, StorageClass};

use super::{Id, Module, id_at, ids, instruction};

pub(super) fn apply(module: &mut Module) {
    for at in 0..module.variables.len() {
        let variable = &module.variables[at];
        let is_writable = matches!(
            Module::storage(variable),
            StorageClass::Private | StorageClass::Output
        );
        if is_writable && variable.operands.len() == 1 && !module.is_builtin(variable) {
            let zero = module.zero(module.pointee(variable));
            module.variables[at].operands.push(Operand::IdRef(zero));
        }
    }
    let mut functions = std::mem::take(&mut module.raw.functions);
    for function in &mut functions {
        zero_locals(module, function);
    }
    module.raw.functions = functions;
    for constant in &mut module.raw.types_global_values {
        if constant.class.opcode == Op::Undef {
            *constant = instruction(
                Op::ConstantNull,
                constant.result_type,
                constant.result_id,
                &[],
            );
        }
    }
}

/// A local starts at zero each time its declaration is reached, and an `out` parameter at each call.
fn zero_locals(module: &mut Module, function: &mut Function) {
    let all = || function.blocks.iter().flat_map(|block| &block.instructions);
    let of = |op: Op| all().filter(move |each| each.class.opcode == op);
    let locals: HashMap<Id, Id> = of(Op::Variable)
        .filter_map(|v| Some((v.result_id?, module.pointee(v))))
        .collect();
    // glslang passes each argument in a variable of its own, and stores to it unless it is `out`.
    let stored: HashSet<_> = of(Op::Store).map(|store| id_at(store, 0)).collect();
    for block in &mut function.blocks {
        let old = std::mem::take(&mut block.instructions);
        for (at, each) in old.iter().enumerate() {
            let mut zero = |local: Id| {
                let store =
                    |ty: &Id| instruction(Op::Store, None, None, &[local, module.zero(*ty)]);
                block.instructions.extend(locals.get(&local).map(store));
            };
            match each.class.opcode {
                Op::LifetimeStart => {
                    if !is_stored_first(id_at(each, 0), &old[at + 1..]) {
                        zero(id_at(each, 0));
                    }
                    continue;
                }
                Op::FunctionCall => ids(each).filter(|id| !stored.contains(id)).for_each(zero),
                // What a function gives if it ends without `return`.
                Op::Undef => {
                    let zero = module.zero(each.result_type.unwrap_or(0));
                    block.instructions.push(instruction(
                        Op::CopyObject,
                        each.result_type,
                        each.result_id,
                        &[zero],
                    ));
                    continue;
                }
                _ => {}
            }
            block.instructions.push(each.clone());
        }
    }
}

fn is_stored_first(local: Id, following: &[Instruction]) -> bool {
    let first = following
        .iter()
        .find(|each| ids(each).any(|id| id == local));
    first.is_some_and(|each| each.class.opcode == Op::Store)
}
