//! Every dialect gets the same mark, on a driver that is held to OpenGL 4.1.

use serde_json::Value;

use crate::samples::*;
use crate::support::{Run, Sandbox, edited, line_of, repository_text};

/// What Mesa has and macOS lacks, of all that a shader could ask for.
const LATER_EXTENSIONS: &str = "-GL_ARB_arrays_of_arrays -GL_ARB_derivative_control -GL_ARB_shading_language_packing \
    -GL_ARB_shading_language_420pack -GL_ARB_enhanced_layouts -GL_ARB_explicit_uniform_location \
    -GL_ARB_shader_draw_parameters -GL_EXT_shader_integer_mix -GL_ARB_conservative_depth \
    -GL_ARB_shader_image_load_store -GL_ARB_texture_query_levels -GL_ARB_cull_distance";

pub fn check_on_4_1<B: AsRef<[u8]>>(exercise: &str, files: &[(&str, B)]) -> Value {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&format!("check {exercise} --json"));
    command
        .env("MESA_GL_VERSION_OVERRIDE", "4.1")
        .env("MESA_GLSL_VERSION_OVERRIDE", "410")
        .env("MESA_EXTENSION_OVERRIDE", LATER_EXTENSIONS);
    for (name, bytes) in files {
        sandbox.write(name, bytes);
        command.arg(name);
    }
    Run::of(&mut command).json()
}

fn light(source: &str) -> Value {
    check_on_4_1("light-falloff", &[("light.frag", source)])
}

fn normals(vertex: &str, fragment: &str) -> Value {
    check_on_4_1("view-normals", &[("a.vert", vertex), ("a.frag", fragment)])
}

fn light_as(version: &str) -> String {
    edited(LIGHT, "330 core", version)
}

#[test]
fn every_desktop_version_and_none() {
    for version in
        "130,140,150,150 compatibility,330,400 core,410,420,430 core,440,450,460 core".split(',')
    {
        assert_clean_pass(&light(&light_as(version)));
    }
    assert_clean_pass(&light(&edited(LIGHT, "#version 330 core\n", "")));
}

#[test]
fn legacy_glsl_and_versions_that_differ_between_stages() {
    for (vertex, fragment) in [
        ("", ""),
        ("#version 110\n", "#version 120\n"),
        ("#version 120\n", "#version 330 core\n"),
    ] {
        assert_clean_pass(&normals(
            &format!("{vertex}{NORMALS_VERT}"),
            &format!("{fragment}{NORMALS_FRAG}"),
        ));
    }
    assert_clean_pass(&normals(
        NORMALS_VERT,
        &edited(NORMALS_FRAG, "gl_FragColor", "gl_FragData[0]"),
    ));
}

#[test]
fn fixed_function_names() {
    let vertex = "void main() { gl_FrontColor = vec4(gl_NormalMatrix * gl_Normal, 1.0); gl_Position = ftransform(); }";
    let fragment = "void main() { gl_FragColor = vec4(normalize(gl_Color.xyz) * 0.5 + 0.5, 1.0); }";
    assert_clean_pass(&normals(vertex, fragment));
}

#[test]
fn opengl_es() {
    let header = "#version 100\n#extension GL_OES_standard_derivatives : require\nprecision mediump float;\n";
    assert_clean_pass(&normals(
        &format!("#version 100\n{NORMALS_VERT}"),
        &format!("{header}{NORMALS_FRAG}"),
    ));
    assert_clean_pass(&light(&light_as("300 es\nprecision lowp float;")));
}

#[test]
fn names_that_later_versions_took() {
    assert_clean_pass(&light(&LIGHT.replace("fade", "sample")));
    let own = "float round(float x) { return x; }\nfloat noise2(vec2 p) { return 0.5; }\nvoid main() { float flat = round(0.5), active = noise2(vNor.xy);";
    let fragment = edited(
        &edited(NORMALS_FRAG, "0.5 + 0.5", "flat + active"),
        "void main() {",
        own,
    );
    assert_clean_pass(&normals(NORMALS_VERT, &fragment));
}

#[test]
fn texture2d_under_every_version_and_beside_a_sampler_named_texture() {
    let solution = repository_text("exercises/derivative-normals/solution/terrain.frag")
        .replace("texture(", "texture2D(");
    for version in ["150", "330 core", "410", "450"] {
        let source = edited(&solution, "330 core", version);
        let verdict = check_on_4_1("derivative-normals", &[("a.frag", &source)]);
        // Core GLSL kept it as deprecated until 4.10.
        if version == "450" {
            assert_finding(
                &verdict,
                "pass",
                "portability",
                Some(line_of(&source, "texture2D(diff")),
            );
        } else {
            assert_clean_pass(&verdict);
        }
    }
    let fragment = format!(
        "uniform sampler2D texture;\n{}",
        edited(NORMALS_FRAG, "1.0)", "texture2D(texture, vNor.xy).a)")
    );
    assert_eq!(normals(NORMALS_VERT, &fragment)["verdict"], "pass");
}

#[test]
fn features_of_4_2_and_later_that_can_be_lowered() {
    let bound = edited(
        &light_as("460"),
        "uniform vec3 lightPosition, camPos;",
        "layout(location = 3) uniform vec3 camPos;\nlayout(std140, binding = 2) uniform Lamp { vec3 lightPosition; };",
    );
    let located = edited(
        &bound,
        "in vec3 normal;",
        "layout(location = 5) in vec3 normal;",
    );
    assert_clean_pass(&light(&located));
    let braces = edited(
        &located,
        "float fade =",
        "const float weights[2][2] = {{1, 2}, {3, 4}};\nconst float fade = weights[0][0].x *",
    );
    assert_clean_pass(&light(&braces));
}

