//! What a shader means is what its own dialect says, on a driver with nothing past OpenGL 4.1.

use serde_json::Value;

use crate::dialects::check_on_4_1;
use crate::samples::*;
use crate::support::{Run, Sandbox, edited, line_of, repository_text};

/// [`LIGHT`] under another header, with `code` where it can change `ambient`, which must stay 0.1.
fn light_with(header: &str, code: &str) -> String {
    let code = format!("    float ambient = 0.1;\n{code}\n    outColor = vec4(ambient");
    edited(
        &edited(LIGHT, "330 core", header),
        "    outColor = vec4(0.1",
        &code,
    )
}

fn light(header: &str, code: &str) -> Value {
    check_on_4_1("light-falloff", &[("light.frag", light_with(header, code))])
}

const ES: &str = "300 es\nprecision highp float;";

/// A course of one exercise `x`, with these passes and files.
fn course(passes: &str, files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "course.toml",
        "format = 1\ntitle = 'Sample'\nchapter = [{ title = 'Sample', exercises = ['x'] }]",
    );
    sandbox.write("x/README.md", "# Sample\n");
    sandbox.write("x/exercise.toml", format!("title = 'Sample'\nsize = 64\nview = [{{ name = 'v', points = 10, eye = [0, 0, 3] }}]\n{passes}"));
    for (name, body) in files {
        sandbox.write(
            &format!("x/{name}"),
            format!("#version 330 core\nin vec2 uv;\n{body}"),
        );
    }
    sandbox
}

#[test]
fn words_of_vulkan_are_plain_names_in_opengl() {
    let code = "float a = 1.0, set = 2.0, push_constant = (set = 1.0), constant_id = 0.0; ambient *= set * push_constant + constant_id;";
    assert_clean_pass(&light("330 core", code));
    assert_clean_pass(&light("450", code));
}

#[test]
fn a_double_matrix_is_a_name_or_a_type_before_its_version() {
    for code in [
        "float dmat2 = 1.0; ambient *= dmat2;",
        "dmat2 one = dmat2(1.0); ambient *= float(one[1][1]);",
    ] {
        assert_eq!(light("330 core", code)["verdict"], "pass");
    }
}

#[test]
fn a_vulkan_file_is_read_as_one_with_its_macro_and_constants() {
    let header = "450\nlayout(constant_id = 3) const int ONE = 1;\nlayout(set = 1, binding = 0) uniform Scene { vec3 lightPosition, camPos; vec4 inObjColor, inLightColor; };";
    let source = light_with(
        header,
        "float two[ONE + 1]; two[ONE] = float(VULKAN); ambient = two[1] / 1000.0;",
    );
    let source = source
        .replace("uniform vec", "// ")
        .replace("in vec3 position", "layout(location = 0) in vec3 position");
    let source = source
        .replace("in vec3 normal", "layout(location = 1) in vec3 normal")
        .replace("out vec4", "layout(location = 0) out vec4");
    assert_clean_pass(&check_on_4_1("light-falloff", &[("light.frag", source)]));
}

#[test]
fn each_dialect_has_its_own_macros_and_constants() {
    for (header, condition) in [
        (
            ES,
            "defined(GL_ES) && __VERSION__ == 300 && GL_FRAGMENT_PRECISION_HIGH == 1",
        ),
        (
            "130",
            "!defined(GL_ES) && __VERSION__ == 130 && !defined(GL_core_profile)",
        ),
        (
            "150 compatibility",
            "__VERSION__ == 150 && defined(GL_compatibility_profile)",
        ),
        (
            "450",
            "__VERSION__ == 450 && defined(GL_core_profile) && !defined(VULKAN)",
        ),
    ] {
        assert_clean_pass(&light(
            header,
            &format!("#if !({condition})\nambient = 0.9;\n#endif"),
        ));
    }
    assert_clean_pass(&light(
        ES,
        "#define JOIN(a, b) a ## b\n#ifdef GL_ES\nJOIN(amb, ient) *= float(gl_MaxFragmentInputVectors >= 15) * gl_DepthRange.far;\n#endif",
    ));
    let fragment = "#version 100\nprecision mediump float;\n#if __VERSION__ == 100 && GL_ES\n#define HALF (float(gl_MaxVaryingVectors >= 8) / 2.0)\n#endif\n";
    let fragment = format!("{fragment}{}", NORMALS_FRAG.replace("0.5", "HALF"));
    assert_clean_pass(&check_on_4_1(
        "view-normals",
        &[("a.vert", NORMALS_VERT), ("a.frag", &fragment)],
    ));
}

