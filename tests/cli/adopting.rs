//! `new --from`, as docs/authors.md walks through it.

use crate::support::{Run, Sandbox, edited, line_of, repository_text};

fn adopt(names: &[&str]) -> (Sandbox, Run) {
    let sandbox = Sandbox::new();
    for name in names {
        sandbox.write(name, repository_text(&format!("samples/toon/{name}")));
    }
    let run = sandbox.run(&format!(
        "new toon --course course --from {}",
        names.join(" ")
    ));
    (sandbox, run)
}

#[test]
fn an_adopted_solution_gives_fair_marks_without_variants() {
    let (sandbox, run) = adopt(&["toon.vert", "toon.frag"]);
    run.exits(0).says("`bands`, `rimWidth`");
    let manifest = sandbox.read("course/toon/exercise.toml");
    sandbox.write(
        "course/toon/exercise.toml",
        edited(&manifest, "bands = 1", "bands = 4"),
    );
    sandbox.run("audit --course course").exits(0);

    let solution = sandbox.read("toon.frag");
    let check = |text: &str| sandbox.check("toon --course course", &[("toon.frag", text)]);
    assert_eq!(
        check(&edited(&solution, "ceil(diffuse *", "-floor(-diffuse *"))["verdict"],
        "pass"
    );
    let slipped = check(&edited(
        &solution,
        "viewPos - worldPos",
        "viewPos + worldPos",
    ));
    assert_eq!(
        slipped["findings"][0]["line"],
        line_of(&solution, "viewPos - worldPos")
    );
    let half = check(&edited(
        &solution,
        "smoothstep(1.0 - rimWidth, 1.0, 1.0 - max(dot(n, v), 0.0))",
        "0.0",
    ));
    let starter = check(&sandbox.read("course/toon/starter/toon.frag"));
    let points = [slipped, half, starter].map(|verdict| verdict["points"].as_f64().unwrap());
    assert!(
        points[0] > 7.5 && (4.0..7.0).contains(&points[1]) && points[2] == 0.0,
        "{points:?}"
    );
}

#[test]
fn a_lone_fragment_stage_is_given_a_vertex_stage() {
    let (sandbox, run) = adopt(&["toon.frag"]);
    run.exits(0);
    sandbox.run("audit --course course").exits(0);
}

#[test]
fn files_that_make_no_picture_write_nothing() {
    let (sandbox, run) = adopt(&["toon.vert"]);
    run.exits(2).says("none of the files is a fragment stage");
    assert!(!sandbox.path("course").exists());
}

#[test]
fn an_audit_fault_has_its_view_its_place_and_a_picture() {
    let (sandbox, _) = adopt(&["toon.vert", "toon.frag"]);
    sandbox.write(
        "course/toon/rewrites/dim/toon.frag",
        edited(&sandbox.read("toon.frag"), "0.5 * rim", "0.4 * rim"),
    );
    let run = sandbox
        .run("audit --course course")
        .exits(1)
        .says("` it differs most around the pixel ");
    let path = run
        .out
        .split_whitespace()
        .find(|word| word.ends_with(".png"))
        .unwrap();
    assert!(sandbox.image(path).width() >= 3 * 320);
}

#[test]
fn a_workspace_moves_with_its_pack() {
    let (sandbox, _) = adopt(&["toon.vert", "toon.frag"]);
    sandbox.run("pack --course course --out here/pack").exits(0);
    sandbox
        .run(&format!(
            "init here/work --course {}",
            sandbox.path("here/pack").display()
        ))
        .exits(0);
    std::fs::rename(sandbox.path("here"), sandbox.path("there")).unwrap();
    sandbox.write("there/work/toon/toon.frag", sandbox.read("toon.frag"));
    sandbox.run_in("there/work", "check toon").exits(0);
}

#[test]
fn no_answer_reaches_students_through_an_include_or_another_exercise() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "tone.glsl",
        "vec4 tone(float x) { return vec4(sin(x * 0.0731), 0.2, 0.3, 1.0); }\n",
    );
    sandbox.write("a.frag", "#version 330\n#include \"tone.glsl\"\nin vec3 normal;\nout vec4 color;\nvoid main() { color = tone(normal.x); }\n");
    sandbox.run("new a --course course --from a.frag").exits(0);
    assert!(
        !sandbox
            .read("course/a/starter/tone.glsl")
            .contains("0.0731")
    );

    sandbox.write(
        "course/b/solution/given.vert",
        sandbox.read("course/a/given.vert"),
    );
    let manifest = edited(
        &sandbox.read("course/a/exercise.toml"),
        "\"given.vert\"",
        "\"b/solution/given.vert\"",
    );
    sandbox.write("course/a/exercise.toml", manifest);
    sandbox
        .run("pack --course course --out pack")
        .exits(2)
        .says("gives students b/solution/given.vert");
}

#[test]
fn a_stage_that_reads_only_texture_coordinates_fills_the_screen() {
    let sandbox = Sandbox::new();
    sandbox.write("post.frag", "#version 330\nin vec2 TexCoords;\nout vec4 color;\nvoid main() { color = vec4(TexCoords, 0, 1); }\n");
    sandbox.run("new post --course c --from post.frag").exits(0);
    sandbox.run("shot post --solution --course c").exits(0);
    let picture = sandbox.image("shots/post/front.png");
    let last = picture.width() - 1;
    assert_eq!(
        [picture[(0, 0)].0, picture[(last, last)].0],
        [[0, 255, 0], [255, 0, 0]]
    );
}