#[test]
fn a_feature_that_4_1_lacks_is_named() {
    let source = edited(
        &light_as("430"),
        "in vec3 normal;",
        "in vec3 normal;\nlayout(binding = 0) buffer Data { float data[]; };",
    );
    let verdict = light(&source);
    assert_mentions(
        assert_finding(
            &verdict,
            "compile-error",
            "compile",
            Some(line_of(&source, "buffer")),
        ),
        "storage block",
    );
}

#[test]
fn what_only_lenient_drivers_take_passes_with_a_warning() {
    let source = edited(LIGHT, "float fade", "const float fade");
    assert_finding(
        &light(&source),
        "pass",
        "portability",
        Some(line_of(&source, "const")),
    );
}

#[test]
fn what_glslang_takes_and_mesa_refuses_is_still_graded() {
    let source = edited(LIGHT, "void main", "float one() { return 1; }\nvoid main")
        .replace("* fade", "* fade * one()");
    assert_finding(&light(&source), "pass", "portability", Some(8));
}

#[test]
fn odd_but_valid_code() {
    let odd = "int bits = 0x80000000; vec3 grey = vec3((1.0, 0.0, 0.1));
        int i = 0; do i++; while (i < 2); while (bool more = i < 4) i++;
        if (i == 0) for (;;) break; else i = 7;
        switch (i) { case 7: for (int k = 0; k < 2; k++) continue; break; default: grey *= 2.0; }
        outColor = vec4(grey";
    assert_clean_pass(&light(&edited(LIGHT, "outColor = vec4(0.1", odd)));
    let spare = edited(
        LIGHT,
        "out vec4 outColor;",
        "in vec2 unused; uniform float spare; uniform float one = 1.0; out vec4 other, outColor;",
    );
    assert_clean_pass(&light(&edited(&spare, "* fade", "* fade * one")));
}

#[test]
fn varyings_in_blocks_and_by_location() {
    let vertex = edited(
        &edited(
            NORMALS_VERT,
            "varying vec3 vNor;",
            "out Data { vec3 n; } o;",
        ),
        "vNor",
        "o.n",
    );
    let fragment = edited(
        &edited(NORMALS_FRAG, "varying vec3 vNor;", "in Data { vec3 n; } i;"),
        "vNor",
        "i.n",
    );
    assert_clean_pass(&normals(&vertex, &fragment));
    let vertex = format!(
        "#version 410\n{}",
        edited(NORMALS_VERT, "varying", "layout(location = 2) out").replace("attribute", "in")
    );
    let fragment = format!(
        "#version 450\nout vec4 color;\n{}",
        edited(NORMALS_FRAG, "varying", "layout(location = 2) in")
            .replace("vNor", "p")
            .replace("gl_FragColor", "color")
    );
    assert_clean_pass(&normals(&vertex, &fragment));
}

#[test]
fn a_geometry_stage_may_ask_for_many_vertices_and_must_take_triangles() {
    let solution = repository_text("exercises/gs-extrude/solution/extrude.geom");
    let check = |source: String| check_on_4_1("gs-extrude", &[("a.geom", source)]);
    assert_clean_pass(&check(edited(
        &solution,
        "max_vertices = 9",
        "max_vertices = 1024",
    )));
    let points = "#version 330\nlayout(points) in;\nlayout(points, max_vertices = 1) out; out vec3 gsposition, gsnormal; void main() {}";
    assert_finding(
        &check(points.to_owned()),
        "compile-error",
        "interface",
        Some(2),
    );
}

#[test]
fn lovr_files_may_declare_the_hosts_names_again() {
    let vertex = repository_text("exercises/lovr-phong/solution/outdoors.vert");
    let fragment = repository_text("exercises/lovr-phong/solution/outdoors.frag");
    let fragment = format!("in vec4 vertexColor;\nuniform vec4 lovrDiffuseColor;\n{fragment}");
    assert_clean_pass(&check_on_4_1(
        "lovr-phong",
        &[("one.glsl", fragment), ("two.glsl", vertex)],
    ));
}

#[test]
fn a_hosted_file_keeps_its_own_functions_and_must_define_the_one_asked_for() {
    let own = "#version 300 es
        uniform float iTime; out vec4 color;
        mat3 rotateY(float a) { return mat3(cos(a), 0, sin(a), 0, 1, 0, -sin(a), 0, cos(a)); }
        float f(vec3 p) { return cylinderSDF(p * rotateY(iTime / 2.0), 4.0, 0.5); }
        void main() { color = vec4(f(vec3(0.0))); }";
    assert_clean_pass(&check_on_4_1("sdf-cylinder", &[("geometry.txt", own)]));
    let verdict = check_on_4_1(
        "sdf-cylinder",
        &[("a.glsl", "float g(vec3 p) { return 1.0; }")],
    );
    assert_mentions(
        assert_finding(&verdict, "compile-error", "compile", None),
        "define `f`",
    );
}

#[test]
fn a_lone_shadertoy_file_runs_in_the_playground() {
    let sandbox = Sandbox::new();
    sandbox.write("my toy.glsl", "#include \"color.glsl\"
        void mainImage(out vec4 o, vec2 p) { o = vec4(p / iResolution.xy, iTime + iMouse.x + 0.0 * luminance(texture(iChannel0, p).rgb), 0.0); }");
    sandbox
        .run("shot 'my toy.glsl' --size 100x50 --time 0.2")
        .exits(0);
    let picture = sandbox.image("shots/my toy/main.png");
    assert_eq!(
        (picture.get_pixel(0, 0).0, picture.get_pixel(99, 49).0),
        ([1, 253, 51], [254, 3, 51])
    );
}