#[test]
fn a_comment_goes_on_after_a_backslash_only_where_the_dialect_says_so() {
    for header in ["450", ES] {
        assert_clean_pass(&light(header, "// note \\\nambient = 0.9;"));
    }
    assert_clean_pass(&light(
        "330 core",
        "ambient = 0.9; // note \\\nambient = 0.1;",
    ));
}

#[test]
fn what_the_stated_version_forbids_is_graded_with_a_warning_at_its_line() {
    for (header, code) in [
        (ES, "float one = 1; ambient *= one;"),
        ("330 core", "uint one = 1; ambient *= float(one);"),
        (
            "330 core",
            "float sample = 1.0; uint one = 1; ambient *= sample;",
        ),
        ("130", "ambient *= inverse(mat2(fade))[0][0] * fade;"),
        ("330 core", "ambient *= gl_ModelViewMatrix[3][3];"),
        (
            "330 core",
            "ambient = unpackHalf2x16(packHalf2x16(vec2(ambient))).x;",
        ),
    ] {
        let line = line_of(&light_with(header, code), code);
        assert_finding(&light(header, code), "pass", "portability", Some(line));
    }
}

#[test]
fn later_functions_and_arrays_of_arrays_need_no_extension() {
    assert_clean_pass(&light(
        "450",
        "ambient += 1e-9 * (dFdxFine(position.x) + fwidthCoarse(position).y);",
    ));
    let grid = "float grid[2][3]; grid[0] = float[](0.0, 0.0, 0.0); grid[1] = float[](0.0, ambient, 0.0); float copy[2][2][3] = float[2][2][3](grid, grid);
        const float ones[2][2] = {{0.0, 1.0}, {0.0, 1.0}}; int i = int(position.x > 0.0);
        ambient = copy[i][1][1] * ones[i][1] + copy[i][0][i] + float(grid[0] == grid[1]);";
    assert_clean_pass(&light("450", grid));
    let packed = "float z = 0.0 * fade;
        bool exact = packHalf2x16(vec2(1.0, -2.5) + z) == 0xc1003c00u && packHalf2x16(vec2(6e-8, 1e6) + z) == 0x7c000001u
            && unpackHalf2x16(0xc1000001u + uint(z)) == vec2(exp2(-24.0), -2.5) && packSnorm2x16(vec2(-1.0, 0.25) + z) == 0x20008001u
            && unpackSnorm2x16(0x00008000u + uint(z)) == vec2(-1.0, 0.0) && packUnorm2x16(vec2(2.0, 0.25) + z) == 0x4000ffffu;
        ambient *= float(exact);";
    assert_clean_pass(&light(ES, packed));
}

#[test]
fn an_unwritten_variable_reads_zero_each_time_it_is_declared() {
    let functions = "330 core\nvec2 global; struct Pair { float a[2]; int n; };\nvoid add(out float x) { x += 1.0; }\nfloat maybe(bool b) { if (b) return 7.0; }";
    let code = "float first; first += 0.1; ambient = first + global.y + maybe(fade < 0.0);
        for (int i = 0; i < 3; i++) { Pair pair; float sum = 5.0; add(sum); ambient += pair.a[1] + float(pair.n) + sum - 1.0; pair.a[1] = 9.0; pair.n = 4; }";
    let verdict = light(functions, code);
    assert_eq!(verdict["verdict"], "pass", "{verdict:#}");
}

