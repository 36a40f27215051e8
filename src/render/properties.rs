//! Seeded properties of the front end: it never changes a picture, and no text makes it panic.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::{LoweredPasses, Pipeline, Renderer};
use crate::course::{Course, Exercise, PLAYGROUND};
use crate::gl::Headless;
use crate::shader::{SourceFile, Stage, Submission};
use crate::verdict::Failure;

fn runner(cases: u32) -> TestRunner {
    TestRunner::new(Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 30,
        ..Config::default()
    })
}

fn prepare(exercise: &Exercise, text: &str) -> Result<LoweredPasses, Failure> {
    let slots = [(
        exercise.slot(Stage::Fragment),
        SourceFile::new("a.frag", text),
    )]
    .into();
    let submission = Submission {
        slots,
        includes: Vec::new(),
    };
    LoweredPasses::of(exercise, &submission).map_err(|error| error.into_failure().unwrap())
}

/// Puts the operands in place of `$0`, `$1` and so on.
fn fill(templates: &'static [&str], operands: Vec<BoxedStrategy<String>>) -> BoxedStrategy<String> {
    let filled = (prop::sample::select(templates), operands).prop_map(|(template, operands)| {
        let places = operands.iter().enumerate();
        places.fold(template.to_owned(), |text, (place, operand)| {
            text.replace(&format!("${place}"), operand)
        })
    });
    filled.boxed()
}

/// Integer code, whose result no reordering by a compiler may change. Each loop ends.
fn statements() -> BoxedStrategy<String> {
    let leaves = &[
        "a",
        "b",
        "7",
        "0x80000000",
        "TWICE(a)",
        "(b++, b)",
        "twist(b)",
        "int(uv.x > 0.5)",
    ];
    let expression = fill(leaves, vec![]).prop_recursive(2, 6, 2, |inner| {
        fill(
            &[
                "($0 + 3)",
                "($0 ^ 5)",
                "(a < 9 ? $0 : $1)",
                "($0, $1)",
                "(- -$0)",
            ],
            vec![inner.clone(), inner],
        )
    });
    let expression = expression.boxed();
    let simple = fill(
        &[
            "c += $0;",
            "{ int t = $0; a = t & 15; }",
            "if (c % 11 == 3 && c > 0) discard;",
            ";",
        ],
        vec![expression],
    );
    let compound = &[
        "{ $0 /* for */ $1 }",
        "if (a > b) $0 else $1",
        "if ((a & 1) == 0) $0",
        "for (int i = 0; i < (b & 3); i++, c++) $0",
        "for (int i = 0; ; i++) { if (i > 2) break; if (i == 1) continue; $0 }",
        "{ int n = 2; while (n-- > 0)\n$0 }",
        "{ int n = 0; do $0 while (++n < 2); }",
        "switch (a & 1) { case 0: $0 break; default: c++; $1 }",
    ];
    simple
        .prop_recursive(4, 16, 2, |inner| fill(compound, vec![inner.clone(), inner]))
        .boxed()
}

fn shader(header: &str, body: &str) -> String {
    format!(
        "{header}
        in vec2 uv; out vec4 color;
        #define TWICE(x) ((x) * 2)
        int twist(int x) {{ for (int i = 0; i < 2; i++) x = x * 3 + 1; return x; }}
        void main() {{
            int a = int(gl_FragCoord.x), b = int(gl_FragCoord.y), c = 0;
            {body}
            color = vec4(ivec4(a, b, c, 1) & 1023);
        }}"
    )
}

#[test]
fn guarding_and_lowering_never_change_a_picture() {
    let context = Headless::new().unwrap();
    let renderer = std::cell::RefCell::new(Renderer::new(&context.gl).unwrap());
    let exercise = Course::open(None).unwrap().exercise(PLAYGROUND).unwrap();
    let draw = |lowered: &LoweredPasses| {
        let pipeline = Pipeline::new(&context.gl, lowered).unwrap();
        renderer
            .borrow_mut()
            .picture(&exercise, &pipeline, &exercise.setup(0, 0), [8, 8])
            .unwrap()
            .color
    };

    let headers = [
        "#version 130",
        "#version 330 core",
        "#version 300 es\nprecision highp float;",
        "#version 460\nconst int spare[2][1] = {{1}, {2}};",
    ];
    let outcome = runner(40).run(&prop::collection::vec(statements(), 1..4), |body| {
        let body = body.join("\n");
        // The driver gets the same text untouched, after the playground's vertex stage.
        let mut untouched = prepare(&exercise, &shader(headers[1], "")).unwrap();
        let glsl = &mut untouched.passes[0].program.glsl;
        glsl.stages
            .insert(Stage::Fragment, shader("#define uv sg_vertex_out0", &body));
        (glsl.separable, glsl.has_signals) = (None, false);
        let expected = draw(&untouched);
        for header in headers {
            let lowered = prepare(&exercise, &shader(header, &body)).unwrap();
            prop_assert!(draw(&lowered) == expected, "{header}");
        }
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn no_text_makes_the_front_end_panic() {
    let exercise = Course::open(None).unwrap().exercise(PLAYGROUND).unwrap();
    let scraps = &[
        "",
        "(",
        ")",
        "{",
        "}",
        "[",
        "]",
        ";",
        ",",
        "#",
        "\n#",
        "\\\n",
        "/*",
        "//",
        "\"",
        "\0",
        "é",
        "💡",
        "\r",
        "layout",
        "layout(",
        "for",
        "do",
        "while",
        "out",
        "in ",
        "uniform ",
        "struct ",
        "main",
        "mainImage",
        "texture2D(",
        "\n#version 100\n",
        "\n#include \"é\n",
        "\n#define a(\n",
        "\n#if\n",
        "\n#endif\n",
        "\n#error ' : é\n",
        "\n#extension é : x\n",
        "\n#pragma student\n",
        "1e",
        "0x",
        "=",
    ];
    let headers = prop::sample::select(
        &[
            "",
            "#version 330",
            "#version 450",
            "void mainImage(out vec4 o, vec2 p) {}\n#if 0",
        ][..],
    );
    let splices = prop::collection::vec(
        (
            any::<prop::sample::Index>(),
            0..12_usize,
            fill(scraps, vec![]),
        ),
        1..5,
    );
    let outcome = runner(400).run(
        &(headers, statements(), splices, any::<bool>()),
        |(header, body, splices, hosted)| {
            let mut text: Vec<char> = shader(header, &body).chars().collect();
            for (at, length, scrap) in splices {
                let start = at.index(text.len());
                text.splice(start..text.len().min(start + length), scrap.chars());
            }
            let text: String = text.into_iter().collect();
            let text = if hosted {
                text.replace("main()", "mainImage(out vec4 o, vec2 p)")
            } else {
                text
            };
            if let Err(failure) = prepare(&exercise, &text) {
                prop_assert!(!failure.findings.is_empty());
            }
            Ok(())
        },
    );
    outcome.unwrap();
}
