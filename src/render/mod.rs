//! The one render function: (exercise, program, setup, size) in, frame out.
//!
//! [`read_stages`] and [`Pipeline::build`] read a student's text, so they belong in a worker.
//! A [`Renderer`] draws a pipeline.

mod assets;
mod bind;
mod interface;
mod pipeline;
mod prepare;
#[cfg(test)]
mod properties;
mod renderer;
#[cfg(test)]
mod tests;
mod values;

pub use pipeline::Pipeline;
pub use prepare::{Prepared, read_stages};
pub use renderer::{Inspection, Renderer};
