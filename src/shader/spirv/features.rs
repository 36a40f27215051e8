//! Refuses, by name, what OpenGL 4.1 lacks and nothing can stand in for.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{BuiltIn, Capability, Decoration, Dim, Op, StorageClass};

use super::{Module, ids, literal_at};
use crate::shader::{CheckedStage, Stage, lexer, unmangle};
use crate::verdict::{Finding, Kind};

/// What it is, and how the words that ask for it start.
type Feature = (&'static str, &'static [&'static str]);

const IMAGES: Feature = ("image load and store (OpenGL 4.2)", &["image"]);
const ATOMICS: Feature = (
    "an atomic counter or operation (OpenGL 4.2)",
    &["atomic", "imageAtomic"],
);

pub(in crate::shader) fn unsupported_feature(stage: &CheckedStage) -> Option<Finding> {
    let module = &stage.module;
    let has_cull_distance = (module.raw.capabilities.iter())
        .any(|each| each.operands[0] == Operand::Capability(Capability::CullDistance));
    let in_use = module
        .variables
        .iter()
        .filter_map(|v| Some((v.result_id?, in_use(module, v, stage.stage)?)));
    let in_use: Vec<_> = in_use.collect();
    let used = |each: &Instruction| {
        in_use
            .iter()
            .find(|(id, _)| ids(each).any(|other| other == *id))
            .map(|(_, f)| *f)
    };
    let declared = |variable| {
        Some((
            *module.declared_at.get(&variable_id(variable))?,
            declared(module, variable)?,
        ))
    };
    let (line, (feature, starts)) = (module.code().find_map(|(line, each)| {
        Some((
            line,
            operation(each)
                .filter(|_| {
                    stage.stage != Stage::Control || each.class.opcode != Op::ControlBarrier
                })
                .or_else(|| used(each))
                .or_else(|| rare_lookup(module, each))?,
        ))
    }))
    .or_else(|| module.variables.iter().find_map(declared))
    .or(has_cull_distance.then_some((0, ("a cull distance (OpenGL 4.5)", &["gl_CullDistance"]))))?;
    let asks = |word: &str| starts.iter().any(|start| unmangle(word).starts_with(start));
    let offset = stage.offset_near(line, asks);
    let word = lexer::tokens(&stage.text[offset..])
        .first()
        .map(|token| token.text)
        .filter(|word| asks(word));
    let subject = word.map_or("this".to_owned(), |word| format!("`{word}`"));
    Some(stage.finding(
        Kind::Compile,
        offset,
        format!("{subject} is {feature}, and exercises run on OpenGL 4.1"),
    ))
}

fn variable_id(variable: &Instruction) -> u32 {
    variable.result_id.unwrap_or(0)
}

fn operation(each: &Instruction) -> Option<Feature> {
    let name = each.class.opname;
    Some(match each.class.opcode {
        Op::ImageQueryLevels => (
            "a query of mipmap levels (OpenGL 4.3)",
            &["textureQueryLevels"],
        ),
        Op::ImageQuerySamples => (
            "a query of samples (OpenGL 4.5)",
            &["textureSamples", "imageSamples"],
        ),
        Op::MemoryBarrier | Op::ControlBarrier => (
            "a barrier (OpenGL 4.2)",
            &["memoryBarrier", "groupMemory", "barrier"],
        ),
        _ if name.starts_with("Atomic") => ATOMICS,
        _ if name.starts_with("Group") || name.starts_with("Subgroup") => (
            "a vote among invocations (OpenGL 4.6)",
            &["anyInvocation", "allInvocations", "subgroup"],
        ),
        _ => return None,
    })
}

/// The lookups that SPIRV-Cross writes wrongly.
fn rare_lookup(module: &Module, each: &Instruction) -> Option<Feature> {
    let name = each.class.opname;
    let is_rare = |ty: &Instruction| {
        let (is_shadow, is_array) = (literal_at(ty, 2) == 1, literal_at(ty, 3) == 1);
        match ty.operands[1] {
            Operand::Dim(Dim::Dim1D) => is_shadow && !is_array && name.contains("Dref"),
            Operand::Dim(Dim::DimRect) => {
                if is_shadow {
                    name.contains("ProjDref")
                } else {
                    name == "ImageFetch"
                }
            }
            Operand::Dim(Dim::DimCube) => is_shadow && is_array && name.contains("DrefExplicit"),
            _ => false,
        }
    };
    let mut images = module
        .raw
        .types_global_values
        .iter()
        .filter(|ty| ty.class.opcode == Op::TypeImage);
    (name.starts_with("Image") && images.any(is_rare)).then_some((
        "a lookup in a kind of texture that no exercise supplies",
        &["tex", "shadow"],
    ))
}

/// What a variable asks for once it is used.
fn in_use(module: &Module, variable: &Instruction, stage: Stage) -> Option<Feature> {
    let builtin = module.decoration(variable_id(variable), None, Decoration::BuiltIn);
    let image = module.definition(module.without_arrays(module.pointee(variable)));
    let image = image.filter(|ty| ty.class.opcode == Op::TypeImage && literal_at(ty, 5) == 2);
    Some(match (builtin.and_then(BuiltIn::from_u32), image) {
        (_, Some(ty)) if ty.operands[1] == Operand::Dim(Dim::DimSubpassData) => {
            ("a subpass input (Vulkan only)", &["subpassLoad"])
        }
        (_, Some(_)) => IMAGES,
        (Some(BuiltIn::HelperInvocation), _) => {
            ("an input of OpenGL 4.5", &["gl_HelperInvocation"])
        }
        (Some(BuiltIn::BaseVertex | BuiltIn::BaseInstance | BuiltIn::DrawIndex), _) => {
            ("an input of OpenGL 4.6", &["gl_Base", "gl_DrawID"])
        }
        (Some(BuiltIn::Layer | BuiltIn::ViewportIndex), _) if stage != Stage::Geometry => (
            "only a geometry stage's before OpenGL 4.3",
            &["gl_Layer", "gl_ViewportIndex"],
        ),
        _ => return None,
    })
}

/// What a variable asks for by being declared.
fn declared(module: &Module, variable: &Instruction) -> Option<Feature> {
    let block = module.without_arrays(module.pointee(variable));
    let is_buffer = module
        .decoration(block, None, Decoration::BufferBlock)
        .is_some();
    match Module::storage(variable) {
        StorageClass::AtomicCounter => Some(ATOMICS),
        storage if is_buffer || storage == StorageClass::StorageBuffer => {
            Some(("a shader storage block (OpenGL 4.3)", &["buffer"]))
        }
        _ => None,
    }
}
