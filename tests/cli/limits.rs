//! Each limit on a shader is exact, and is named when it is passed.

use serde_json::Value;

use crate::samples::*;
use crate::support::{Sandbox, edited, line_of};

fn light_with(code: &str) -> String {
    edited(LIGHT, "    outColor =", &format!("{code}\n    outColor ="))
}

#[track_caller]
fn assert_refused(verdict: &Value, limit: &str) {
    assert_eq!(verdict["verdict"], "compile-error", "{verdict:#}");
    assert_mentions(&verdict["findings"][0], limit);
}

#[test]
fn the_loop_budget_allows_its_last_pass_in_every_kind_of_loop() {
    for code in [
        "for (int i = 0; i < N; i++) count++;",
        "do count++; while (count < N);",
        "for (;;) if (++count == N) break;",
        "for (int i = 0; i < 2; i++) while (count < (i + 1) * (N - 2) / 2) count++;",
    ] {
        let with = |passes: u32| {
            let code = code.replace('N', &passes.to_string());
            check_light(light_with(&format!(
                "int count = 0; if (ivec2(gl_FragCoord.xy) / 2 == ivec2(104, 80)) {{ {code} }}"
            )))
        };
        assert_clean_pass(&with(32_768));
        assert_mentions(
            assert_finding(&with(32_769), "timeout", "endless-loop", Some(15)),
            "32768",
        );
    }
}

#[test]
fn an_array_is_measured_by_the_compiler() {
    assert_clean_pass(&check_light(light_with(
        "float a[64 * 64]; shine *= float(a.length() == 4096);",
    )));
    for code in [
        "float a[64 * 64 + 1];",
        "float[99999] a;",
        "float a[1000*1000]; a[int(gl_FragCoord.x)] = 0.0; shine += a[int(gl_FragCoord.y)];",
        "const int N = 100, M = N * N; float b = 1.0, a[M];",
        "struct Row { float cells[100]; }; Row a[100];",
    ] {
        let source = light_with(code);
        let verdict = check_light(&source);
        assert_mentions(
            assert_finding(
                &verdict,
                "compile-error",
                "compile",
                Some(line_of(&source, code)),
            ),
            "4096",
        );
    }
}

#[test]
fn macros_are_measured_before_they_are_expanded() {
    let doubling = |each: &dyn Fn(u32) -> String| (1..=40).map(each).collect::<String>();
    let plain = format!(
        "#define A0 fade\n{}",
        doubling(&|n| format!("#define A{n} A{0} + A{0}\n", n - 1))
    );
    let called = format!(
        "#define A0(x) x + x\n{}",
        doubling(&|n| format!("#define A{n}(x) A{0}(A{0}(x))\n", n - 1))
    );
    for code in [
        format!("{plain}shine += A40;"),
        format!("{called}shine += A40(fade);"),
        format!("{plain}#if A40\n#endif"),
    ] {
        assert_refused(&check_light(light_with(&code)), "4 MiB");
    }
    let unreached = format!(
        "{plain}#define DROP(x) 0.0\n#ifdef NOWHERE\nshine += A40;\n#endif\nshine += 0.0 * (A3);"
    );
    assert_clean_pass(&check_light(light_with(&unreached)));
}

#[test]
fn includes_are_counted_exactly() {
    let sandbox = Sandbox::new();
    let with = |lines: String| {
        sandbox.check(
            "light-falloff",
            &[(
                "light.frag",
                edited(LIGHT, "void main", &format!("{lines}void main")),
            )],
        )
    };
    let include = |n: u32| {
        sandbox.write(&format!("{n}.glsl"), "\n");
        format!("#include \"{n}.glsl\"\n")
    };
    assert_clean_pass(&with((0..256).map(include).collect()));
    assert_refused(&with((0..257).map(include).collect()), "256 files");
    for depth in 0..16 {
        sandbox.write(
            &format!("{depth}.glsl"),
            format!("#include \"{}.glsl\"\n", depth + 1),
        );
    }
    assert_clean_pass(&with("#include \"1.glsl\"\n".to_owned()));
    assert_refused(&with("#include \"0.glsl\"\n".to_owned()), "limit of 16");
}

#[test]
fn a_class_names_the_limit_on_a_file_that_is_not_named_as_a_shader() {
    let sandbox = Sandbox::new();
    for (student, bytes) in [("sample-a", 128 << 10), ("sample-b", (128 << 10) + 1)] {
        sandbox.write(&format!("class/{student}/h.h"), "/".repeat(bytes));
        sandbox.write(
            &format!("class/{student}/light.frag"),
            edited(LIGHT, "void main", "#include \"h.h\"\nvoid main"),
        );
    }
    sandbox
        .run("grade class --out marks --exercise light-falloff")
        .exits(0);
    let results: Value = serde_json::from_str(&sandbox.read("marks/results.json")).unwrap();
    assert_eq!(results[0]["verdict"], "pass");
    assert!(
        results[1]["findings"].to_string().contains("128 KiB"),
        "{results:#}"
    );
}
