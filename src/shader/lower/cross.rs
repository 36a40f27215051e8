//! Has SPIRV-Cross write a module as GLSL 4.10, and takes away its need of any extension.

use std::collections::BTreeSet;

use spirv_cross2::compile::CompilableTarget;
use spirv_cross2::compile::glsl::GlslVersion;
use spirv_cross2::targets::Glsl;
use spirv_cross2::{Compiler, SpirvCrossError};

use crate::shader::spirv::Module;
use crate::shader::{Edits, lexer, text};

/// A paragraph for each built-in function, which defines or names its stand-in with `sg_` before it.
const STAND_INS: &str = include_str!("../../../shaders/later-builtins.glsl");

/// SPIRV-Cross asks for these where core 4.10 or a stand-in serves.
const NEEDLESS_EXTENSIONS: [&str; 4] = [
    "GL_ARB_shading_language_packing",
    "GL_ARB_derivative_control",
    "GL_ARB_transform_feedback3",
    "GL_ARB_separate_shader_objects",
];
/// Follows a texture's name in that of a sampler made from it.
const COMBINED: &str = "_sampled";

/// Without a `#version` line.
pub(super) fn to_glsl(module: Module) -> Result<String, String> {
    let glsl = translate(&module.into_words()).map_err(|cause| cause.to_string())?;
    let mut code = String::new();
    for line in glsl.lines() {
        match text::directive(line) {
            Some(("extension", rest))
                if !NEEDLESS_EXTENSIONS
                    .iter()
                    .any(|name| rest.starts_with(name)) =>
            {
                let name = rest.split(' ').next().unwrap_or_default();
                return Err(format!("it needs the extension {name}"));
            }
            Some(("version" | "extension", _)) => {}
            _ => code.extend([line, "\n"]),
        }
    }
    Ok(with_stand_ins(&one_sampler_for_each_texture(code)))
}

fn translate(words: &[u32]) -> Result<String, SpirvCrossError> {
    let mut compiler = Compiler::<Glsl>::new(spirv_cross2::Module::from_words(words))?;
    let proof = compiler.create_dummy_sampler_for_combined_images()?;
    compiler.build_combined_image_samplers(proof)?;
    for (number, pair) in compiler
        .combined_image_samplers()?
        .collect::<Vec<_>>()
        .into_iter()
        .enumerate()
    {
        let texture = compiler.name(pair.image_id)?.map(|name| name.to_string());
        compiler.set_name(
            pair.combined_id,
            format!("{}{COMBINED}{number}", texture.unwrap_or_default()),
        )?;
    }
    let mut options = Glsl::options();
    options.version = GlslVersion::Glsl410;
    options.enable_420pack_extension = false;
    options.support_nonzero_base_instance = false;
    Ok(compiler.compile(&options)?.to_string())
}

/// Vulkan's separate samplers carry nothing here, so all that sample one texture are one uniform.
fn one_sampler_for_each_texture(code: String) -> String {
    if !code.contains(COMBINED) {
        return code;
    }
    let mut edits = Edits::default();
    for token in lexer::tokens(&code) {
        if let Some((texture, _)) = token.text.split_once(COMBINED) {
            edits.replace(token.span(), texture);
        }
    }
    let (code, mut declared) = (edits.apply(&code), BTreeSet::new());
    let lines = code.split_inclusive('\n');
    lines
        .filter(|line| !line.starts_with("uniform ") || declared.insert(*line))
        .collect()
}

fn with_stand_ins(code: &str) -> String {
    let mut head = String::new();
    for paragraph in STAND_INS.split("\n\n").skip(1) {
        let is_other = |c: char| !c.is_alphanumeric();
        let name = paragraph
            .split("sg_")
            .nth(1)
            .and_then(|rest| rest.split(is_other).next());
        if let Some(name) = name.filter(|name| code.contains(&format!("{name}("))) {
            head += &format!("{paragraph}\n#define {name} sg_{name}\n");
        }
    }
    head + code
}
