//! Tells whether a colour output can have a negative alpha, by which a pass marks its backdrop.

use rspirv::dr::Instruction;
use rspirv::spirv::Op;

use crate::shader::spirv::{Id, Module, Variable, id_at, ids};

/// Most shaders end in `vec4(color, 1.0)`, and then need no target for signals.
pub(super) fn may_be_marked(module: &Module, output: &Variable) -> bool {
    let is_not_negative = |id: Id| {
        module
            .constant(id)
            .is_some_and(|bits| f32::from_bits(bits) >= 0.0)
    };
    let has_plain_alpha = |value: Id| {
        let computed = || {
            module
                .code()
                .map(|(_, each)| each)
                .find(|each| each.result_id == Some(value))
        };
        module
            .definition(value)
            .or_else(computed)
            .is_some_and(|made| {
                matches!(
                    made.class.opcode,
                    Op::CompositeConstruct | Op::ConstantComposite
                ) && ids(made).last().is_some_and(is_not_negative)
            })
    };
    let is_harmless = |each: &Instruction| match each.class.opcode {
        Op::Load => true,
        Op::Store => has_plain_alpha(id_at(each, 1)),
        _ => false,
    };
    let mut mentions = module
        .code()
        .filter(|(_, each)| ids(each).any(|id| id == output.id));
    output.ty.float_components().is_none_or(|count| count == 4)
        && !mentions.all(|(_, each)| is_harmless(each))
}
