//! Several passes of the student's, tessellation, and stages of several files.

use serde_json::Value;

use crate::support::{Sandbox, findings, line_of, repository_text};

fn line(exercise: &str, file: &str, needle: &str) -> u64 {
    line_of(
        &repository_text(&format!("exercises/{exercise}/solution/{file}")),
        needle,
    )
}

fn place(finding: &Value) -> (&str, u64) {
    (
        finding["file"].as_str().unwrap(),
        finding["line"].as_u64().unwrap(),
    )
}

fn states(verdict: &Value) -> Vec<&str> {
    let steps = verdict["steps"].as_array().unwrap();
    steps
        .iter()
        .map(|step| step["state"].as_str().unwrap())
        .collect()
}

#[test]
fn a_fault_in_the_first_pass_is_charged_there_alone() {
    let verdict = Sandbox::new().check_edited(
        "shadow-map",
        "",
        &[("= pack(depth)", "= sqrt(-depth) + pack(depth)")],
    );
    assert_eq!(states(&verdict), ["slipped", "right", "right", "right"]);
    let expected = (
        "shadowFragment.glsl",
        line("shadow-map", "shadowFragment.glsl", "= pack("),
    );
    for kind in ["suspect-line", "undefined"] {
        assert_eq!(place(findings(&verdict, kind)[0]), expected);
    }
}

#[test]
fn a_fault_in_each_pass_gets_both_lines() {
    let edits = [
        ("gl_FragCoord.z", "gl_FragCoord.w"),
        (".w + 0.5", ".w - 0.5"),
    ];
    let verdict = Sandbox::new().check_edited("shadow-map", "", &edits);
    assert_eq!(states(&verdict), ["slipped", "slipped", "right", "right"]);
}

#[test]
fn a_fault_in_one_file_of_a_stage_has_that_files_line() {
    let sandbox = Sandbox::new();
    let expected = (
        "model.glsl",
        line("tessellated-sphere", "model.glsl", "float angle"),
    );
    let check =
        |replace| sandbox.check_edited("tessellated-sphere", "", &[("time / PERIOD", replace)]);
    for (replace, kind) in [
        ("time / PERIODS", "compile"),
        ("time / PERIOD + sqrt(-time)", "undefined"),
        (
            "time / PERIOD; while (time > 0.0) angle += 0.0",
            "endless-loop",
        ),
    ] {
        assert_eq!(
            place(findings(&check(replace), kind)[0]),
            expected,
            "{kind}"
        );
    }
    assert_eq!(place(&check("time / ORBIT")["findings"][0]), expected);
}

#[test]
fn a_control_stage_has_a_loop_budget() {
    let edit = (
        "if (gl_InvocationID == 0) {",
        "while (gl_InvocationID == 0) {",
    );
    let verdict = Sandbox::new().check_edited("tessellated-sphere", "", &[edit]);
    assert_eq!(
        place(findings(&verdict, "endless-loop")[0]),
        ("5.tcs", line("tessellated-sphere", "5.tcs", edit.0))
    );
}

#[test]
fn the_probe_reads_both_tessellation_stages_and_both_passes() {
    let probe = |exercise: &str, file: &str, needle: &str, expression: &str| {
        let at = line(exercise, file, needle);
        let answer = Sandbox::new()
            .run(&format!(
                "probe {exercise} --solution --json --at {file}:{at} --expr '{expression}'"
            ))
            .exits(0)
            .json();
        ["min", "max"].map(|end| answer[end][0].as_f64().or(answer[end].as_f64()).unwrap())
    };
    assert_eq!(
        probe(
            "tessellated-sphere",
            "5.tcs",
            "pos_es_in[gl_",
            "gl_InvocationID"
        ),
        [0.0, 2.0]
    );
    let lengths = probe(
        "tessellated-sphere",
        "snap_to_sphere.tes",
        "mat4 worldFrom",
        "length(sphere_fs_in)",
    );
    assert!(
        lengths.iter().all(|length| (length - 1.0).abs() < 1e-5),
        "{lengths:?}"
    );
    // The second pass finds the depths that the first has stored, and none that is nearer.
    let [stored, _] = probe("shadow-map", "shadowFragment.glsl", "= pack(", "depth");
    let [found, _] = probe(
        "shadow-map",
        "phongFragment.glsl",
        "float visibility",
        "nearest",
    );
    assert!(
        stored > 0.1 && (found - stored).abs() < 0.01,
        "{stored} {found}"
    );
}

#[test]
fn a_fault_in_a_pass_that_runs_twice_is_charged_once_and_not_after_it() {
    let verdict =
        Sandbox::new().check_edited("bloom", "", &[("uv + x * stride", "uv + 2.0 * x * stride")]);
    assert_eq!(
        states(&verdict),
        ["right", "right", "right", "slipped", "right", "right"]
    );
    assert_eq!(
        findings(&verdict, "suspect-line")
            .into_iter()
            .map(|finding| place(finding).0)
            .collect::<Vec<_>>(),
        ["blur.frag"]
    );
}

#[test]
fn a_fault_in_a_blended_pass_is_not_charged_in_the_next() {
    let verdict =
        Sandbox::new().check_edited("transparency", "", &[("viewDepth, 4.0", "viewDepth, 2.0")]);
    assert_eq!(
        states(&verdict),
        ["slipped", "right", "right", "right", "right"]
    );
}

#[test]
fn a_small_fault_that_a_simulation_piles_up_gets_its_line() {
    let verdict = Sandbox::new().check_edited(
        "reaction-diffusion",
        "",
        &[("0.05 * corners", "0.0501 * corners")],
    );
    assert_eq!(states(&verdict), ["slipped", "right", "right", "right"]);
    assert_eq!(
        place(findings(&verdict, "suspect-line")[0]),
        (
            "step.frag",
            line("reaction-diffusion", "step.frag", "0.05 * corners")
        )
    );
}

#[test]
fn the_number_of_steps_is_free_and_is_no_fault_of_wrong_work() {
    let (sandbox, own) = (Sandbox::new(), (" STEPS = 48", " STEPS = 37"));
    assert_eq!(
        sandbox.check_edited("volume-clouds", "", &[own])["verdict"],
        "pass"
    );
    let verdict = sandbox.check_edited(
        "volume-clouds",
        "",
        &[own, ("g * g) / (4.0", "g * g) / (2.0")],
    );
    assert_eq!(states(&verdict), ["slipped", "right", "right"]);
    let too_few = sandbox.check_edited("volume-clouds", "", &[(own.0, " STEPS = 10")]);
    assert_eq!(too_few["points"], 8.6, "{too_few}");
}

#[test]
fn a_march_that_starts_at_random_is_charged_for_its_slip_alone() {
    let jitter = (
        "float(i) + 0.5",
        "float(i) + fract(43758.5453 * sin(dot(gl_FragCoord.xy, vec2(12.9898, 78.233))))",
    );
    let verdict = Sandbox::new().check_edited(
        "volume-clouds",
        "",
        &[jitter, ("transmittance * sky(ray)", "sky(ray)")],
    );
    assert_eq!(states(&verdict), ["right", "right", "slipped"]);
}
