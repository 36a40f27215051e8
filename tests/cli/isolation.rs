//! Nothing that a student writes takes the program down or reaches what is not theirs.
//!
//! These run on the software renderer, so that a fault in the guard cannot hang a real GPU.

use serde_json::Value;

use crate::samples::*;
use crate::spirv::{Stage, compile, spot_light};
use crate::support::{Run, Sandbox, edited, line_of, repository_text};

fn check<B: AsRef<[u8]>>(arguments: &str, files: &[(&str, B)]) -> Value {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&format!("check --json {arguments}"));
    for (name, bytes) in files {
        sandbox.write(name, bytes);
        command.arg(name);
    }
    Run::of(command.env("LIBGL_ALWAYS_SOFTWARE", "1"))
        .exits(1)
        .json()
}

fn light_with(code: &str) -> String {
    edited(LIGHT, "    outColor =", &format!("{code}\n    outColor ="))
}

/// The loop to blame is on the line that says `// here`.
#[track_caller]
fn assert_endless(exercise: &str, files: &[(&str, &str)]) {
    let verdict = check(exercise, files);
    let finding = assert_finding(
        &verdict,
        "timeout",
        "endless-loop",
        Some(line_of(files[0].1, "// here")),
    );
    assert_eq!(
        (&finding["file"], &verdict["points"]),
        (&files[0].0.into(), &0.0.into())
    );
}

#[test]
fn endless_loops_in_a_fragment_stage() {
    for code in [
        "while (true) {} // here",
        "for (;;) shine += 0.0; // here",
        "do { // here\n fade *= 0.5; } while (fade >= 0.0);",
        "for (int i = 0; i < 3; i++) {\nfor (int j = 0; j < 3; i--) {} // here\n}",
        "while (fade > -1.0) { // here\nfor (int j = 0; j < 900; j++) fade *= 0.9;\n}",
        "#define SPIN(x) for (int k = 0; k >= 0; k *= 2) x += 0.0\nSPIN(shine); // here",
        "while (ivec2(gl_FragCoord.xy) / 3 == ivec2(70, 53)) {} // here",
        "while (shine >= 0.0) {} // here\ndiscard;",
    ] {
        assert_endless("light-falloff", &[("light.frag", &light_with(code))]);
    }
}

#[test]
fn endless_loops_in_other_stages_and_dialects() {
    let spin = "void main() {\nfor (float x = 1.0; x > 0.0; x += 1.0) {} // here\n";
    let spinning = |source: &str| edited(source, "void main() {", spin);
    assert_endless(
        "view-normals",
        &[
            ("a.vert", &spinning(NORMALS_VERT)),
            ("a.frag", NORMALS_FRAG),
        ],
    );
    assert_endless(
        "gs-extrude",
        &[(
            "a.geom",
            &spinning(&repository_text(
                "exercises/gs-extrude/solution/extrude.geom",
            )),
        )],
    );
    assert_endless(
        "sdf-cylinder",
        &[(
            "a.glsl",
            "float f(vec3 p) {\nwhile (p.x == p.x) p *= 0.5; // here\nreturn 1.0; }",
        )],
    );
    let (vertex, fragment) = spot_light();
    assert_endless(
        "spot-light",
        &[("a.frag", &spinning(&fragment)), ("a.vert", &vertex)],
    );
    assert_endless(
        "spot-light",
        &[("a.vert", &spinning(&vertex)), ("a.frag", &fragment)],
    );
    let binaries = [
        ("a.spv", compile(&vertex, Stage::Vertex)),
        ("b.spv", compile(&spinning(&fragment), Stage::Fragment)),
    ];
    assert_finding(
        &check("spot-light", &binaries),
        "timeout",
        "endless-loop",
        None,
    );
}

#[test]
fn loops_that_llvmpipe_would_cut_short_give_no_false_picture() {
    // Neighbours take turns at long loops: each is within its budget, and together they are not.
    let turns = "if (ivec2(gl_FragCoord.xy) / 32 == ivec2(6, 5)) {
        int lane = int(gl_FragCoord.x) % 4; int count = 0;
        for (int turn = 0; turn < 4; turn++) for (int i = 0; lane == turn && i < 25000; i++) count++;
        shine += float(25000 - count); }";
    let sandbox = Sandbox::new();
    sandbox.write("light.frag", light_with(turns));
    let mut command = sandbox.command("check light-falloff light.frag --json");
    let verdict = Run::of(command.env("LIBGL_ALWAYS_SOFTWARE", "1")).json();
    // Mesa 25 runs them to the end. A missed deadline is a timeout too, but has no such finding.
    let is_noticed = verdict["findings"][0]["kind"] == "endless-loop";
    assert!(is_noticed || verdict["verdict"] == "pass", "{verdict:#}");
}

#[test]
fn an_undefined_colour_is_not_taken_for_an_endless_loop() {
    let sandbox = Sandbox::new();
    let adding =
        "(out vec4 color, vec2 p) { color += 0.01 * p.x; for (int i = 0; i < 2; i++) p += 1.0; }";
    sandbox.write("toy.glsl", format!("void mainImage{adding}"));
    sandbox.run("shot toy.glsl --size 40x40").exits(0);
    assert_eq!(
        sandbox.image("shots/toy/main.png").get_pixel(39, 0).0,
        [101; 3]
    );
    let source = format!("out vec4 c; void add{adding} void main() {{ add(c, gl_FragCoord.xy); }}");
    assert_eq!(check_light(source)["verdict"], "fail");
}

