//! `check`: marks, named mistakes, and the cheats that must fail.

use crate::samples::*;
use crate::support::{Sandbox, edited, findings};

fn mistakes(verdict: &serde_json::Value) -> Vec<&str> {
    let mut names: Vec<_> = findings(verdict, "mistake")
        .iter()
        .filter_map(|f| f["mistake"].as_str())
        .collect();
    names.sort();
    names
}

#[test]
fn a_right_answer_gets_full_marks_in_the_contracts_shape() {
    let verdict = check_light(LIGHT);
    assert_clean_pass(&verdict);
    assert_eq!(verdict["exercise"], "light-falloff");
    assert_eq!(
        (&verdict["points"], &verdict["max_points"]),
        (&10.0.into(), &10.0.into())
    );
    assert!(verdict["renderer"].as_str().unwrap().contains("OpenGL"));
    for part in verdict["parts"].as_array().unwrap() {
        assert!(
            part["name"].is_string()
                && part["passed"] == true
                && part["points"] == part["max_points"]
        );
    }
}

#[test]
fn a_known_mistake_is_named_and_earns_points() {
    let sandbox = Sandbox::new();
    let wrong = edited(LIGHT, "distance(lightPosition,", "distance(camPos,");
    let verdict = sandbox.check("light-falloff", &[("light.frag", &wrong)]);
    assert_eq!(mistakes(&verdict), ["distance-to-eye"]);
    assert!((6.0..10.0).contains(&verdict["points"].as_f64().unwrap()));
    let picture = sandbox.image(verdict["pictures"][0].as_str().unwrap());
    assert!(picture.width() > 3 * picture.height());
    sandbox
        .run("check light-falloff light.frag")
        .exits(1)
        .says("differs on")
        .says("distance to the camera");
}

#[test]
fn two_mistakes_together_are_both_named_and_earn_less_than_either() {
    let one = edited(LIGHT, "normalize(normal)", "normal");
    let two = edited(&one, "distance(lightPosition,", "distance(camPos,");
    let (one, two) = (check_light(one), check_light(two));
    assert_eq!(mistakes(&two), ["distance-to-eye", "normal-not-unit"]);
    assert!(two["points"].as_f64() < one["points"].as_f64() && two["points"] != 0.0);
}

#[test]
fn three_mistakes_together_are_all_named() {
    let two = edited(&edited(LIGHT, "normalize(normal)", "normal"), " * fade", "");
    let three = check_light(edited(&two, "inObjColor * inLightColor", "inObjColor"));
    assert_eq!(
        mistakes(&three),
        ["light-colour-ignored", "no-falloff", "normal-not-unit"]
    );
}

#[test]
fn a_failure_says_when_a_stage_is_the_starters() {
    let verdict = Sandbox::new().check("view-normals", &[("a.vert", NORMALS_VERT)]);
    assert_mentions(findings(&verdict, "intake")[0], "no fragment stage");
}

#[test]
fn a_mistake_is_named_beside_an_accepted_reading() {
    let gated = edited(
        LIGHT,
        "float shine = ",
        "float shine = step(0.0, dot(n, l)) * ",
    );
    assert_clean_pass(&check_light(&gated));
    assert_eq!(
        mistakes(&check_light(edited(&gated, " * fade", ""))),
        ["no-falloff"]
    );
}

#[test]
fn the_starter_earns_nothing() {
    let verdict = Sandbox::new()
        .run("check light-falloff --starter --json")
        .exits(1)
        .json();
    assert_eq!(
        (&verdict["verdict"], &verdict["points"]),
        (&"fail".into(), &0.0.into())
    );
}

#[test]
fn a_near_miss_that_nobody_listed_earns_most_of_the_points() {
    let verdict = check_light(edited(LIGHT, "-0.15", "-0.16"));
    assert!(
        verdict["review"] == false && (7.5..9.5).contains(&verdict["points"].as_f64().unwrap())
    );
}

#[test]
fn hard_coding_one_views_uniforms_fails() {
    let manifest: toml::Table =
        crate::support::repository_text("exercises/light-falloff/exercise.toml")
            .parse()
            .unwrap();
    let color = manifest["uniforms"]["inLightColor"]["color"]
        .to_string()
        .replace(['[', ']'], "");
    let sandbox = Sandbox::new();
    let cheat = edited(
        LIGHT,
        "inObjColor * inLightColor",
        &format!("inObjColor * vec4({color})"),
    );
    let verdict = sandbox.check("light-falloff", &[("light.frag", cheat)]);
    assert_eq!(
        (&verdict["verdict"], &verdict["parts"][0]["passed"]),
        (&"fail".into(), &true.into())
    );
    let seeded = sandbox
        .run("check light-falloff light.frag --seed 7 --json")
        .exits(1)
        .json();
    assert_eq!(seeded["parts"][0]["passed"], false);
}

#[test]
fn every_other_pixel_wrong_fails() {
    for pattern in ["p.x + p.y", "p.x", "p.y"] {
        let speckle = format!(
            "ivec2 p = ivec2(gl_FragCoord.xy); shine += 0.05 * float(({pattern}) % 2); outColor ="
        );
        assert_eq!(
            check_light(edited(LIGHT, "outColor =", &speckle))["verdict"],
            "fail"
        );
    }
}

#[test]
fn nan_is_counted_before_clamping_and_alpha_is_not_graded() {
    let nan = edited(
        LIGHT,
        "0.1 + diffuse",
        "normalize(n * floor(fade)) + diffuse",
    );
    assert_finding(&check_light(nan), "fail", "nan", None);
    assert_clean_pass(&check_light(edited(LIGHT, "shine, 1.0)", "shine, -1.0)")));
}

#[test]
fn work_that_is_right_around_its_nan_pixels_earns_most_of_the_points() {
    let unclamped = edited(
        LIGHT,
        "pow(max(dot(n, h), 0.0), 64.0)",
        "exp(64.0 * log(dot(n, h)))",
    );
    let verdict = check_light(&unclamped);
    assert_finding(&verdict, "fail", "nan", None);
    assert!(verdict["points"].as_f64() >= Some(7.5));
    assert_eq!(
        mistakes(&check_light(edited(&unclamped, " * fade", ""))),
        ["no-falloff"]
    );
}

#[test]
fn the_same_seed_gives_the_same_marks_and_another_gives_other_pictures() {
    let sandbox = Sandbox::new();
    sandbox.write("light.frag", edited(LIGHT, " * fade", ""));
    let parts = |seed| {
        sandbox
            .run(&format!(
                "check light-falloff light.frag --json --seed {seed}"
            ))
            .json()["parts"]
            .clone()
    };
    assert_eq!(parts(5), parts(5));
    assert_ne!(parts(5), parts(u64::MAX));
}

#[test]
fn a_file_may_replace_a_given_stage() {
    let vertex = crate::support::repository_text("exercises/shared/point-light.vert");
    let sandbox = Sandbox::new();
    assert_clean_pass(&sandbox.check(
        "light-falloff",
        &[("a.vert", vertex.as_str()), ("a.frag", LIGHT)],
    ));
    let flipped = edited(&vertex, "= sNormal", "= -sNormal");
    assert_eq!(
        sandbox.check(
            "light-falloff",
            &[("a.vert", flipped.as_str()), ("a.frag", LIGHT)]
        )["verdict"],
        "fail"
    );
}
