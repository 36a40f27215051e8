//! Marks on an author's own exercise of two passes, made as docs/authors.md says.

use serde_json::Value;

use crate::support::{Sandbox, edited, repository_text};

const POST: &str = "#version 330 core
uniform sampler2D screenTexture;
in vec2 uv;
out vec4 color;
const float STRENGTH = 0.8;
void main() {
    vec3 sum = vec3(0.0);
    for (int x = -4; x <= 4; x++) sum += texture(screenTexture, uv + vec2(x, 0) / 320.0).rgb;
    vec3 blurred = sum / 9.0;
    vec3 mapped = 1.0 - exp(-1.7 * blurred);
    color = vec4(mapped * (1.0 - STRENGTH * dot(uv - 0.5, uv - 0.5)), 1.0);
}
";

const TABLES: &str = r#"
[[step]]
name = "The blur"
value = "blurred"
weight = 4

[[step]]
name = "The tone map"
value = "mapped"
weight = 3

[[step]]
name = "The vignette"
value = "color"
weight = 3

[[free]]
name = "The vignette's strength"
constant = "STRENGTH"
range = [0.3, 1.2]

[[variant]]
name = "round-bands"
credit = 1
edits = [{ find = "ceil(", replace = "round(" }]
"#;

/// The solution's files.
fn course() -> (Sandbox, [(&'static str, String); 2]) {
    let sandbox = Sandbox::new();
    let toon = repository_text("samples/toon/toon.frag");
    sandbox.write("toon.frag", &toon);
    sandbox.run("new toon --course c --from toon.frag").exits(0);
    let mut manifest = sandbox.read("c/toon/exercise.toml");
    for (find, replace) in [
        (
            "bands = 1",
            "screenTexture = { target = 'scene' }\nbands = 4",
        ),
        (
            "[attributes]",
            "targets = ['scene']\n[[pass]]\ndraw = 'screen'\nfragment = 'starter/post.frag'\n[attributes]",
        ),
    ] {
        manifest = edited(&manifest, find, replace);
    }
    sandbox.write(
        "c/toon/exercise.toml",
        manifest.replace("[[step]]", "[[step]]\npass = 1") + TABLES,
    );
    sandbox.write("c/toon/solution/post.frag", POST);
    let (declarations, _) = POST.split_once("const").unwrap();
    sandbox.write(
        "c/toon/starter/post.frag",
        format!("{declarations}void main() {{ color = vec4(uv, 0, 1); }}"),
    );
    (
        sandbox,
        [("toon.frag", toon), ("post.frag", POST.to_owned())],
    )
}

fn check(edits: &[(&str, &str)]) -> Value {
    let (sandbox, mut files) = course();
    for (find, replace) in edits {
        let (_, text) = files
            .iter_mut()
            .find(|(_, text)| text.contains(find))
            .unwrap();
        *text = edited(text, find, replace);
    }
    sandbox.check("toon --course c", &files)
}

fn not_right(verdict: &Value) -> Vec<&str> {
    let steps = verdict["steps"].as_array().unwrap().iter();
    (steps.filter(|step| step["state"] != "right"))
        .map(|step| step["name"].as_str().unwrap())
        .collect()
}

#[test]
fn a_constant_is_fitted_under_another_reading_of_an_earlier_pass() {
    let verdict = check(&[("ceil(", "round("), ("STRENGTH * dot", "2.0 * 0.25 * dot")]);
    assert_eq!(verdict["verdict"], "pass");
    let fitted = verdict["constants"][0]["value"][0].as_f64().unwrap();
    assert!((fitted - 0.5).abs() < 0.02, "{fitted}");
}

#[test]
fn a_term_that_is_left_out_with_its_weight_costs_its_step_alone() {
    for term in ["", " + 0.0"] {
        let verdict = check(&[("float rim = ", "// "), (" + 0.5 * rim", term)]);
        assert_eq!(not_right(&verdict), ["`rim`"]);
    }
}

#[test]
fn one_texel_in_place_of_a_blur_costs_its_step_alone() {
    let verdict = check(&[
        ("for (int x", "// "),
        ("sum / 9.0", "texture(screenTexture, uv).rgb"),
    ]);
    assert_eq!(not_right(&verdict), ["The blur"]);
}

#[test]
fn a_pass_that_does_not_compile_or_end_takes_nothing_from_another() {
    for (replace, outcome) in [
        ("sum / 9.0)", "compile-error"),
        ("sum; while (uv.x < 2.0) blurred *= 0.5", "timeout"),
    ] {
        let verdict = check(&[("sum / 9.0", replace)]);
        assert_eq!(
            (&verdict["verdict"], &verdict["points"]),
            (&outcome.into(), &5.0.into())
        );
        assert_eq!(
            not_right(&verdict),
            ["The blur", "The tone map", "The vignette"]
        );
    }
}
