//! What users stored with a release still opens whole. The files in `tests/released/` were written
//! by that release, and are never edited: a new format gets a new folder, and the old ones stay.

use serde_json::Value;

use crate::support::{Sandbox, edited, repository};

fn format_1() -> Sandbox {
    let sandbox = Sandbox::new();
    copy_into(&sandbox, "format-1");
    sandbox
}

fn copy_into(sandbox: &Sandbox, format: &str) {
    let root = repository("tests/released").join(format);
    let entries = walkdir::WalkDir::new(&root).into_iter().map(Result::unwrap);
    for file in entries.filter(|entry| entry.file_type().is_file()) {
        let name = file.path().strip_prefix(&root).unwrap().to_str().unwrap();
        sandbox.write(name, std::fs::read(file.path()).unwrap());
    }
}

#[test]
fn a_course_its_pack_and_a_screenshot_still_grade() {
    let sandbox = format_1();
    sandbox.run("audit --course course --pack pack").exits(0);
    sandbox
        .run("check half-lambert --course course --image screenshot.png")
        .exits(0);
}

#[test]
fn a_workspace_keeps_its_course_and_its_progress() {
    let sandbox = format_1();
    sandbox.run_in("work", "list").exits(0).says("(passed)");
    sandbox.run_in("work", "hint half-lambert").says("Hint 2");
    sandbox.run_in("work", "check half-lambert").exits(0);
}

#[test]
fn a_regrade_keeps_the_seed_the_groups_and_the_overrides() {
    let sandbox = format_1();
    // Only the stored groups can now give the second student's picture its old name.
    let founder = sandbox.read("class/sample-1/shade.frag");
    sandbox.write("class/sample-1/shade.frag", edited(&founder, "0.3", "0.5"));
    sandbox
        .run("grade class --course course --out marks")
        .exits(0)
        .says("seed 2610746914")
        .says("1 mark moved")
        .says("sample-1, half-lambert: 6 -> 10 (the files changed)");
    let results: Vec<Value> = serde_json::from_str(&sandbox.read("marks/results.json")).unwrap();
    let points: Vec<_> = results.iter().map(|entry| &entry["points"]).collect();
    assert_eq!(points, [10.0, 6.0, 9.0]);
}

#[test]
fn a_regrade_keeps_the_earlier_outputs_and_leaves_no_guessable_page() {
    let sandbox = format_1();
    let earlier = ["grades.csv", "students/sample-1.html"];
    earlier
        .iter()
        .for_each(|name| sandbox.write(&format!("marks/{name}"), "perhaps edited"));
    let own = "[[override]]\nstudent = 'sample-2'\npoints = 1\n";
    sandbox.write(
        "marks/overrides.toml",
        sandbox.read("marks/overrides.toml") + own,
    );
    let grade = "grade class --course course --out marks";
    sandbox
        .run(grade)
        .exits(0)
        .says("before-upgrade/")
        .says("sample-2, half-lambert: 6 -> 1");
    sandbox.run(grade).exits(0).says("0 marks moved");
    assert!(!sandbox.path("marks/students/sample-1.html").exists());
    for name in earlier {
        assert_eq!(
            sandbox.read(&format!("marks/before-upgrade/{name}")),
            "perhaps edited"
        );
    }
}

#[test]
fn a_pack_is_replaced_whole() {
    let sandbox = format_1();
    sandbox.run("new other --course course").exits(0);
    let run = sandbox
        .run("pack other --course course --out pack")
        .exits(0);
    assert!(
        !sandbox.path("pack/half-lambert").exists() && !run.err.contains("also holds"),
        "{run:?}"
    );
}

#[test]
fn a_pack_of_format_2_still_grades_and_names_mistakes() {
    let sandbox = format_1();
    std::fs::remove_dir_all(sandbox.path("pack")).unwrap();
    copy_into(&sandbox, "format-2");
    sandbox.run("audit --course course --pack pack").exits(0);
    sandbox.run("pack --course course --out pack").exits(0);
}
