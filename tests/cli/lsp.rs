//! The language server, under a real client: Neovim, without a terminal.

use std::process::Command;

use crate::support::{Run, Sandbox, binary, repository};

/// Runs one of the scenarios of tests/cli/lsp.lua in a workspace whose name needs escaping in a URI.
fn play(scenario: &str) {
    let sandbox = Sandbox::new();
    sandbox.run("init 'my wörk #1'").exits(0);
    let mut neovim = Command::new("nvim");
    neovim
        .args([
            "--headless",
            "--clean",
            "-n",
            "-c",
            "lua dofile(vim.env.SCRIPT)",
        ])
        .current_dir(sandbox.path("my wörk #1"));
    neovim
        .env("SCRIPT", repository("tests/cli/lsp.lua"))
        .env("SCENARIO", scenario)
        .env("EXERCISES", repository("exercises"));
    neovim
        .env("SHADERGYM", binary())
        .env("XDG_CACHE_HOME", sandbox.path("cache"))
        .env("XDG_STATE_HOME", sandbox.path("cache"));
    // A fault in the loop budget must not be able to hang a real GPU.
    Run::of(neovim.env("LIBGL_ALWAYS_SOFTWARE", "1"))
        .exits(0)
        .says("the scenario has ended");
}

#[test]
fn errors_come_as_one_types_at_the_right_column() {
    play("typing");
}

#[test]
fn a_save_gets_findings_steps_and_values_at_the_telling_or_the_pinned_pixel() {
    play("saving");
}

#[test]
fn what_is_supplied_has_its_type_and_space() {
    play("supplied");
}

#[test]
fn a_shader_that_hangs_costs_only_its_own_result() {
    play("hanging");
}
