//! From a stage's file to one text that a core version of GLSL accepts.

mod assemble;
mod dialect;
mod host;
mod legacy;
mod legacy_textures;
mod macro_size;
mod preprocess;
mod shadertoy;

use serde::Serialize;

use super::glslang::{self, Rules};
use super::outline::Outline;
use super::{SourceFile, Stage, StageText, diagnostics, lexer};
use crate::verdict::{Finding, Kind};
use assemble::{Assembly, assemble};
pub use assemble::{Origin, library_file};
use dialect::Dialect;
use preprocess::{Preprocessed, preprocess};
pub use shadertoy::Shadertoy;

const MOST_WARNINGS: usize = 3;

/// Extensions that only switch on what core GLSL or the front end has anyway.
const PROVIDED_EXTENSIONS: [&str; 9] = [
    "GL_ARB_shader_texture_lod",
    "GL_ARB_texture_rectangle",
    "GL_OES_standard_derivatives",
    "GL_EXT_shader_texture_lod",
    "GL_EXT_shadow_samplers",
    "GL_EXT_frag_depth",
    "GL_EXT_draw_buffers",
    "GL_EXT_gpu_shader4",
    "GL_KHR_vulkan_glsl",
];

/// What surrounds a stage's file.
#[derive(Clone, Copy, Serialize)]
pub struct Context<'a> {
    pub stage: Stage,
    /// The stage's earlier files, each with whether it is the student's.
    pub before: &'a [(SourceFile, bool)],
    /// False where the last file is given, and an earlier one is the student's.
    pub is_own: bool,
    pub includes: &'a [SourceFile],
    pub host: Option<&'a SourceFile>,
    pub host_includes: &'a [SourceFile],
    /// Hold the file to Vulkan's rules, even if OpenGL's accept it.
    pub vulkan: bool,
    pub shadertoy: Shadertoy,
    /// Text to expand with the file's macros, for the probe.
    pub expression: &'a str,
}

/// A stage after preprocessing.
pub(super) struct Expanded {
    /// In its own dialect's words.
    written: StageText,
    /// In those of core GLSL.
    modern: StageText,
    extensions: Vec<String>,
    dialect: Dialect,
    /// The dialect is the file's own claim, and not a default.
    is_stated: bool,
    is_hosted: bool,
    /// What only a lenient preprocessor takes.
    forbidden: Vec<Finding>,
}

impl Context<'_> {
    /// For a file with no host and no includes.
    pub fn alone(stage: Stage) -> Context<'static> {
        Context {
            stage,
            before: &[],
            is_own: true,
            includes: &[],
            host: None,
            host_includes: &[],
            vulkan: false,
            shadertoy: Shadertoy::PLAIN,
            expression: "",
        }
    }
}

/// A fragment stage is Shadertoy's if, once preprocessed, it defines `mainImage` and no `main`.
pub(super) fn expand(
    file: &SourceFile,
    context: &Context,
    rules: Rules,
) -> Result<Expanded, Vec<Finding>> {
    let (alone, toy) = (assemble(file, context, false), context.shadertoy);
    let is_fragment = context.stage == Stage::Fragment;
    if is_fragment && alone.lines.iter().any(|line| line.contains(toy.entry())) {
        let wrapped = assemble(file, context, true);
        let preprocessed = preprocess(&wrapped, file, context, rules);
        if let Some(preprocessed) = preprocessed.ok().filter(|p| is_shadertoy(&wrapped, p, toy)) {
            return Ok(Expanded::new(&wrapped, preprocessed));
        }
    }
    let mut expanded = Expanded::new(&alone, preprocess(&alone, file, context, rules)?);
    if is_fragment && toy.is_lone && rules == Rules::OpenGl {
        let precision = if expanded.dialect.is_es() {
            "highp"
        } else {
            ""
        };
        expanded.written.prelude += &toy.missing_declarations(&expanded.modern.text, precision);
        expanded.modern.prelude += &toy.missing_declarations(&expanded.modern.text, "");
    }
    Ok(expanded)
}

/// Only the outermost file inside the wrapper counts: a course's host, or else the student's.
fn is_shadertoy(wrapped: &Assembly, preprocessed: &Preprocessed, toy: Shadertoy) -> bool {
    let lines = preprocessed.source.text.split('\n').zip(&wrapped.layers);
    let outermost: Vec<_> = lines
        .filter(|(_, layer)| **layer == 1)
        .map(|(line, _)| line)
        .collect();
    let text = outermost.join("\n");
    let outline = Outline::of(&text);
    // The shortest shaders make a macro of it.
    (toy.is_lone || outline.function(toy.entry()).is_some()) && outline.function("main").is_none()
}

