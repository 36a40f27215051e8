//! The search for the line at fault, and what is said when there is none.

use serde_json::Value;

use crate::samples::*;
use crate::spirv::{Stage, compile, spot_light};
use crate::support::{Sandbox, edited, findings, line_of, repository_text};

#[track_caller]
fn assert_blames(verdict: &Value, file: &str, line: u64, slip: &str) {
    let first = assert_finding(verdict, "fail", "suspect-line", Some(line));
    assert_eq!(first["file"], file);
    assert_mentions(first, slip);
    assert!(findings(verdict, "suspect-line").len() <= 3, "{verdict:#}");
}

macro_rules! slips {
    ($($name:ident: $exercise:expr, $file:expr, $find:expr => $replace:expr, $slip:expr;)*) => {$(
        #[test]
        fn $name() {
            let solution = repository_text(&format!("exercises/{}/solution/{}", $exercise, $file));
            let mut files = vec![($file.to_owned(), edited(&solution, $find, $replace))];
            let folder = std::fs::read_dir(format!("exercises/{}/solution", $exercise)).unwrap();
            for entry in folder.map(Result::unwrap).filter(|entry| entry.file_name() != $file) {
                files.push((entry.file_name().into_string().unwrap(), std::fs::read_to_string(entry.path()).unwrap()));
            }
            let files: Vec<_> = files.iter().map(|(name, text)| (name.as_str(), text)).collect();
            assert_blames(&Sandbox::new().check($exercise, &files), $file, line_of(&solution, $find), $slip);
        }
    )*};
}

slips! {
    a_constant: "silhouette", "silhouette.frag", "= 64.0" => "= 46.0", "a number";
    a_variable: "silhouette", "silhouette.frag", "normalize(l + v)" => "normalize(l + n)", "in place of another";
    a_swizzle: "spot-light", "spot.frag", "lightParams.z" => "lightParams.w", "component";
    an_operator: "phong-lab", "phong.frag", "ka + diffuse + specular" => "ka * diffuse + specular", "operator";
    brackets: "lovr-phong", "outdoors.frag", "(diffuse + specular)" => "diffuse + specular", "grouped";
    a_derivative: "derivative-normals", "terrain.frag", "dFdy(position)" => "fwidth(position)", "function";
    arguments: "parallax-mapping", "parallax.frag", "shade(uv, l, v), 1" => "shade(uv, v, l), 1", "order";
    a_vertex_stage: "phong-lab", "phong.vert", "(MV * aPos).xyz" => "(P * aPos).xyz", "in place of another";
    a_vulkan_vertex_stage: "spot-light", "spot.vert", "(ubo.mMat *" => "(ubo.mvpMat *", "in place of another";
    a_geometry_stage: "gs-subdivide", "subdivide.geom", "/ 3.0" => "/ 2.0", "a number";
    max_vertices: "gs-subdivide", "subdivide.geom", "max_vertices = 5" => "max_vertices = 2", "vertices";
    a_hosted_file: "sdf-cylinder", "cylinder.glsl", "iTime / 2.0" => "iTime + 2.0", "operator";
}

#[test]
fn a_swizzle_left_out_and_an_order_across_brackets() {
    let vertex = edited(NORMALS_VERT, "P * MV * aPos", "MV * (P * aPos)");
    let files = [("a.vert", &*vertex), ("a.frag", NORMALS_FRAG)];
    let verdict = Sandbox::new().check("view-normals", &files);
    assert_blames(&verdict, "a.vert", line_of(&vertex, "MV * (P"), "order");

    let right = repository_text("exercises/sdf-cylinder/rewrites/whole-shadertoy/cylinder.glsl");
    let source = edited(&right, "length(p.xy) - r", "length(p) - r");
    let verdict = Sandbox::new().check("sdf-cylinder", &[("a.glsl", &source)]);
    assert_blames(
        &verdict,
        "a.glsl",
        line_of(&source, "length(p)"),
        "component",
    );
}

#[test]
fn a_number_that_no_lesson_states_is_fitted_and_not_given_away() {
    // The right value is 0.15 / ln 2.
    let source = edited(LIGHT, "exp(-0.15 *", "exp2(-RATE *");
    let source = edited(&source, "void main", "#define RATE 0.31\nvoid main");
    let verdict = check_light(&source);
    assert_blames(
        &verdict,
        "light.frag",
        line_of(&source, "#define"),
        "a number",
    );
    assert!(
        !verdict["findings"].to_string().contains("0.21"),
        "{verdict:#}"
    );
}

#[test]
fn a_known_mistake_is_named_and_not_searched() {
    let verdict = check_light(edited(LIGHT, "normalize(normal)", "normal"));
    assert!(
        !findings(&verdict, "mistake").is_empty() && findings(&verdict, "suspect-line").is_empty(),
        "{verdict:#}"
    );
}

#[test]
fn a_loop_that_an_edit_makes_endless_does_no_harm() {
    let source = edited(
        LIGHT,
        "float shine = pow(max(dot(n, h), 0.0), 64.0);",
        "float shine = max(dot(n, h), 0.0);\nfor (int i = 2; i != 6; i++)\nshine *= shine;",
    );
    assert_blames(
        &check_light(&source),
        "light.frag",
        line_of(&source, "for ("),
        "a loop",
    );
}

#[test]
fn a_fault_that_no_small_edit_mends_still_has_a_line() {
    let source = edited(
        LIGHT,
        "pow(max(dot(n, h), 0.0), 64.0)",
        "exp(-40.0 * distance(n, h)) * smoothstep(0.0, 0.3, dot(n, l))",
    );
    assert_finding(
        &check_light(&source),
        "fail",
        "suspect-line",
        Some(line_of(&source, "float shine")),
    );
}

#[test]
fn a_binary_is_marked_by_steps_without_lines() {
    let (vertex, fragment) = spot_light();
    let vertex = edited(
        &vertex,
        "gl_Position =",
        "gl_Position = vec4(-1.0, 1.0, 1.0, 1.0) * (",
    );
    let vertex = edited(
        &vertex,
        "mvpMat * vec4(inPosition, 1.0);",
        "mvpMat * vec4(inPosition, 1.0));",
    );
    let files = [
        ("a.vert.spv", compile(&vertex, Stage::Vertex)),
        ("a.frag.spv", compile(&fragment, Stage::Fragment)),
    ];
    let verdict = Sandbox::new().check("spot-light", &files);
    assert!(
        verdict["points"].as_f64().unwrap() > 5.0 && findings(&verdict, "suspect-line").is_empty(),
        "{verdict:#}"
    );
}
