//! One stage that the compiler has accepted, with the module that says what it means.

use std::num::NonZeroUsize;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use lru::LruCache;

use super::glslang::{self, Rules};
use super::lower::LastLowering;
use super::source::{self, Expanded};
use super::spirv::{self, Interface, Module};
use super::{Context, SourceFile, StageText, diagnostics, swizzles};
use crate::verdict::limits::SHADER_BYTES;
use crate::verdict::{Finding, Kind};

/// A given stage comes with every submission, and what explains work reads what marking just has.
static RECENT: LazyLock<Mutex<LruCache<blake3::Hash, CheckedStage>>> =
    LazyLock::new(|| Mutex::new(LruCache::new(const { NonZeroUsize::new(8).unwrap() })));

/// Dereferences to its text.
#[derive(Clone)]
pub struct CheckedStage {
    source: StageText,
    pub module: Arc<Module>,
    pub interface: Arc<Interface>,
    pub warnings: Vec<Finding>,
    pub(super) lowered: Arc<LastLowering>,
}

impl std::ops::Deref for CheckedStage {
    type Target = StageText;

    fn deref(&self) -> &StageText {
        &self.source
    }
}

impl CheckedStage {
    pub fn read(file: &SourceFile, context: &Context) -> Result<CheckedStage, Vec<Finding>> {
        let key = blake3::hash(&rmp_serde::to_vec(&(file, context)).expect("plain data"));
        let recent = || RECENT.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(checked) = recent().get(&key) {
            return Ok(checked.clone());
        }
        if file.bytes.len() > SHADER_BYTES {
            let why = format!(
                "the file is over the limit of {} MiB for a shader",
                SHADER_BYTES >> 20
            );
            return Err(vec![Finding::new(Kind::Compile, why).in_file(&file.name)]);
        }
        let checked = if file.is_meant_as_spirv() {
            read_binary(file, context)?
        } else {
            read_source(file, context)?
        };
        checked.check_limits()?;
        recent().put(key, checked.clone());
        Ok(checked)
    }

    #[cfg(test)]
    pub(super) fn with_unchecked_text(&self, text: String) -> CheckedStage {
        CheckedStage {
            source: self.edited(text, ""),
            ..self.clone()
        }
    }

    fn check_limits(&self) -> Result<(), Vec<Finding>> {
        let refusal = spirv::unsupported_feature(self).or_else(|| spirv::passed_limit(self));
        refusal.map_or(Ok(()), |finding| Err(vec![finding]))
    }
}

impl StageText {
    /// Holds the text to the rules that its header names.
    pub fn compile(&self) -> Result<CheckedStage, Vec<Finding>> {
        let words = glslang::compile(&self.shader(), self.stage, self.rules)
            .map_err(|log| diagnostics::findings(self, &log))?;
        swizzles::check(self)?;
        let module = Module::from_glslang(&words).map_err(|cause| {
            let why = format!("this cannot run on OpenGL 4.1: {cause}");
            vec![Finding::new(Kind::Compile, why).in_file(&self.name)]
        })?;
        Ok(CheckedStage {
            source: self.clone(),
            interface: Arc::new(Interface::of(&module, self.stage)),
            module: Arc::new(module),
            warnings: Vec::new(),
            lowered: Arc::default(),
        })
    }
}

/// A file is Vulkan's if the exercise says so, or if only Vulkan's rules accept it.
fn read_source(file: &SourceFile, context: &Context) -> Result<CheckedStage, Vec<Finding>> {
    let under = |rules| source::expand(file, context, rules).and_then(compile_leniently);
    if context.vulkan {
        return under(Rules::Vulkan);
    }
    under(Rules::OpenGl).or_else(|errors| match under(Rules::Vulkan) {
        Err(_) if !errors.iter().any(diagnostics::is_about_vulkan) => Err(errors),
        as_vulkan => as_vulkan,
    })
}

/// What works on the student's own driver should be graded, and they should hear of the risk.
fn compile_leniently(expanded: Expanded) -> Result<CheckedStage, Vec<Finding>> {
    let (mut checked, is_proven) = match expanded.nearest_core().compile() {
        Ok(checked) => (checked, expanded.is_nearest_core()),
        Err(errors) => match expanded.latest_core().compile() {
            Ok(checked) => (checked, false),
            // The later version's errors leave out what is only a matter of version.
            Err(later) if !later.iter().any(diagnostics::is_about_a_keyword) => return Err(later),
            Err(_) => return Err(errors),
        },
    };
    checked.warnings = expanded.portability_warnings(is_proven);
    Ok(checked)
}

/// A binary is decompiled and read as source, so no later step sees a module but glslang's own.
fn read_binary(file: &SourceFile, context: &Context) -> Result<CheckedStage, Vec<Finding>> {
    let refusal = |why: &str| Finding::new(Kind::Compile, why).in_file(&file.name);
    let under = |vulkan| {
        let glsl = spirv::decompile(&file.bytes, context.stage, vulkan);
        let source = SourceFile::new(&file.name, glsl.map_err(|why| vec![refusal(&why)])?);
        let context = Context {
            vulkan,
            ..Context::alone(context.stage)
        };
        let refuse = |errors: Vec<Finding>| {
            vec![refusal(&format!(
                "this SPIR-V is not valid: {}",
                errors[0].message
            ))]
        };
        read_source(&source, &context).map_err(refuse)
    };
    let mut checked = under(true).or_else(|errors| under(false).map_err(|_| errors))?;
    checked.source.origins = Arc::new([]);
    checked.warnings.clear();
    Ok(checked)
}
