//! Tests of the commands, which run the binary as a user would.

#[path = "../support/mod.rs"]
mod support;

mod adopting;
mod authoring;
mod check;
mod choices;
mod debugger;
mod diagnostics;
mod dialects;
mod errors;
mod files;
mod grade;
mod identifiers;
mod isolation;
mod language;
mod layering;
mod limits;
mod lsp;
mod manifests;
mod models;
mod mutation;
mod own_passes;
mod passes;
mod playground;
mod probe;
mod projects;
mod readme;
mod released;
mod samples;
mod sanitizer;
mod screenshots;
mod spirv;
mod steps;
mod suspects;
mod watch;
mod workspace;
