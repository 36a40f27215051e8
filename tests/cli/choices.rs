//! Free constants, estimates and whole variants: what a task leaves to the student.

use serde_json::{Value, json};

use crate::support::{Sandbox, findings, line_of, repository_text};

const CHOSEN: [(&str, &str); 4] = [
    ("vec3(0.05, 0.08, 0.14)", "vec3(0.3, 0.0, 0.1)"),
    ("DIFFUSE = 0.7", "DIFFUSE = 1.2"),
    ("SPECULAR = 0.6", "SPECULAR = 0.25"),
    ("SHININESS = 64.0", "SHININESS = 20.0"),
];

fn constants(verdict: &Value) -> Value {
    let all = verdict["constants"].as_array().unwrap();
    all.iter()
        .map(|constant| constant["value"].clone())
        .collect()
}

#[test]
fn chosen_constants_pass_and_are_shown() {
    let verdict = Sandbox::new().check_edited("inverse-square", "", &CHOSEN);
    assert_eq!(verdict["verdict"], "pass");
    assert_eq!(
        constants(&verdict),
        json!([[0.3, 0.0, 0.1], [1.2], [0.25], [20.0]])
    );
}

#[test]
fn a_faint_and_narrow_highlight_is_fitted() {
    let edits = [
        ("0.05, 0.08, 0.14", "0.262, 0.214, 0.0979"),
        ("DIFFUSE = 0.7", "DIFFUSE = 0.812"),
        ("SPECULAR = 0.6", "SPECULAR = 0.105"),
        ("64.0", "201.0"),
        ("normalize(v_normal.xyz)", "v_normal.xyz"),
    ];
    assert_eq!(
        Sandbox::new().check_edited("inverse-square", "--seed 1", &edits)["verdict"],
        "pass"
    );
}

#[test]
fn a_slip_costs_the_same_and_has_its_line_under_any_constants() {
    let (sandbox, slip) = (Sandbox::new(), ("normalize(l + v)", "normalize(l - v)"));
    let own = sandbox.check_edited("inverse-square", "", &[slip]);
    let chosen = sandbox.check_edited("inverse-square", "", &[&CHOSEN[..], &[slip]].concat());
    assert_eq!(
        (&chosen["verdict"], &chosen["points"]),
        (&json!("fail"), &own["points"])
    );
    let line = line_of(
        &repository_text("exercises/inverse-square/solution/Phong.frag"),
        slip.0,
    );
    assert_eq!(chosen["findings"][0]["line"], line);
}

#[test]
fn a_constant_out_of_its_range_costs_one_slip() {
    let verdict = Sandbox::new().check_edited(
        "inverse-square",
        "",
        &[("SHININESS = 64.0", "SHININESS = 4.0")],
    );
    assert_eq!(verdict["points"], 8.6);
    assert!(
        findings(&verdict, "mistake")[0]["message"]
            .as_str()
            .unwrap()
            .contains("The exponent")
    );
}

#[test]
fn a_pack_takes_any_constants_in_their_ranges() {
    let sandbox = Sandbox::new();
    sandbox.run("pack inverse-square --out pack").exits(0);
    let check = |edits: &[(&str, &str)]| {
        sandbox.check_edited("inverse-square", "--course pack", edits)["verdict"].clone()
    };
    assert_eq!(check(&CHOSEN), "pass");
    assert_eq!(
        check(&[
            CHOSEN[1],
            (" / dot(toLight, toLight)", " / length(toLight)")
        ]),
        "fail"
    );
}

#[test]
fn a_blur_of_one_width_fails_with_other_samples_too() {
    let edits = [
        ("LIGHT_SIZE * gap / blocker", "0.003"),
        ("SAMPLES = 32", "SAMPLES = 50"),
    ];
    let verdict = Sandbox::new().check_edited("soft-shadows", "", &edits);
    assert_eq!(
        (&verdict["points"], &verdict["findings"][0]["mistake"]),
        (&json!(4.0), &json!("fixed-blur"))
    );
}

#[test]
fn a_whole_variant_must_hold_in_every_view() {
    let turned = |angle| {
        Sandbox::new().check_edited(
            "tessellated-sphere",
            "",
            &[("rotate_about_y(angle)", angle)],
        )
    };
    assert_eq!(turned("rotate_about_y(-angle)")["verdict"], "pass");
    assert_eq!(
        turned("rotate_about_y(time < 5.0 ? -angle : angle)")["verdict"],
        "fail"
    );
}
