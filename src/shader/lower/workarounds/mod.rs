//! Steers geometry and control stages round faults of Mesa's software renderer.
//! Each edits SPIRV-Cross's GLSL.

pub(super) mod gl_in_index;
pub(super) mod level_index;
pub(super) mod strip_overflow;
