//! The SPIR-V module of a stage, and what can be read from it.

mod binary;
mod debug_info;
mod features;
mod interface;
mod limits;
mod module;
mod types;
mod uniforms;
mod zeroing;

pub(super) use binary::{decompile, is_binary, stage_of};
pub(super) use features::unsupported_feature;
pub use interface::{Geometry, Interface, Variable};
pub(super) use limits::passed_limit;
pub use module::{Id, Module, id_at, ids, instruction, literal_at};
pub use types::{DataType, Numeric, Scalar};
pub use uniforms::UniformLeaf;
