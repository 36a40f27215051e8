//! Each rule of the sanitizer, where it fires and where it must not.

use serde_json::Value;

use crate::samples::*;
use crate::spirv::{Stage, compile, spot_light};
use crate::support::{Sandbox, edited, findings, line_of, repository_text};

/// A right answer that also runs `code`, in which `x` is from 0.25 to 0.75, `zero` is 0 and `two` is 2.
fn light_with(code: &str) -> String {
    let values = "float x = 0.5 + 0.25 * n.z, zero = floor(x); int two = int(x) + 2;";
    edited(
        LIGHT,
        "    outColor =",
        &format!("    {values}\n    {code}\n    outColor ="),
    )
}

#[track_caller]
fn only_finding<'a>(verdict: &'a Value, file: &str, line: u64, text: &str) -> &'a Value {
    let found = findings(verdict, "undefined");
    assert_eq!(found.len(), 1, "{verdict:#}");
    assert_eq!(
        (found[0]["file"].as_str(), found[0]["line"].as_u64()),
        (Some(file), Some(line)),
        "{verdict:#}"
    );
    assert_mentions(found[0], text);
    found[0]
}

macro_rules! rules {
    ($($name:ident: $bad:expr, $says:expr, $good:expr;)*) => {$(
        mod $name {
            use super::*;

            #[test]
            fn fires() {
                let source = light_with($bad);
                let verdict = check_light(&source);
                only_finding(&verdict, "light.frag", line_of(&source, $bad), $says);
                assert_eq!(verdict["verdict"], "pass", "a warning must not change the mark");
            }

            #[test]
            fn is_silent() {
                assert_clean_pass(&check_light(light_with($good)));
            }
        }
    )*};
}

rules! {
    pow_of_a_negative: "vec2 u = pow(vec2(x, zero - 2.0), vec2(2.0));", "pow(-2, 2)", "float u = pow(x, -2.0) + pow(zero, 2.0);";
    pow_of_zero: "float u = pow(zero, zero);", "pow(0, 0)", "float u = pow(x, zero);";
    sqrt: "float u = sqrt(zero - 0.5);", "sqrt(-0.5)", "float u = sqrt(zero) + (x > 1.0 ? sqrt(-x) : 0.0);";
    inversesqrt: "float u = inversesqrt(zero);", "inversesqrt(0)", "float u = inversesqrt(x);";
    log: "float u = log(zero);", "log(0)", "float u = log(x);";
    log2: "float u = log2(zero - 1.0);", "log2(-1)", "bool u = x > 1.0 && log2(-x) > 0.0;";
    asin: "float u = asin(zero - 1.5);", "asin(-1.5)", "float u = asin(zero - 1.0);";
    acos: "float u = acos(zero + 1.0000001);", "acos(1.0000001)", "float u = acos(zero + 1.0);";
    acosh: "float u = acosh(zero);", "acosh(0)", "float u = acosh(zero + 1.0);";
    atanh: "float u = atanh(zero + 1.0);", "atanh(1)", "float u = atanh(x);";
    atan: "float u = atan(zero, zero);", "atan(0, 0)", "float u = atan(zero, x) + atan(x, zero) + atan(zero);";
    normalize: "vec3 u = normalize(zero * n);", "length zero", "vec3 u = normalize(vec3(zero, x, zero));";
    division: "vec2 u = 3.0 / vec2(x, zero);", "3 / 0", "float u = zero / x;";
    whole_division: "int u = 7 % (two - 2);", "7 % 0", "int u = 7 % two + 7 / two;";
    compound_division: "x /= zero;", "division by zero", "zero /= x;";
    negative_remainder: "int u = (two - 9) % 3;", "-7 % 3", "int u = (two + 9) % 3;";
    shift: "int u = 1 << (two + 30);", "1 << 32", "int u = 1 << (two + 28);";
    negative_to_uint: "uint u = uint(zero - 2.0);", "uint(-2)", "uint u = uint(x);";
    modulo: "float u = mod(1.0, zero);", "mod(1, 0)", "float u = mod(zero, x);";
    clamp: "float u = clamp(0.5, 1.0, zero);", "clamp(0.5, 1, 0)", "vec3 u = clamp(n, x, x);";
    smoothstep: "float u = smoothstep(1.0, zero, 0.5);", "smoothstep(1, 0, 0.5)", "vec3 u = smoothstep(zero, x, n);";
    array_index: "float a[2] = float[](x, x); float u = a[two];", "index 2", "float a[3] = float[](x, x, x); float u = a[two];";
    vector_index: "l[two - 3] = x;", "index -1", "l[two] = mat3(x)[two][two];";
    unwritten_local: "float sum; sum += x;", "`sum` is read before", "float sum; if (x > 0.5) sum = x; else sum = 0.0; sum += x;";
    unwritten_on_one_path: "float u; if (x > 0.7) u = x; x = u;", "`u` is read before", "float u; if (x > 0.7) u = x; x = x > 0.7 ? u : 0.0;";
    unwritten_component: "vec3 u; u.xy = n.xy; x = u.z;", "`u.z`", "vec3 u; u.xy = n.xy; u[2] = u.y; x = length(u);";
    unwritten_counter: "for (int i; i < 0; ++i) {}", "`i` is read before", "int i; for (i = 0; i < 2; ++i) {}";
    unwritten_each_pass: "for (int i = 0; i < 2; ++i) { float u; if (i == 0) u = x; x = u; }", "`u`", "float u; for (int i = 0; i < 2; ++i) { if (i == 0) u = x; x = u; }";
    unwritten_array: "float a[2]; x = a[1];", "`a[1]`", "float a[2]; a[two - 1] = modf(x, a[0]); x = a[0] + a[1];";
    unwritten_output: "x = outColor.g;", "`outColor.g`", "outColor.rgb = n; vec4 u = outColor;";
}

