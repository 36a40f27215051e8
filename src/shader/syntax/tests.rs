//! The parser on small shaders. src/explain/tests.rs runs it over the whole course.

use super::*;
use crate::shader::{Context, SourceFile, Stage};

fn checked(body: &str) -> CheckedStage {
    let context = Context::alone(Stage::Fragment);
    CheckedStage::read(
        &SourceFile::new("a.frag", format!("#version 420\n{body}")),
        &context,
    )
    .unwrap()
}

fn last<'t>(tree: &'t Tree, text: &str) -> &'t Expr {
    tree.exprs
        .iter()
        .rfind(|expr| tree.text(&expr.span) == text)
        .unwrap_or_else(|| panic!("no `{text}`"))
}

#[test]
fn templates_are_typed_by_the_rules_of_glsl() {
    let checked = checked(
        "struct Lamp { vec3 at[2]; }; uniform Lamp lamp; uniform B { mat4 m; }; uniform mat2x3 wide; uniform sampler2D map;
         float f(float x) { return x; } ivec2 f(int x) { return ivec2(x); } void main() { vec3 v; int i; }",
    );
    let tree = Tree::parse(&checked).unwrap();
    let name = |template: &str| {
        tree.read_template(template, checked.text.rfind('}').unwrap())
            .and_then(|expr| expr.ty.name())
    };
    for (template, ty) in [
        ("lamp.at[i].zy", "vec2"),
        ("v * wide", "vec2"),
        ("wide * v.xy", "vec3"),
        ("mat3(m) * wide", "mat2x3"),
        ("i / 2", "int"),
        ("i / 2.", "float"),
        ("f(i)", "ivec2"),
        ("f(1e-3)", "float"),
        ("max(v, 0)", "vec3"),
        ("max(i, 0)", "int"),
        ("i < 1 == true ? 1 : 2.0", "float"),
        ("texture(map, v.st).a", "float"),
        ("(i, v += 1.0)", "vec3"),
        ("float[](1.0, 2.0)[i]", "float"),
    ] {
        assert_eq!(name(template).as_deref(), Some(ty), "{template}");
    }
    for wrong in [
        "m * v",
        "v.w",
        "v[3]",
        "i.x",
        "v.xg",
        "v < 1.0",
        "cross(v, v.xy)",
        "vec4(v)",
        "vec2(v, 1.0)",
        "i = 0.5",
        "x",
        "v v",
        "!i",
    ] {
        assert_eq!(name(wrong), None, "{wrong}");
    }
}

#[test]
fn inner_names_hide_outer_ones_until_their_scope_ends() {
    let checked = checked(
        "int a; void main() { for (float a = 0.0; a < 1.0; a++) { vec2 b = vec2(a); } { vec3 a = vec3(a); -a; } +a; }",
    );
    let tree = Tree::parse(&checked).unwrap();
    let operand = |text: &str| tree.exprs[last(&tree, text).operands[0]].ty.name().unwrap();
    assert_eq!(
        ["vec2(a)", "vec3(a)", "-a", "+a"].map(operand),
        ["float", "int", "vec3", "int"]
    );
}

#[test]
fn constants_are_pinned_only_where_glsl_needs_them() {
    let checked = checked(
        "const int A = 2 + 1; const int B = A * 0x2; const float C = 7.0; void main() { float a[B]; float c = C * 9.0; }",
    );
    let tree = Tree::parse(&checked).unwrap();
    let timings = ["2 + 1", "7.0", "9.0"].map(|text| last(&tree, text).timing);
    assert_eq!(
        timings,
        [Timing::Constant, Timing::MarkedConst, Timing::Runtime]
    );
    assert_eq!(
        tree.symbols
            .variables
            .iter()
            .find(|v| v.name == "a")
            .unwrap()
            .ty
            .array,
        Some(6)
    );
}

#[test]
fn writes_reach_the_variable_and_not_its_index() {
    let checked = checked(
        "void g(out float o, inout float p) {} void main() { vec2 a[2], b; int i; float c, d; a[i].x = 1.0; b.y++; g(c, d); }",
    );
    let tree = Tree::parse(&checked).unwrap();
    let accesses = ["a", "i", "b", "c", "d"].map(|text| last(&tree, text).access);
    assert_eq!(
        accesses,
        [
            Access::Write,
            Access::Read,
            Access::Modify,
            Access::Write,
            Access::Modify
        ]
    );
}

#[test]
fn rarer_syntax_is_read() {
    let checked = checked(
        "precision highp float; layout(std140) uniform; struct { int n; } lone; float later(float[2], const in int);
         const vec2[] LIST = { vec2(1), {2, 3}, }; float later(float[2] a, const in int) { return a[a.length() - 1]; }
         void main(void) { do { ; } while (false); while (bool go = lone.n > 0x80000000) break;
           switch (lone.n) { case 1: default: { double d = 1.0lf; } } for (;;) discard; }",
    );
    let tree = Tree::parse(&checked).unwrap();
    assert_eq!(
        tree.statements
            .iter()
            .filter(|s| s.kind == StatementKind::Loop)
            .count(),
        3
    );
    assert_eq!(last(&tree, "a[a.length() - 1]").ty, Type::FLOAT);
}

#[test]
fn deep_or_long_expressions_are_refused() {
    for expression in [
        format!("{}1.0{}", "(".repeat(200), ")".repeat(200)),
        vec!["1.0"; 500].join(" + "),
    ] {
        assert!(
            Tree::parse(&checked(&format!(
                "void main() {{ float x = {expression}; }}"
            )))
            .is_none()
        );
    }
}

proptest::proptest! {
    #[test]
    fn no_text_makes_it_panic(picks in proptest::collection::vec(0..32_usize, 0..40)) {
        let words: Vec<_> = "( ) { } [ ] ; , . = ? : + ++ a b 1 2.0 float vec2 struct const layout in if else for do while case return main".split(' ').collect();
        let text: Vec<_> = picks.into_iter().map(|pick| words[pick]).collect();
        let valid = checked("void main() {}");
        for text in [text.join(" "), format!("void main() {{ {} }}", text.join(" "))] {
            Tree::parse(&valid.with_unchecked_text(text));
        }
    }
}
