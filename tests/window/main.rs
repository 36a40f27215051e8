//! Tests of the real window, each on an Xvfb display of its own, with real keys and clicks.
#![cfg(target_os = "linux")]

#[path = "../support/mod.rs"]
mod support;

mod comparing;
mod debugging;
mod desk;
mod dropping;
mod editing;
mod inspecting;
mod launching;
mod projects;
mod reloading;
mod steering;
mod studying;
mod work;