#[test]
fn it_counts_the_pixels_and_reports_each_site() {
    let (small, large) = (
        "if (gl_FragCoord.x < 160.0) x = sqrt(-x);",
        "zero = log(zero);",
    );
    let source = light_with(&format!("{small}\n{large}"));
    let verdict = check_light(&source);
    let found = findings(&verdict, "undefined");
    let lines: Vec<_> = found
        .iter()
        .map(|finding| finding["line"].as_u64().unwrap())
        .collect();
    assert_eq!(lines, [line_of(&source, small), line_of(&source, large)]);

    // The probe counts the same pixels by another route.
    let message = found[1]["message"].as_str().unwrap();
    let view = message.split('`').nth(1).unwrap();
    let sandbox = Sandbox::new();
    sandbox.write("light.frag", &source);
    let line = format!(
        "probe light-falloff light.frag --at light.frag:{} --expr x --view {view} --size 320x320 --json",
        lines[1]
    );
    assert_mentions(
        found[1],
        &format!(
            "touches {} pixels",
            sandbox.run(&line).json()["reached_pixels"]
        ),
    );
}

#[test]
fn one_unwritten_value_is_reported_once() {
    let source = light_with("float u;\nx = u;\nzero = u;");
    only_finding(
        &check_light(&source),
        "light.frag",
        line_of(&source, "x = u;"),
        "`u`",
    );
}

#[test]
fn out_parameters_are_followed() {
    let with = |body: &str| {
        let helper = format!("void fill(out float u) {{\n{body}\n}}\nvoid main");
        edited(
            &light_with("float u; fill(u); x = u;"),
            "void main",
            &helper,
        )
    };
    assert_clean_pass(&check_light(with("u = 1.0; u *= 2.0;")));
    let source = with("u *= 2.0;");
    only_finding(
        &check_light(&source),
        "light.frag",
        line_of(&source, "u *= 2.0"),
        "`u` is read before",
    );
}

#[test]
fn a_colour_that_is_not_written_is_reported_but_its_alpha_is_not() {
    let last = "outColor = vec4(0.1 + diffuse + shine, 1.0);";
    assert_clean_pass(&check_light(edited(
        LIGHT,
        last,
        "outColor.rgb = 0.1 + diffuse + shine;",
    )));
    let source = edited(LIGHT, last, &format!("if (shine < 0.5) {last}"));
    only_finding(
        &check_light(&source),
        "light.frag",
        line_of(&source, "out vec4"),
        "`outColor`",
    );
}

fn check_normals(vertex: &str) -> Value {
    Sandbox::new().check(
        "view-normals",
        &[("a.vert", vertex), ("a.frag", NORMALS_FRAG)],
    )
}

#[test]
fn a_varying_must_be_written_only_if_it_is_read() {
    assert_clean_pass(&check_normals(&edited(
        NORMALS_VERT,
        "void main",
        "varying vec3 spare;\nvoid main",
    )));
    let source = edited(NORMALS_VERT, "    vNor =", "    if (aPos.y > 0.0) vNor =");
    let verdict = check_normals(&source);
    let finding = assert_finding(
        &verdict,
        "fail",
        "undefined",
        Some(line_of(&source, "varying vec3")),
    );
    assert_mentions(finding, "`vNor`");
    assert_mentions(finding, "vertices");
}

#[test]
fn a_varying_that_is_written_in_part_is_reported() {
    let source = edited(
        NORMALS_VERT,
        "vNor = (MV * vec4(aNor, 0.0)).xyz",
        "vNor.xy = (MV * vec4(aNor, 0.0)).xy",
    );
    only_finding(
        &check_normals(&source),
        "a.vert",
        line_of(&source, "varying vec3"),
        "`vNor.z`",
    );
}

