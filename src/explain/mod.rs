//! Says what a shader does, beyond its mark. docs/explaining.md has the methods.
//!
//! Nothing here decides a mark, and everything here runs in a worker.

mod channels;
mod debugger;
mod mutants;
mod probe;
mod sanitizer;

pub use channels::with_channel_kinds;
pub use debugger::{Debugger, Loop, Moment, PixelQuestion, PixelValues, Series, Shown};
pub use mutants::{Mutant, Mutants, mutants};
pub use probe::{Question, Reading, probe};
pub use sanitizer::{Effort, sanitize};
