//! `new`, `audit` and `pack` on a course of one's own.

use crate::support::{Sandbox, edited};

fn course() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("new mine --course course").exits(0);
    sandbox
}

#[test]
fn a_new_exercise_passes_its_audit_and_is_never_overwritten() {
    let sandbox = course();
    sandbox
        .run("audit mine --course course")
        .exits(0)
        .says("least wrong");
    sandbox
        .run("new mine --course course")
        .exits(2)
        .says("already");
    sandbox
        .run("new ../escape --course course")
        .exits(2)
        .says("cannot be the name");
    sandbox.run("new second --course course").exits(0);
    assert_eq!(
        sandbox.run("list --json --course course").json()[1]["name"],
        "second"
    );
}

#[test]
fn the_audit_catches_each_kind_of_unfairness() {
    let solution = course().read("course/mine/solution/shade.frag");
    let manifest = course().read("course/mine/exercise.toml");
    let twin = "\n[[variant]]\nname = \"twin\"\ncredit = 0.5\nfeedback = \"?\"\nedits = [{ find = \"= normalize(normal)\", replace = \"= normal\" }]\n";
    for (path, text, fault) in [
        (
            "starter/shade.frag",
            solution.clone(),
            "the starter does every step",
        ),
        (
            "rewrites/mixed/shade.frag",
            edited(&solution, "0.5 + ", "0.6 + "),
            "a right answer may score",
        ),
        (
            "exercise.toml",
            edited(&manifest, "0.5 - 0.5", "0.5 + 0.501"),
            "a wrong answer must score",
        ),
        (
            "exercise.toml",
            manifest.clone() + twin,
            "not told from the others",
        ),
        (
            "solution/shade.frag",
            edited(&solution, "inColor * ", "sqrt(-inColor) * "),
            "NaN",
        ),
    ] {
        let sandbox = course();
        sandbox.write(&format!("course/mine/{path}"), text);
        sandbox.run("audit --course course").exits(1).says(fault);
    }
}

#[test]
fn a_pack_checks_and_names_mistakes_without_the_solution() {
    let sandbox = course();
    let solution = sandbox.read("course/mine/solution/shade.frag");
    sandbox
        .run("pack --course course --out pack --seed 9")
        .exits(0);
    sandbox
        .run("pack --course course --out pack --seed 3")
        .exits(0);
    sandbox
        .run("audit --course course --pack pack")
        .exits(0)
        .says("1 of 1");
    sandbox
        .run("pack --course course --out course")
        .exits(2)
        .says("something other than a pack");
    std::fs::remove_dir_all(sandbox.path("course")).unwrap();
    assert!(
        !sandbox.path("pack/mine/solution").exists()
            && !sandbox.path("pack/mine/rewrites").exists()
    );
    assert!(
        !sandbox
            .read("pack/mine/exercise.toml")
            .contains("normalize(normal)")
    );

    sandbox.run("init work --course pack").exits(0);
    sandbox.write(
        "work/mine/shade.frag",
        edited(&solution, "normalize(normal)", "normal"),
    );
    sandbox
        .run_in("work", "check mine")
        .exits(1)
        .says("normal-not-unit");
    sandbox.write("work/mine/shade.frag", &solution);
    sandbox.run_in("work", "check mine").exits(0);
    sandbox.run_in("work", "shot mine").exits(0);
    sandbox
        .run_in("work", "check mine --image shots/mine/front.png")
        .exits(0);

    sandbox
        .run_in("work", "check mine --seed 4")
        .exits(2)
        .says("at seed 3");
    sandbox
        .run_in("work", "check mine --solution")
        .exits(2)
        .says("no solutions");
    std::fs::remove_file(sandbox.path("pack/mine/frames/front.bin")).unwrap();
    sandbox
        .run_in("work", "check mine")
        .exits(2)
        .says("is missing");
}

#[test]
fn a_pack_holds_what_was_asked_for_and_overwrites_nobodys_files() {
    let sandbox = course();
    sandbox.run("new exam --course course").exits(0);
    let lesson = sandbox.read("course/mine/README.md") + "\n![The goal](figures/the%20goal.png)\n";
    sandbox.write("course/mine/README.md", lesson);
    sandbox.write("course/mine/figures/the goal.png", "shown");
    sandbox.write("course/mine/answer-key.png", "not shown");
    sandbox.run("pack --course course --out pack").exits(0);
    sandbox.write("pack/syllabus.txt", "mine");
    let repack = "pack --course course --out pack mine";
    sandbox
        .run(repack)
        .exits(0)
        .says("also holds `syllabus.txt`:");
    let paths = [
        "exam",
        "mine/answer-key.png",
        "mine/figures/the goal.png",
        "syllabus.txt",
    ];
    assert_eq!(
        paths.map(|path| sandbox.path("pack").join(path).exists()),
        [false, false, true, true]
    );

    sandbox.write("pack/mine/README.md", "Edited in the pack.");
    sandbox.run(repack).exits(2).says("README.md was edited");
    assert_eq!(sandbox.read("pack/mine/README.md"), "Edited in the pack.");
}

#[test]
fn a_workspace_takes_no_second_course_but_follows_its_own() {
    let sandbox = course();
    sandbox.run("init built-in").exits(0);
    sandbox
        .run("init built-in --course course")
        .exits(2)
        .says("a workspace for the built-in course");
    assert!(!sandbox.path("built-in/mine").exists());

    sandbox.run("init work --course course").exits(0);
    sandbox.run("new second --course course").exits(0);
    sandbox.run("init work").exits(0);
    assert!(sandbox.path("work/second").exists() && !sandbox.path("work/light-falloff").exists());
    std::fs::rename(sandbox.path("course"), sandbox.path("moved")).unwrap();
    sandbox.run("init work --course moved").exits(0);
    sandbox.run_in("work", "list").exits(0).says("second");
}
