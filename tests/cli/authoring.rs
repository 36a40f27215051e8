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
    std::fs::remove_file(sandbox.path("pack/mine/frames/front/reference.png")).unwrap();
    sandbox
        .run_in("work", "check mine")
        .exits(2)
        .says("is missing");
}