#[test]
fn an_input_that_arrives_as_nan_is_traced_to_its_stage() {
    let bad = "vNor.x = sqrt(-1.0 - abs(aPos.x));";
    let source = edited(
        NORMALS_VERT,
        "    gl_Position",
        &format!("{bad}\ngl_Position"),
    );
    let verdict = check_normals(&source);
    let places: Vec<_> = findings(&verdict, "undefined")
        .iter()
        .map(|f| (f["file"].as_str().unwrap(), f["line"].as_u64().unwrap()))
        .collect();
    assert_eq!(places, [("a.vert", line_of(&source, bad)), ("a.frag", 1)]);
    assert_mentions(findings(&verdict, "undefined")[1], "`vNor` arrives as NaN");
}

#[test]
fn a_texel_outside_its_texture_is_reported() {
    let solution = repository_text("exercises/parallax-mapping/solution/parallax.frag");
    let check = |offset: i32| {
        let fetch = format!(
            "void main() {{\ntexelFetch(dispTexture, textureSize(dispTexture, 0) - {offset}, 0);"
        );
        let source = edited(&solution, "void main() {", &fetch);
        (
            Sandbox::new().check("parallax-mapping", &[("a.frag", &source)]),
            line_of(&source, "texelFetch"),
        )
    };
    assert_clean_pass(&check(1).0);
    let (verdict, line) = check(0);
    only_finding(&verdict, "a.frag", line, "out of range");
}

fn check_explode(find: &str, replace: &str) -> (Value, String) {
    let source = edited(
        &repository_text("exercises/gs-explode/solution/explode.geom"),
        find,
        replace,
    );
    (
        Sandbox::new().check("gs-explode", &[("a.geom", &source)]),
        source,
    )
}

#[test]
fn max_vertices_bounds_what_is_emitted() {
    assert_clean_pass(&check_explode("max_vertices = 3", "max_vertices = 4").0);
    let (verdict, source) = check_explode("    EndPrimitive();", "    emit(a, faceNormal);");
    only_finding(
        &verdict,
        "a.geom",
        line_of(&source, "EmitVertex();"),
        "than the 3 that max_vertices allows",
    );
}

#[test]
fn geometry_outputs_are_unwritten_after_each_vertex() {
    let kept = "gl_Position = worldViewProjMatrix * vec4(c + offset, 1.0); gsposition = c + offset; EmitVertex();";
    let (verdict, source) = check_explode("emit(c + offset, faceNormal);", kept);
    only_finding(
        &verdict,
        "a.geom",
        line_of(&source, kept),
        "`gsnormal` is not written for this vertex",
    );
}

#[test]
fn an_input_vertex_past_the_third_is_out_of_range() {
    let bad = "for (int i = 0; i <= 3; ++i) offset += 0.0 * gl_in[i].gl_Position.xyz;";
    let (verdict, source) = check_explode("    emit(a +", &format!("{bad}\nemit(a +"));
    only_finding(&verdict, "a.geom", line_of(&source, bad), "index 3");
}

#[test]
fn vulkan_source_has_lines_and_its_binary_has_none() {
    let (vertex, fragment) = spot_light();
    let fragment = edited(&fragment, "pow(max(dot(v, r), 0.0),", "pow(dot(v, r),");
    let verdict = Sandbox::new().check("spot-light", &[("a.vert", &vertex), ("a.frag", &fragment)]);
    only_finding(&verdict, "a.frag", line_of(&fragment, "pow(dot"), "pow(-");

    let binaries = [
        ("a.vert.spv", compile(&vertex, Stage::Vertex)),
        ("a.frag.spv", compile(&fragment, Stage::Fragment)),
    ];
    let verdict = Sandbox::new().check("spot-light", &binaries);
    let found = findings(&verdict, "undefined");
    assert!(
        found.len() == 1 && found[0]["file"] == "a.frag.spv" && found[0]["line"].is_null(),
        "{verdict:#}"
    );
}

#[test]
fn a_hosted_file_and_an_included_one_keep_their_own_lines() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "root.glsl",
        "// Helpers.\nfloat root(float x) { return sqrt(x); }\n",
    );
    let source = "#include \"root.glsl\"\nfloat f(vec3 p) {\n  root(p.x);\n  return cylinderSDF(rotateY(iTime / 2.0) * p, 4.0, 0.5);\n}\n";
    only_finding(
        &sandbox.check("sdf-cylinder", &[("field.glsl", source)]),
        "root.glsl",
        2,
        "sqrt(-",
    );
}

#[test]
fn the_broken_starter_is_traced_to_its_vertex_stage() {
    let verdict = Sandbox::new()
        .run("check debug-lighting --starter --json")
        .exits(1)
        .json();
    let line = line_of(
        &repository_text("exercises/debug-lighting/starter/debug.vert"),
        "normalize(turned)",
    );
    assert_eq!(
        assert_finding(&verdict, "fail", "undefined", Some(line))["file"],
        "debug.vert"
    );
}

#[test]
fn a_deeply_nested_operand_is_watched() {
    let nested = format!("{}sqrt(-x){}", "(".repeat(150), ")".repeat(150));
    let source = light_with(&format!("float u = {nested};"));
    only_finding(
        &check_light(&source),
        "light.frag",
        line_of(&source, "sqrt"),
        "sqrt(-",
    );
}
