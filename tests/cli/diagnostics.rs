//! Errors come with their file, line, column and help.

use crate::samples::*;
use crate::support::{Sandbox, edited, line_of};

/// The first finding must be on the line of `replace`.
#[track_caller]
fn assert_error(find: &str, replace: &str, kind: &str, mention: &str) {
    let source = edited(LIGHT, find, replace);
    let line = LIGHT[..LIGHT.find(find).unwrap()].matches('\n').count() as u64 + 1;
    let verdict = check_light(&source);
    let finding = assert_finding(&verdict, "compile-error", kind, Some(line));
    assert_eq!(finding["file"], "light.frag");
    assert_mentions(finding, mention);
}

#[test]
fn the_usual_errors_get_help() {
    assert_error(
        "vec3 h =",
        "vec3 half =",
        "compile",
        "`half` is a reserved word",
    );
    assert_error(
        "(inObjColor * inLightColor).rgb",
        "inObjColor",
        "compile",
        "a vec4 is not a vec3",
    );
    assert_error(
        "normalize(normal);",
        "normalize(normal)",
        "compile",
        "semicolon",
    );
    assert_error(
        "normalize(normal)",
        "normalise(normal)",
        "compile",
        "did you mean `normalize`",
    );
    assert_error("camPos - ", "campos - ", "compile", "did you mean `camPos`");
    assert_error("dot(n, h)", "dot(n, inObjColor)", "compile", "same size");
    assert_error("-0.15", "\u{2212}0.15", "compile", "not a GLSL character");
    assert_error(
        "vec4(0.1 + diffuse + shine, 1.0)",
        "diffuse",
        "compile",
        "fourth component",
    );
    assert_error(
        "pow(max(dot(n, h), 0.0), 64.0)",
        "dot(n, h)^64",
        "compile",
        "pow(base",
    );
    assert_error("dot(n, h)", "n.h", "compile", "`dot(a, b)`");
    assert_error("dot(n, h)", "n.lightPosition", "compile", "`dot(a, b)`");
    assert_error("330 core", "331", "compile", "no GLSL version");
    assert_error("vec3 n =", "/* vec3 n =", "compile", "never closed");
}

#[test]
fn a_letter_that_is_no_component_is_an_error_and_a_member_is_not() {
    // Read as glslang would read them, both slips draw the right picture.
    for version in ["330", "450"] {
        let member = "struct Ray { vec3 l, dot; }; struct Rays { Ray all[1]; };\nvoid main";
        let source = edited(&edited(LIGHT, "330", version), "void main", member);
        let through = "dot(n, Rays(Ray[1](Ray(l, h))).all[0].l)";
        let source = edited(&source, "dot(n, l)", through).replace("(n, h)", "(n, Ray(l, h).dot)");
        assert_clean_pass(&check_light(&source));
        for (find, replace) in [
            (".rgb", ".rgbl"),
            ("shine, 1.0", "shine * vec2(1.0).u, 1.0"),
        ] {
            let verdict = check_light(edited(&source, find, replace));
            let line = Some(line_of(&source, find));
            assert_mentions(
                assert_finding(&verdict, "compile-error", "compile", line),
                "has no `.",
            );
        }
    }
}

#[test]
fn a_directive_is_blamed_at_its_own_line_in_every_version() {
    for version in ["100", "120", "150", "330"] {
        let verdict = check_light(format!("#version {version}\n\n#include \"gone.glsl\"\n"));
        assert_mentions(
            assert_finding(&verdict, "compile-error", "compile", Some(3)),
            "cannot include",
        );
    }
}

#[test]
fn sample_is_reserved_from_version_400() {
    let source = edited(LIGHT, "330", "410").replace("fade", "sample");
    let verdict = check_light(&source);
    assert_mentions(
        assert_finding(
            &verdict,
            "compile-error",
            "compile",
            Some(line_of(&source, "float sample")),
        ),
        "reserved",
    );
}

