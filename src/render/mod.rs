//! The one render function: (exercise, program, setup, size) in, frame out.
//!
//! [`plan`] says what a frame draws, as plain data. [`LoweredPasses`] holds the GLSL and says which
//! of the plan's values each input reads; making one reads a student's text, so that belongs in a
//! worker. A [`Pipeline`] is its programs on a driver, and a [`Renderer`] runs those over a plan.

mod assets;
mod binding;
#[cfg(test)]
mod builtin_tests;
mod history;
mod inputs;
mod inspection;
mod interface;
mod loading;
mod lowered;
mod pipeline;
mod plan;
#[cfg(test)]
mod properties;
mod renderer;
mod replacement;
mod stages;
mod targets;
#[cfg(test)]
mod tests;
mod transforms;

pub use history::History;
pub use inputs::{Source, UniformInput};
pub use inspection::{Inspection, TargetsRead, pixel_in};
pub use loading::{encode_srgb, load_mesh, load_texture, material_texture};
pub use lowered::LoweredPasses;
pub use pipeline::Pipeline;
pub use plan::{DrawPlan, ImageDescriptor, MeshDescriptor, TextureSource, Value, plan};
pub use renderer::{Rendered, Renderer};
pub use stages::read_stages;
