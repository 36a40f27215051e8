//! An author's tools: starting an exercise, proving it fair, and packing it for students.

mod adopt;
mod answers;
mod audit;
mod mutate;
mod pack;
mod pack_folder;
mod reveals;
mod scaffold;

pub use adopt::{adopt, step_tables};
pub use audit::{Audit, Margin, audit};
pub use mutate::{Mutation, mutate};
pub use pack::pack;
pub use reveals::reveals;
pub use scaffold::{scaffold, template};