#[test]
fn a_block_gets_its_matrices_whatever_its_layout() {
    for layout in [
        "row_major",
        "std140, row_major",
        "packed",
        "shared, column_major",
    ] {
        let block =
            format!("#version 330\nlayout({layout}) uniform U {{ bool spare; mat4 P, MV; }};");
        let vertex = edited(NORMALS_VERT, "uniform mat4 P, MV;", &block);
        assert_clean_pass(&check_on_4_1(
            "view-normals",
            &[("a.vert", &*vertex), ("a.frag", NORMALS_FRAG)],
        ));
    }
}

#[test]
fn members_of_structs_and_blocks_are_supplied_and_checked_one_by_one() {
    let declared =
        "struct L { float unread; vec3 lightPosition; }; uniform L lights[2]; uniform vec3";
    let source = edited(
        &LIGHT.replace("(lightPosition", "(lights[1].lightPosition"),
        "uniform vec3 lightPosition,",
        declared,
    );
    assert_clean_pass(&check_light(source));
    let source = edited(
        LIGHT,
        "uniform vec3 lightPosition,",
        "uniform U {\nvec3 lightPosition; };\nuniform vec3",
    );
    let verdict = check_light(source.replace("lightPosition", "lightPositon"));
    assert_mentions(
        assert_finding(&verdict, "fail", "interface", Some(3)),
        "did you mean `lightPosition`",
    );
}

#[test]
fn a_layout_that_comes_too_late_gets_help() {
    let source = "#version 330 core\nvec4 corner(int i) { return gl_in[i].gl_Position; }\nlayout(triangles) in;
        layout(triangle_strip, max_vertices = 3) out;\nvoid main() { gl_Position = corner(0); EmitVertex(); }";
    let verdict = check_on_4_1("gs-explode", &[("a.geom", source)]);
    assert_mentions(
        assert_finding(&verdict, "compile-error", "compile", Some(2)),
        "move `layout(triangles) in;` up",
    );
}

#[test]
fn short_strips_crash_nothing_whatever_max_vertices_is() {
    let solution = repository_text("exercises/gs-explode/solution/explode.geom");
    for (most, primitive) in [
        (1, "triangle"),
        (2, "triangle"),
        (64, "triangle"),
        (100, "triangle"),
        (1, "line"),
        (64, "line"),
    ] {
        let source = edited(
            &solution,
            "triangle_strip, max_vertices = 3",
            &format!("{primitive}_strip, max_vertices = {most}"),
        );
        let source = edited(
            &source,
            "EmitVertex();",
            "for (int i = 0; i < 40; i++) { EmitVertex(); EndPrimitive(); }",
        );
        let verdict = check_on_4_1("gs-explode", &[("a.geom", source)]);
        assert_eq!(
            verdict["verdict"], "fail",
            "{most} {primitive}: {verdict:#}"
        );
    }
}

#[test]
fn a_file_is_shadertoys_by_what_it_has_once_preprocessed() {
    let sandbox = Sandbox::new();
    let image = "void mainImage(out vec4 o, in vec2 p) { float main = 1.0; o = vec4(p / iResolution.xy, 0.0, main);\n#ifndef GL_ES\no.b = 1.0;\n#endif\n}\n";
    sandbox.write("scene.glsl", image);
    for toy in [
        &format!("{image}#if 0\nvoid main() {{}}\n#endif\n"),
        "#include \"scene.glsl\"\n",
        "#pragma include \"scene.glsl\"\n",
    ] {
        sandbox.write("toy.glsl", toy);
        let run = sandbox.run("shot toy.glsl --size 100x50").exits(0);
        assert!(!run.err.contains("warning"), "{run:?}");
        assert_eq!(
            sandbox.image("shots/toy/main.png").get_pixel(99, 49).0,
            [254, 3, 0]
        );
    }
}

