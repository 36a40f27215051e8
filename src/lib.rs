//! Shadergym draws, grades and explains shading exercises. Its interface is its command line.
//!
//! docs/architecture.md maps the modules.

mod author;
mod classroom;
mod cli;
mod course;
mod evaluate;
mod explain;
mod files;
mod fit;
mod gl;
mod grade;
mod lsp;
mod render;
mod scene;
mod shader;
mod steps;
mod verdict;
mod viewer;
mod worker;
mod workspace;

pub use cli::main;
