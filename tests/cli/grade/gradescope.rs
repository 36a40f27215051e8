//! The autograder zip, unpacked and run as Gradescope would.
#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

use std::process::Command;

use super::*;
use crate::support::{Run, line_of};

/// Puts `a.zip` where Gradescope would.
fn unpack(sandbox: &Sandbox) {
    let file = std::fs::File::open(sandbox.path("a.zip")).unwrap();
    let mut zip = zip::ZipArchive::new(file).unwrap();
    zip.extract(sandbox.path("box/source")).unwrap();
}

/// Gives the text of its results.
fn run_autograder(sandbox: &Sandbox) -> String {
    let mut command = Command::new(sandbox.path("box/source/run_autograder"));
    Run::of(command.env("AUTOGRADER_ROOT", sandbox.path("box"))).exits(0);
    sandbox.read("box/results/results.json")
}

#[test]
fn the_autograder_grades_a_private_course_and_shows_none_of_it() {
    let sandbox = Sandbox::new();
    sandbox.run("new first --course course").exits(0);
    sandbox.run("new second --course course").exits(0);
    let solution = sandbox.read("course/first/solution/shade.frag");
    sandbox.write("course/exam-notes.txt", "private");
    sandbox
        .run("autograder --course course --out a.zip --binary course/course.toml")
        .exits(2)
        .says("x86-64");
    sandbox
        .run("autograder --course course --out course/exam-notes.txt")
        .exits(2)
        .says("is not overwritten");
    sandbox
        .run("autograder --course course --out a.zip")
        .exits(0)
        .says("2 exercises");
    std::fs::remove_dir_all(sandbox.path("course")).unwrap();

    unpack(&sandbox);
    for name in [
        "setup.sh",
        "runtime/libc.so.6",
        "runtime/libpthread.so.0",
        "runtime/ld-linux-x86-64.so.2",
    ] {
        assert!(sandbox.path("box/source").join(name).is_file(), "{name}");
    }
    assert!(!sandbox.path("box/source/course/exam-notes.txt").exists());

    sandbox.write("box/submission/first/shade.frag", &solution);
    let theft = "#include \"../../source/course/second/solution/shade.frag\"";
    sandbox.write("box/submission/second/shade.frag", theft);
    let output = run_autograder(&sandbox);
    let results: Value = serde_json::from_str(&output).unwrap();
    let [first, second] = [0, 1].map(|index| &results["tests"][index]);
    assert_eq!([&first["status"], &second["status"]], ["passed", "failed"]);
    assert_eq!(
        [&results["score"], &first["score"]],
        [&first["max_score"]; 2]
    );
    assert!(
        text(&second["output"]).contains("cannot include"),
        "{second}"
    );
    assert_eq!(
        [&results["output_format"], &second["output_format"]],
        ["text"; 2]
    );
    let mut lines = solution
        .lines()
        .map(str::trim)
        .filter(|line| line.len() > 12);
    assert!(lines.all(|line| !output.contains(line)));
}

#[test]
fn the_autograder_names_a_suspect_line() {
    let sandbox = Sandbox::new();
    sandbox
        .run("autograder --exercise light-falloff --out a.zip")
        .exits(0);
    unpack(&sandbox);
    let slip = edited(LIGHT, "64.0", "47.0");
    sandbox.write("box/submission/light.frag", &slip);
    let output = run_autograder(&sandbox);
    let place = format!("light.frag:{}", line_of(&slip, "47.0"));
    assert!(output.contains(&place), "{output}");
}
