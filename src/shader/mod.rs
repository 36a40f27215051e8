//! The front end: a student's files in, checked GLSL that any OpenGL 4.1 driver takes out.
//!
//! [`Unit::read`] decodes, expands and checks one stage. Tools edit a unit's text, [`guard`] adds
//! the loop budget, and [`link`] lowers the stages and joins their varyings.

mod apart;
mod assemble;
mod corners;
mod diagnostics;
mod edits;
mod glslang;
mod guard;
mod host;
mod legacy;
pub mod lexer;
mod link;
mod lower;
pub mod outline;
mod size;
mod spirv;
mod stage;
mod strips;
mod submission;
mod swizzles;
pub mod syntax;
pub mod text;
mod unit;

pub use assemble::Origin;
pub use edits::Edits;
pub use guard::{
    CONTROL_SAMPLER, MARKER, Report, TAP_VARYING, control_declaration, exhausted_loop, guard,
};
pub use link::{Glsl, check_varyings, link};
pub use spirv::{binding_number, declared_name};
pub use stage::{Stage, base_name};
pub use submission::{SourceFile, Submission};
pub use unit::{Context, Unit, plain};