#[test]
fn errors_are_shown_as_rustc_shows_them() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "light.frag",
        edited(
            LIGHT,
            "vec3 n = normalize(normal)",
            "/* é */\tvec3   n = normalize(normals)",
        ),
    );
    sandbox
        .run("check light-falloff light.frag")
        .exits(1)
        .says("--> light.frag:9:34")
        .says("normalize(normals);")
        .says(" ^^^^^^^\n");
    sandbox
        .run("shot light-falloff light.frag")
        .exits(1)
        .says("--> light.frag:9:34");
    assert!(!sandbox.path("shots").exists());
}

#[test]
fn errors_that_show_only_at_link() {
    assert_mentions(
        assert_finding(
            &check_light(edited(LIGHT, "main", "mian")),
            "compile-error",
            "compile",
            None,
        ),
        "void main()",
    );
    let source = edited(
        LIGHT,
        "void main() {",
        "float f(float x) { return f(x); }\nvoid main() { f(1.0);",
    );
    assert_mentions(
        assert_finding(&check_light(&source), "compile-error", "compile", Some(8)),
        "recursion",
    );
    assert_eq!(check_light("")["verdict"], "compile-error");
    assert_eq!(
        check_light(LIGHT.trim_end().trim_end_matches('}'))["verdict"],
        "compile-error"
    );
}

#[test]
fn a_varying_that_no_stage_writes() {
    let verdict = check_light(
        LIGHT
            .replace("normal;", "Normal;")
            .replace("(normal)", "(Normal)"),
    );
    assert_mentions(
        assert_finding(&verdict, "compile-error", "interface", Some(5)),
        "did you mean `normal`",
    );
    let longer = edited(
        &edited(LIGHT, "in vec3 normal", "in vec4 normal"),
        "(normal)",
        "(normal.xyz)",
    );
    assert_mentions(
        assert_finding(&check_light(longer), "compile-error", "interface", Some(5)),
        "writes a vec3",
    );
}

#[test]
fn an_unwritten_varying_that_nothing_reads_is_harmless() {
    let hidden = "in vec3 n, tint;\nvec3 dead() { return tint; }\nvoid main() {";
    assert_clean_pass(&check_light(edited(LIGHT, "void main() {", hidden)));
}

#[test]
fn a_uniform_or_an_attribute_that_is_not_supplied() {
    let verdict = check_light(LIGHT.replace("lightPosition", "lightPos"));
    assert_mentions(
        assert_finding(&verdict, "fail", "interface", Some(2)),
        "did you mean `lightPosition`",
    );
    let vertex = NORMALS_VERT.replace("aNor", "aNormal");
    let verdict = Sandbox::new().check(
        "view-normals",
        &[("a.vert", vertex.as_str()), ("a.frag", NORMALS_FRAG)],
    );
    assert_mentions(
        assert_finding(&verdict, "fail", "interface", Some(3)),
        "did you mean `aNor`",
    );
}

#[test]
fn lines_stay_true_through_includes_macros_and_line_directives() {
    let sandbox = Sandbox::new();
    sandbox.write("parts/fade.glsl", "#pragma once\n#include \"../rate.glsl\"\nfloat fading(float d) {\n  return exp(-RATE * d);\n}\n");
    sandbox.write(
        "rate.glsl",
        "#define RATE \\\n  0.15\n#include \"parts/fade.glsl\"\n",
    );
    let source = edited(
        LIGHT,
        "void main",
        "#line 500\n#include \"parts/fade.glsl\"\nvoid main",
    );
    let source = edited(&source, "exp(-0.15 * ", "fading(");
    assert_clean_pass(&sandbox.check("light-falloff", &[("light.frag", &source)]));

    let broken = edited(&source, "64.0", "RATE * missing");
    let verdict = sandbox.check("light-falloff", &[("light.frag", &broken)]);
    assert_finding(
        &verdict,
        "compile-error",
        "compile",
        Some(line_of(&broken, "missing")),
    );

    sandbox.write("rate.glsl", "#define RATE oops\n");
    let verdict = sandbox.check("light-falloff", &[("light.frag", &source)]);
    assert_eq!(
        assert_finding(&verdict, "compile-error", "compile", Some(4))["file"],
        "parts/fade.glsl"
    );
}
