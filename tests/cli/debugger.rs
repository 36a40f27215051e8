//! `probe` without an expression: every value of a pixel, and the first that is wrong.

use serde_json::{Value, json};

use crate::support::{Sandbox, line_of, repository_text, solution_with};

/// The values at the telling pixel of a solution with these edits, and the text of its last file.
fn debugged(sandbox: &Sandbox, exercise: &str, edits: &[(&str, &str)], more: &str) -> Value {
    let files = solution_with(exercise, edits);
    files
        .iter()
        .for_each(|(name, text)| sandbox.write(name, text));
    let names: Vec<_> = files.iter().map(|(name, _)| name.as_str()).collect();
    sandbox
        .run(&format!(
            "probe {exercise} {} --json {more}",
            names.join(" ")
        ))
        .exits(0)
        .json()
}

fn lines<'a>(values: &'a Value, stage: &'a str) -> impl Iterator<Item = &'a Value> {
    let runs = values["runs"]
        .as_array()
        .unwrap()
        .iter()
        .filter(move |run| run["stage"] == stage);
    runs.flat_map(|run| run["lines"].as_array().unwrap())
}

fn series<'a>(values: &'a Value, stage: &'a str, name: &str) -> Vec<&'a Value> {
    lines(values, stage)
        .flat_map(|line| line["values"].as_array().unwrap())
        .filter(|series| series["name"] == name)
        .collect()
}

#[track_caller]
fn assert_near(found: &Value, expected: &Value) {
    let [found, expected] = [found, expected]
        .map(|numbers| serde_json::from_value::<Vec<f64>>(numbers.clone()).unwrap());
    assert!(
        found.len() == expected.len()
            && found
                .iter()
                .zip(&expected)
                .all(|(a, b)| (a - b).abs() < 2e-3),
        "{found:?} {expected:?}"
    );
}

#[test]
fn the_values_are_those_that_the_driver_has_there() {
    let sandbox = Sandbox::new();
    let values = debugged(&sandbox, "light-falloff", &[], "--pixel 300,300");
    let line = line_of(&sandbox.read("light.frag"), "vec3 h =");
    let probed = sandbox
        .run(&format!(
            "probe light-falloff --at light.frag:{line} --expr h --pixel 300,300 --json"
        ))
        .json();
    assert_near(
        &series(&values, "fragment", "h")[0]["value"],
        &probed["value"],
    );
    assert_eq!(series(&values, "vertex", "gl_Position").len(), 3);
    assert_eq!(values["first_wrong"], Value::Null);
}

#[test]
fn the_first_wrong_value_comes_with_what_the_solution_has_there() {
    let sandbox = Sandbox::new();
    for (exercise, edit, name) in [
        (
            "light-falloff",
            ("normalize(l + v)", "normalize(l - v)"),
            "h",
        ),
        ("bloom", ("2.0 * sigma * sigma", "sigma * sigma"), "weight"),
        (
            "reaction-diffusion",
            ("0.05 * corners", "0.0501 * corners"),
            "laplacian",
        ),
        (
            "transparency",
            (
                "clamp(pow(depthScale / viewDepth, 4.0), 0.1, 100.0)",
                "exp(-viewDepth * viewDepth) + 0.01",
            ),
            "weight",
        ),
    ] {
        let values = debugged(&sandbox, exercise, &[edit], "");
        let wrong = &values["first_wrong"];
        assert_eq!(
            (&wrong["name"], &wrong["line"]),
            (
                &json!(name),
                &json!(line_of(
                    &sandbox.read(wrong["file"].as_str().unwrap()),
                    edit.1
                ))
            ),
            "{wrong}"
        );
        let (size, pixel) = (&values["size"][0], &values["pixel"]);
        let right = debugged(
            &sandbox,
            exercise,
            &[],
            &format!(
                "--view {} --size {size}x{size} --pixel {},{}",
                values["view"], pixel[0], pixel[1]
            ),
        );
        // A simulation's own past differs from the solution's.
        if exercise != "reaction-diffusion" {
            assert_near(
                &wrong["expected"],
                &series(&right, "fragment", name)[0]["iterations"][0],
            );
        }
        assert_ne!(wrong["expected"], wrong["value"]);
    }
}

#[test]
fn a_geometry_stage_has_its_values_and_a_starter_its_missing_one() {
    let sandbox = Sandbox::new();
    let values = debugged(&sandbox, "gs-explode", &[], "");
    assert!(
        series(&values, "geometry", "gl_Position")
            .iter()
            .any(|series| series["visits"] == 3),
        "{values}"
    );
    let starter = sandbox
        .run("probe light-falloff --starter --json")
        .exits(0)
        .json();
    assert!(starter["first_wrong"]["expected"].is_array(), "{starter}");
    let hosted = sandbox
        .run("probe sdf-raymarch --starter --json")
        .exits(0)
        .json();
    assert_eq!(hosted["first_wrong"]["name"], "return");
}

#[test]
fn the_source_is_printed_with_its_values_and_the_lines_that_did_not_run() {
    let sandbox = Sandbox::new();
    let text = "float unused() { return 1.0; }\nfloat twice(float x) {\n    return 2.0 * x;\n}\nvoid mainImage(out vec4 o, in vec2 p) {\n    int sum = 0;\n    \
        for (int i = 0; i < 9; i++) {\n        if (i == 4)\n            break;\n        sum += i;\n    }\n    if (p.x < 0.0) {\n        sum = -1;\n    }\n    o.rgb = vec3(twice(p.x), sum, 0);\n}\n";
    sandbox.write("toy.glsl", text);
    let out = sandbox.run("probe toy.glsl --pixel 3,0").exits(0).out;
    let row = |code: &str| out.lines().find(|row| row.contains(code)).unwrap();
    assert!(
        row("unused").starts_with('-')
            && row("sum = -1").starts_with('-')
            && row("break").starts_with(' '),
        "{out}"
    );
    for (code, told) in [
        ("float twice", "x = 3.5"),
        ("return 2.0", "returns 7"),
        ("sum += i", "sum = 6 (last of 4)"),
        ("p.x < 0.0", "false"),
        ("o.rgb", "o = (7, 6, 0, "),
    ] {
        assert!(row(code).contains(&format!("| {told}")), "{out}");
    }
    sandbox.write("toy.glsl", text.replace("sum += i", "sum += j"));
    sandbox
        .run("probe toy.glsl --pixel 3,0")
        .exits(1)
        .says("toy.glsl:10");
}

#[test]
fn a_pack_has_values_and_tells_no_answer() {
    let sandbox = Sandbox::new();
    sandbox.run("pack light-falloff --out pack").exits(0);
    let values = debugged(
        &sandbox,
        "light-falloff",
        &[("normalize(l + v)", "normalize(l - v)")],
        "--course pack",
    );
    assert!(values["first_wrong"].is_null() && series(&values, "fragment", "h").len() == 1);
}

#[test]
fn every_step_has_a_hint() {
    for entry in std::fs::read_dir("exercises")
        .unwrap()
        .map(|entry| entry.unwrap().path().join("exercise.toml"))
        .filter(|path| path.exists())
    {
        let manifest: toml::Table = repository_text(entry.to_str().unwrap()).parse().unwrap();
        assert!(
            manifest["step"]
                .as_array()
                .unwrap()
                .iter()
                .all(|step| step.get("hint").is_some()),
            "{entry:?}"
        );
    }
}