#[test]
fn a_loop_leaves_every_target_alone_and_is_noticed_with_any_number_of_them() {
    for count in [3, 8] {
        let targets: Vec<_> = (0..count).map(|n| format!("t{n}")).collect();
        let passes = format!(
            "pass = [{{ draw = 'screen', fragment = 'starter/s.frag', targets = {targets:?} }}, {{ draw = 'screen', fragment = 'show.frag' }}]
            uniforms = {{ A = {{ target = 't0' }}, B = {{ target = 't1' }}, C = {{ target = 't{}' }} }}", count - 1);
        let writing = |first: &str| {
            format!(
                "layout(location = 0) out vec4 g[{count}];\nvoid main() {{ {first} g[0] = vec4(uv.x); g[1] = vec4(uv.y); g[{}] = vec4(0.7); }}",
                count - 1
            )
        };
        let sandbox = course(
            &passes,
            &[
                (
                    "show.frag",
                    "uniform sampler2D A, B, C; out vec4 o; void main() { o = vec4(texture(A, uv).r, texture(B, uv).r, texture(C, uv).r, 1); }",
                ),
                (
                    "starter/s.frag",
                    "out vec4 o; void main() { o = vec4(0.1); }",
                ),
                ("solution/s.frag", &writing("")),
                ("once.frag", &writing("for (int i = 0; i < 1; i++)")),
                ("ever.frag", &writing("for (int i = 0; i < 40000; i++)")),
            ],
        );
        assert_clean_pass(&sandbox.run("check x x/once.frag --course . --json").json());
        assert_finding(
            &sandbox.run("check x x/ever.frag --course . --json").json(),
            "timeout",
            "endless-loop",
            Some(4),
        );
    }
}

#[test]
fn an_audit_reports_a_given_pass_that_never_ends_or_reads_its_own_target() {
    let passes = "pass = [{ draw = 'screen', fragment = 'first.frag', targets = ['a'] }, { draw = 'screen', fragment = 'starter/s.frag' }]
        uniforms = { A = { target = 'a' } }";
    for (first, said) in [
        (
            "o = vec4(uv, 0, 1); for (int i = 0; uv.x > 0.9 && i < 40000; i++) o.b += 0.1;",
            "first.frag:4: this loop does not end",
        ),
        (
            "o = texture(A, uv) + vec4(uv, 0, 1);",
            "first.frag:3: pass 1 reads the target `a`, which it writes itself",
        ),
    ] {
        let stage =
            |body: &str| format!("uniform sampler2D A; out vec4 o;\nvoid main() {{ {body} }}");
        let files = [
            ("first.frag", stage(first)),
            ("starter/s.frag", stage("o = vec4(1);")),
            ("solution/s.frag", stage("o = texture(A, uv);")),
        ];
        let sandbox = course(
            passes,
            &files.each_ref().map(|(name, text)| (*name, text.as_str())),
        );
        sandbox
            .run("audit --course . --seeds 1")
            .exits(1)
            .says(said);
    }
}

#[test]
fn on_a_3_3_driver_doctor_names_what_cannot_run_and_the_rest_is_graded() {
    let sandbox = Sandbox::new();
    let on_3_3 = |line: &str| {
        let mut command = sandbox.command(line);
        command
            .env("LIBGL_ALWAYS_SOFTWARE", "1")
            .env("MESA_GL_VERSION_OVERRIDE", "3.3");
        Run::of(command.env("MESA_GLSL_VERSION_OVERRIDE", "330"))
    };
    on_3_3("check spot-light --solution").exits(0);
    let passes = "pass = [{ draw = 'screen', fragment = 'starter/s.frag' }]";
    let newer = "out vec4 o; void main() { o = vec4(bitCount(int(gl_FragCoord.x))) / 8.0; }";
    let newer = course(
        passes,
        &[("starter/s.frag", newer), ("solution/s.frag", newer)],
    );
    let folder = newer.path("").display().to_string();
    on_3_3(&format!("doctor --course '{folder}'"))
        .exits(0)
        .says("cannot run: x");
    on_3_3(&format!("check x --solution --course '{folder}'"))
        .exits(2)
        .says("needs OpenGL 4.1");
}
