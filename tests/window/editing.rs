//! Editing in the Code tab, beside another editor.

use std::os::unix::fs::PermissionsExt;

use crate::desk::{Desk, eventually, middle};
use crate::support::Sandbox;
use crate::work::*;

/// Types at the end of the file.
fn type_in(desk: &Desk, text: &str) {
    desk.keys("c");
    desk.click_at(middle(desk.sees("#version").1));
    desk.keys("ctrl+End");
    desk.xdotool(&format!("type '{text}'"));
    desk.sees(text);
    desk.sees("light.frag •");
}

#[track_caller]
fn comes_to_hold(sandbox: &Sandbox, path: &str, text: &str) {
    let read = || std::fs::read_to_string(sandbox.path(path)).ok();
    assert!(
        eventually(|| read().filter(|found| found.contains(text))).is_some(),
        "{:?}",
        read()
    );
}

#[test]
fn text_is_saved_checked_undone_and_replaced_by_another_editors() {
    let (sandbox, desk) = open_on(&solution());
    desk.sees("10 of 10");
    type_in(&desk, " oops");
    desk.keys("ctrl+s");
    comes_to_hold(&sandbox, FILE, " oops");
    desk.sees("Does not compile");
    desk.keys("ctrl+z");
    desk.sees("light.frag •");
    desk.keys("ctrl+s");
    desk.sees("10 of 10");
    assert_eq!(sandbox.read(FILE), solution());
    sandbox.write(FILE, ending_with("// from elsewhere"));
    desk.sees("// from elsewhere");
}

#[test]
fn neither_text_is_lost_in_a_conflict_a_switch_or_a_quit() {
    let (sandbox, desk) = open_on(&solution());
    type_in(&desk, " // mine");
    desk.keys("Escape space");
    desk.has_title("silhouette");
    desk.keys("BackSpace");
    desk.sees("// mine");
    desk.keys("Escape");
    desk.ends_well();

    sandbox.write(FILE, ending_with("// theirs"));
    let desk = Desk::open(&sandbox, "light-falloff");
    desk.keys("ctrl+s");
    desk.sees("// mine");
    desk.sees("has changed on disk");
    assert!(sandbox.read(FILE).contains("// theirs"));
    desk.click("Keep this text");
    comes_to_hold(&sandbox, FILE, "// mine");
    comes_to_hold(
        &sandbox,
        "light-falloff/.shadergym/backups/light.frag.1",
        "// theirs",
    );
}

#[test]
fn without_an_editor_the_systems_opener_is_run() {
    let sandbox = workspace();
    sandbox.write("bin/xdg-open", "#!/bin/sh\necho \"$@\" > opened\n");
    std::fs::set_permissions(
        sandbox.path("bin/xdg-open"),
        PermissionsExt::from_mode(0o755),
    )
    .unwrap();
    let mut command = sandbox.command("run light-falloff");
    command
        .env_remove("VISUAL")
        .env_remove("EDITOR")
        .env("PATH", sandbox.path("bin"));
    let desk = Desk::start(&sandbox, &mut command);
    desk.sees("Not yet");
    desk.keys("o");
    comes_to_hold(&sandbox, "opened", FILE);
}