impl Expanded {
    fn new(assembly: &Assembly, preprocessed: Preprocessed) -> Expanded {
        let Preprocessed {
            mut source,
            extensions,
            dialect,
            forbidden,
        } = preprocessed;
        source.text = legacy::escape_our_prefix(&source.text);
        if assembly.is_hosted() {
            let own = |offset| source.origin(offset).is_none_or(|origin| origin.own);
            source.text = host::separate(&source.text, &own);
        }
        let modern = legacy::modernize(&source, dialect);
        let [written, modern] = [source, modern].map(|mut source| {
            let (text, expression) = source.text.rsplit_once('\n').unwrap_or(("", &source.text));
            (source.text, source.expression) = (text.to_owned(), expression.to_owned());
            source
        });
        Expanded {
            written,
            modern,
            extensions,
            dialect,
            is_stated: assembly.version.is_some(),
            is_hosted: assembly.is_hosted(),
            forbidden,
        }
    }

    /// Under the first core version that has all of its dialect's syntax.
    pub fn nearest_core(&self) -> StageText {
        self.under(if self.has_early_dmat() {
            Dialect::LATEST
        } else {
            self.dialect.nearest_core()
        })
    }

    /// glslang reads a stray pointer when it meets `dmat2` or its like in a version that lacks them.
    fn has_early_dmat(&self) -> bool {
        let is_one = |token: &lexer::Token| {
            token
                .text
                .strip_prefix("dmat")
                .is_some_and(|size| size.starts_with(['2', '3', '4']))
        };
        self.dialect.desktop_version() < 400 && lexer::tokens(&self.written.text).iter().any(is_one)
    }

    /// Under the version whose rules lenient drivers apply whatever `#version` says.
    pub fn latest_core(&self) -> StageText {
        self.under(Dialect::LATEST)
    }

    /// Whether [`Expanded::nearest_core`] is the stage just as it was written.
    pub fn is_nearest_core(&self) -> bool {
        let is_unchanged =
            self.dialect == self.dialect.nearest_core() && self.modern.text == self.written.text;
        // A host is written for core GLSL, whatever the file inside it says.
        is_unchanged || self.is_hosted
    }

    /// What the stated version forbids. `is_proven` says that the compiler has accepted it already.
    pub fn portability_warnings(&self, is_proven: bool) -> Vec<Finding> {
        // glslang does not know this extension, which adds most of GLSL 1.30 to 1.20.
        let is_unknown = self
            .extensions
            .iter()
            .any(|line| line.contains("GL_EXT_gpu_shader4"));
        if !self.is_stated && !self.is_hosted || is_unknown || self.has_early_dmat() {
            return Vec::new();
        }
        let mut errors = self.forbidden.clone();
        if !is_proven {
            errors.extend(self.errors_as_written());
        }
        let help = format!(
            "`{}` does not allow this; a strict driver refuses it",
            self.dialect
        );
        let warning = |error| {
            Finding {
                kind: Kind::Portability,
                ..error
            }
            .with_help(&help)
        };
        errors
            .into_iter()
            .take(MOST_WARNINGS)
            .map(warning)
            .collect()
    }

    fn errors_as_written(&self) -> Vec<Finding> {
        let mut source = legacy::rename_unsigned(&self.written, self.dialect);
        let mut removed = Vec::new();
        if self.dialect.has_deprecated_textures() {
            (source, removed) = legacy::replace_textures(&source);
        }
        removed.retain(|_| self.dialect.has_removed_textures());
        source.header = format!("{}\n{}", self.dialect, self.extensions.join("\n"));
        if self.is_hosted && self.dialect.is_es() {
            source.prelude += "precision highp float;";
        }
        let log = glslang::validate(&source.shader(), source.stage, source.rules).err();
        let mut errors = log.map_or_else(Vec::new, |log| diagnostics::findings(&source, &log));
        errors.extend(removed);
        errors.retain(|error| !self.is_hosted || error.line.is_some());
        errors
    }

    fn under(&self, core: Dialect) -> StageText {
        let is_needed = |line: &&str| !PROVIDED_EXTENSIONS.iter().any(|name| line.contains(name));
        let extensions: Vec<_> = self
            .extensions
            .iter()
            .map(String::as_str)
            .filter(is_needed)
            .collect();
        StageText {
            header: format!("{core}\n{}", extensions.join("\n")),
            ..self.modern.clone()
        }
    }
}