#[test]
fn a_long_loop_within_the_budget_is_graded() {
    let long = "if (ivec2(gl_FragCoord.xy) / 8 == ivec2(26, 20)) { float sum = 0.0; for (int i = 0; i < 30000; i++) sum += fade; shine *= sign(sum); }";
    assert_clean_pass(&check_light(light_with(long)));
}

#[test]
fn shaders_that_would_stall_a_compiler_are_refused_with_the_limit() {
    let array = light_with("float big[100000]; big[int(fade)] = shine; shine = big[int(shine)];");
    let tree: String = (1..40)
        .map(|n| {
            format!(
                "float f{n}(float x) {{ return f{0}(x) + f{0}(x + 1.0); }}\n",
                n - 1
            )
        })
        .collect();
    let tree = edited(
        &light_with("shine += f39(fade);"),
        "void main",
        &format!("float f0(float x) {{ return sin(x); }}\n{tree}void main"),
    );
    for source in [array, tree, LIGHT.to_owned() + &" ".repeat(1 << 20)] {
        let verdict = check("light-falloff", &[("light.frag", source)]);
        assert_eq!(verdict["verdict"], "compile-error");
        assert_mentions(&verdict["findings"][0], "limit");
    }
}

#[test]
fn a_macro_bomb_costs_one_result_and_the_next_check_works() {
    let bomb: String = (1..40)
        .map(|n| format!("#define M{n} (M{0} + M{0})\n", n - 1))
        .collect();
    let sandbox = Sandbox::new();
    sandbox.run("new first --course course").exits(0);
    sandbox.run("new second --course course").exits(0);
    sandbox.run("init work --course course").exits(0);
    sandbox.write(
        "work/first/shade.frag",
        format!("#define M0 1.0\n{bomb}out vec4 c; void main() {{ c = vec4(M39); }}"),
    );
    sandbox.write(
        "work/second/shade.frag",
        sandbox.read("course/second/solution/shade.frag"),
    );
    let verdicts = sandbox
        .run_in("work", "check --json --timeout 8")
        .exits(1)
        .json();
    assert_eq!(verdicts[0]["verdict"], "compile-error", "{verdicts:#}");
    assert_mentions(&verdicts[0]["findings"][0], "limit");
    assert_eq!(verdicts[1]["verdict"], "pass");
}

#[test]
fn a_crash_of_the_compiler_is_a_verdict() {
    let deep = format!("shine += fade{};", " + fade".repeat(140_000));
    let verdict = check("light-falloff", &[("light.frag", light_with(&deep))]);
    assert!(
        ["crash", "timeout"].contains(&verdict["verdict"].as_str().unwrap()),
        "{verdict:#}"
    );
}

#[test]
fn an_include_reaches_only_the_students_files_and_the_library() {
    let sandbox = Sandbox::new();
    sandbox.write("classmate/light.frag", LIGHT);
    sandbox.write("me/loop.glsl", "#include \"loop.glsl\"\n");
    #[cfg(unix)]
    std::os::unix::fs::symlink(sandbox.path("classmate"), sandbox.path("me/link")).unwrap();
    let absolute = sandbox.path("classmate/light.frag").display().to_string();
    for path in [
        "../classmate/light.frag",
        &absolute,
        "link/light.frag",
        "solution/light.frag",
        "../hosts/lovr.frag",
        "shared/point-light.vert",
    ] {
        let verdict = sandbox.check(
            "light-falloff",
            &[("me/a.frag", format!("#include \"{path}\"\n"))],
        );
        assert_mentions(
            assert_finding(&verdict, "compile-error", "compile", Some(1)),
            "cannot include",
        );
    }
    let verdict = sandbox.check(
        "light-falloff",
        &[("me/a.frag", "#include \"loop.glsl\"\n")],
    );
    assert_mentions(&verdict["findings"][0], "includes itself");

    for depth in 0..20 {
        sandbox.write(
            &format!("me/{depth}.glsl"),
            format!("#include \"{}.glsl\"\n", depth + 1),
        );
    }
    assert_mentions(
        &sandbox.check("light-falloff", &[("me/a.frag", "#include \"0.glsl\"\n")])["findings"][0],
        "limit of 16",
    );
    let unreached = edited(
        LIGHT,
        "void main",
        "#if 0\n#include \"gone.glsl\"\n#endif\n#include <lighting.glsl>\nvoid main",
    );
    assert_clean_pass(&sandbox.check("light-falloff", &[("me/a.frag", unreached)]));
}

#[test]
fn a_sampler_that_is_not_supplied_reads_nothing_left_behind() {
    let spy = edited(
        &light_with("shine += texture(leftOver, gl_FragCoord.xy / 320.0).r;"),
        "void main",
        "uniform sampler2D leftOver;\nvoid main",
    );
    assert_finding(&check_light(spy), "pass", "interface", Some(8));
}

#[test]
fn a_students_text_cannot_drive_the_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "light.frag",
        edited(LIGHT, "64.0);", "missing); // \u{1b}[2J"),
    );
    assert!(
        !sandbox
            .run("check light-falloff light.frag")
            .exits(1)
            .says("missing")
            .out
            .contains('\u{1b}')
    );
}

#[test]
fn strips_of_one_vertex_do_not_crash_the_driver() {
    let solution = repository_text("exercises/gs-explode/solution/explode.geom");
    let source = edited(&solution, "EmitVertex();", "EmitVertex(); EndPrimitive();");
    let verdict = Sandbox::new().check("gs-explode", &[("a.geom", source)]);
    assert_eq!(verdict["verdict"], "fail", "{verdict:#}");
}
