//! Vulkan GLSL and its binaries, which bind by number.

use crate::dialects::check_on_4_1;
use crate::samples::*;
use crate::support::{edited, line_of, repository_text};

#[allow(dead_code)]
#[path = "../../src/shader/glslang.rs"]
mod glslang;

#[allow(dead_code)]
#[derive(Clone, Copy)]
pub enum Stage {
    Vertex,
    Control,
    Evaluation,
    Geometry,
    Fragment,
}

/// As `glslc` would.
pub fn compile(source: &str, stage: Stage) -> Vec<u8> {
    let words = glslang::compile(source, stage, glslang::Rules::Vulkan).unwrap();
    bytemuck::cast_slice(&words).to_vec()
}

pub fn spot_light() -> (String, String) {
    let read =
        |extension| repository_text(&format!("exercises/spot-light/solution/spot.{extension}"));
    (read("vert"), read("frag"))
}

/// Checks the pair as source and as binaries.
fn assert_both_pass(vertex: &str, fragment: &str) {
    assert_clean_pass(&check_on_4_1(
        "spot-light",
        &[("a.vert", vertex), ("a.frag", fragment)],
    ));
    let binaries = [
        ("BRDF1Vert.spv", compile(vertex, Stage::Vertex)),
        ("BRDF1Frag.spv", compile(fragment, Stage::Fragment)),
    ];
    assert_clean_pass(&check_on_4_1("spot-light", &binaries));
}

#[test]
fn names_do_not_count() {
    let (vertex, fragment) = spot_light();
    let fragment = fragment
        .replace("gubo", "ubo")
        .replace("Lighting", "Matrices")
        .replace("InWorld", "");
    let swapped = fragment
        .replace("diffuseMap", "#")
        .replace("specularMap", "diffuseMap")
        .replace('#', "specularMap")
        .replace("specularMapversion", "#version");
    assert_both_pass(
        &vertex.replace("mvpMat", "a").replace("inPosition", "inUV2"),
        &swapped,
    );
}

#[test]
fn a_block_may_be_in_both_stages_and_stop_early() {
    let (vertex, fragment) = spot_light();
    let short = "layout(binding = 2) uniform Lighting { vec3 direction; };\nvoid main() {";
    let vertex = edited(
        &edited(&vertex, "void main() {", short),
        "uv = inUV",
        "uv = inUV * length(direction)",
    );
    assert_both_pass(&vertex, &fragment);
}

#[test]
fn an_input_may_be_shorter_than_its_output() {
    let (vertex, fragment) = spot_light();
    let vertex = edited(
        &edited(&vertex, "out vec2 uv", "out vec4 uv"),
        "uv = inUV",
        "uv = inUV.xyxy",
    );
    assert_both_pass(&vertex, &fragment);
}

#[test]
fn separate_textures_and_samplers() {
    let (vertex, fragment) = spot_light();
    let fragment = edited(
        &fragment,
        "uniform sampler2D diffuseMap;",
        "uniform texture2D image;\nlayout(binding = 9) uniform sampler smoothly;",
    );
    assert_both_pass(
        &vertex,
        &edited(
            &fragment,
            "texture(diffuseMap",
            "texture(sampler2D(image, smoothly)",
        ),
    );
}

#[test]
fn a_binding_that_is_not_supplied_is_reported_at_its_line() {
    let (vertex, fragment) = spot_light();
    let fragment = edited(&fragment, "binding = 3", "binding = 5");
    let verdict = check_on_4_1("spot-light", &[("a.vert", &vertex), ("a.frag", &fragment)]);
    assert_finding(
        &verdict,
        "fail",
        "interface",
        Some(line_of(&fragment, "binding = 5")),
    );
}

#[test]
fn a_push_constant_reads_as_zero_and_crashes_nothing() {
    let (vertex, fragment) = spot_light();
    let fragment = edited(
        &fragment,
        "void main() {",
        "layout(push_constant) uniform Push { float extra; } push;\nvoid main() {",
    );
    assert_both_pass(
        &vertex,
        &edited(
            &fragment,
            "vec4(color, 1.0)",
            "vec4(color + push.extra, 1.0)",
        ),
    );
}

#[test]
fn a_damaged_binary_is_the_students_error() {
    let (vertex, fragment) = spot_light();
    let (vertex, whole) = (
        compile(&vertex, Stage::Vertex),
        compile(&fragment, Stage::Fragment),
    );
    for length in [0, 3, 20, whole.len() / 8 * 4, whole.len() - 1] {
        let verdict = check_on_4_1(
            "spot-light",
            &[
                ("BRDF1Vert.spv", &vertex[..]),
                ("BRDF1Frag.spv", &whole[..length]),
            ],
        );
        assert!(
            verdict["verdict"] == "compile-error" || verdict["verdict"] == "crash",
            "{length}: {verdict:#}"
        );
    }
}
