//! Runs a pass on the CPU, eight invocations side by side, and keeps every value with its line.
//!
//! [`Program`] is one stage with its calls inlined, and a [`Machine`] runs it. A [`Scene`] holds what
//! the graded views feed to a pass. A [`Pass`] joins the stages, and a [`Bound`] runs them at [`Point`]s
//! of the scene's triangles; [`Visibility`] says which point each pixel shows.

mod bound;
mod dataflow;
mod feeding;
mod lookups;
mod machine;
mod math;
mod pass;
mod program;
mod scene;
mod tessellation;
#[cfg(test)]
mod tests;
mod texture;
mod translate;
mod triangles;
mod visibility;

pub use bound::{Bound, Run};
pub use dataflow::{Dataflow, handed_on};
pub use machine::{LANES, Lanes, Machine, Mask, Observer, Patches, lanes_of};
pub use math::{Function, cell, int};
pub use pass::{Chunk, Pass, PassStage, Point};
pub use program::{Cells, Node, Operation, Place, Program, Shape, Variable, VariableKind};
pub use scene::{Resources, Scene};
pub use triangles::Triangle;
pub use visibility::Visibility;
