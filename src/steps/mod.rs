//! Marks wrong work by the steps of its task, and finds the line of each fault. docs/grading.md has the rules.
//!
//! Both shaders are run at the same [`sample`] of points. The solution's [`checkpoints`] are sought
//! among the student's values. While some are not found, [`diagnosis`] takes one fault out at a time:
//! by a small edit of the student's program, by a known mistake made in the solution too, or by
//! carrying the student's value on in the solution. [`missing`] steps leave it too. [`marking`] adds the faults up.

mod attempts;
mod carrying;
mod checkpoints;
mod constants;
mod correction;
mod diagnosis;
mod edits;
mod free;
mod known;
mod marking;
mod matching;
mod missing;
mod mutant_filter;
mod outputs;
mod places;
mod plan;
mod reading;
mod repair;
mod sample;
mod task;
mod trace;
mod untouched;
mod usage;
mod wording;

pub use constants::{read_with_named_constants, whole_numbers};
pub use correction::{Correction, Corrector};
pub use free::Predictor;
pub use marking::{Assessment, FAULT_COST};
pub use mutant_filter::MutantFilter;
pub use sample::Pixels;
pub use task::Task;
