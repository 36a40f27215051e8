//! A student's own SPIR-V file: telling its stage, and turning it back into source.

use rspirv::spirv::{ExecutionModel, MAGIC_NUMBER, Op};
use spirv_cross2::compile::CompilableTarget;
use spirv_cross2::compile::glsl::GlslVersion;
use spirv_cross2::targets::Glsl;
use spirv_cross2::{Compiler, Module, SpirvCrossError};

use crate::shader::Stage;

pub(super) const HEADER_WORDS: usize = 5;

pub(in crate::shader) fn is_binary(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC_NUMBER.to_le_bytes()) || bytes.starts_with(&MAGIC_NUMBER.to_be_bytes())
}

/// Reads the entry point by hand, because this runs outside the worker.
pub(in crate::shader) fn stage_of(bytes: &[u8]) -> Option<Stage> {
    let words = words(bytes);
    let entry = instructions(&words).find(|each| each[0] & 0xffff == Op::EntryPoint as u32)?;
    match ExecutionModel::from_u32(*entry.get(1)?)? {
        ExecutionModel::Vertex => Some(Stage::Vertex),
        ExecutionModel::TessellationControl => Some(Stage::Control),
        ExecutionModel::TessellationEvaluation => Some(Stage::Evaluation),
        ExecutionModel::Geometry => Some(Stage::Geometry),
        ExecutionModel::Fragment => Some(Stage::Fragment),
        _ => None,
    }
}

/// Gives GLSL 4.60, for Vulkan or for OpenGL.
pub(in crate::shader) fn decompile(
    bytes: &[u8],
    expected: Stage,
    vulkan: bool,
) -> Result<String, String> {
    if !is_binary(bytes) || !bytes.len().is_multiple_of(4) {
        return Err("this is not SPIR-V: the file is cut short, or was copied as text".to_owned());
    }
    if stage_of(bytes) != Some(expected) {
        return Err(format!(
            "this SPIR-V has no {} entry point",
            expected.name()
        ));
    }
    let mut options = Glsl::options();
    (options.version, options.vulkan_semantics) = (GlslVersion::Glsl460, vulkan);
    let translate = || {
        let compiler = Compiler::<Glsl>::new(Module::from_words(&words(bytes)))?;
        Ok(compiler.compile(&options)?.to_string())
    };
    translate().map_err(|cause: SpirvCrossError| format!("this SPIR-V cannot be read: {cause}"))
}

/// The words of each instruction, up to one that is cut short.
pub(super) fn instructions(words: &[u32]) -> impl Iterator<Item = &[u32]> {
    let mut rest = words.get(HEADER_WORDS..).unwrap_or_default();
    std::iter::from_fn(move || rest.split_off(..(rest.first()? >> 16).max(1) as usize))
}

fn words(bytes: &[u8]) -> Vec<u32> {
    let little = bytes.starts_with(&MAGIC_NUMBER.to_le_bytes());
    let word = if little {
        u32::from_le_bytes
    } else {
        u32::from_be_bytes
    };
    bytes.as_chunks().0.iter().copied().map(word).collect()
}
