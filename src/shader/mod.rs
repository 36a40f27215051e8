//! The front end: a student's files in, GLSL that any OpenGL 4.1 driver takes out.
//!
//! [`CheckedStage::read`] expands one stage and has glslang compile it to SPIR-V, which alone says
//! what the stage means. [`lower`] turns the modules of a program into the driver's GLSL. Tools
//! edit a stage's [`StageText`], and compile that again.

mod checked_stage;
mod diagnostics;
mod edits;
mod glslang;
pub mod lexer;
mod lower;
mod named_constants;
mod other_tools;
pub mod outline;
mod report;
mod source;
pub mod spirv;
mod stage;
mod stage_text;
mod submission;
mod swizzles;
pub mod syntax;
pub mod text;
mod varyings;

pub use checked_stage::CheckedStage;
pub use edits::Edits;
#[cfg(test)]
pub use glslang::{Rules, builtins, validate};
pub use lower::{CAPTURED_OUTPUT, LoweredProgram, Purpose, Signal, lower, uniform_name};
pub use named_constants::with_named_constants;
pub use other_tools::instead_of;
pub use report::{CONTROL_SAMPLER, Report};
pub use source::{Context, Origin, Shadertoy, library_file};
pub use stage::{Stage, base_name};
pub use stage_text::{StageText, unmangle};
pub use submission::{Slot, SourceFile, Submission};
pub use varyings::{check_varyings, writer_of};
