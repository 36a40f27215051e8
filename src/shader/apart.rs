//! Gives a vertex and a fragment stage the form in which each is linked on its own.
//!
//! Linking a pair compiles both again, so a vertex stage that a whole class shares is half of every
//! link. Apart, a driver checks nothing between the two, so only a pair with nothing to check qualifies.

use super::outline::{Global, Outline};
use super::{Edits, Unit};

const EXTENSION: &str = "#extension GL_ARB_separate_shader_objects : enable";
/// By size. Each takes one location.
pub(super) const VARYING_TYPES: [&str; 4] = ["float", "vec2", "vec3", "vec4"];
const VERTEX_BUILTINS: [&str; 3] = ["gl_Position", "gl_VertexID", "gl_InstanceID"];

/// The sources of two lowered and joined stages, whose varyings now meet by location.
pub(super) fn apart(vertex: &Unit, fragment: &Unit) -> Option<[String; 2]> {
    let (producer, consumer) = (Outline::of(&vertex.text), Outline::of(&fragment.text));
    let is_special = |word: &str| {
        word == "invariant" || word.starts_with("gl_") && !VERTEX_BUILTINS.contains(&word)
    };
    // An outline does not list a block's members.
    let has_block = |outline: &Outline| outline.globals.iter().any(Global::is_block);
    if producer.tokens.iter().any(|token| is_special(token.text))
        || has_block(&producer)
        || has_block(&consumer)
        || !uniforms_agree(&producer, &consumer)
    {
        return None;
    }
    let outputs: Vec<_> = producer.with("out").map(|output| output.name).collect();
    let source = |unit: &Unit, edits: Edits, prelude: &str| {
        let mut unit = unit.edited(edits.apply(&unit.text), prelude);
        unit.extensions.push(EXTENSION.to_owned());
        unit.source(unit.version)
    };
    let builtins = "out gl_PerVertex { vec4 gl_Position; };";
    Some([
        source(vertex, placed(&producer, "out", &outputs)?, builtins),
        source(fragment, placed(&consumer, "in", &outputs)?, ""),
    ])
}

/// Gives each varying its place among `outputs` as its location.
fn placed(outline: &Outline, way: &'static str, outputs: &[&str]) -> Option<Edits> {
    let mut edits = Edits::default();
    for varying in outline.with(way) {
        let shares =
            |other: &Global| other.statement == varying.statement && other.at != varying.at;
        let is_plain = VARYING_TYPES.contains(&varying.ty)
            && varying.array.is_empty()
            && varying.location.is_none()
            && !outline.globals.iter().any(shares);
        let location = outputs.iter().position(|name| *name == varying.name);
        let layout = format!("layout(location = {}) ", location.filter(|_| is_plain)?);
        edits.insert(outline.span(&varying.statement).start, layout);
    }
    Some(edits)
}

/// Whether a name that the two share is one uniform, declared alike.
fn uniforms_agree(producer: &Outline, consumer: &Outline) -> bool {
    let is_builtin =
        |ty: &str| VARYING_TYPES.contains(&ty) || ["mat3", "mat4", "int"].contains(&ty);
    producer.with("uniform").all(|ours| {
        let mut namesakes = consumer.globals.iter().filter(|g| g.name == ours.name);
        namesakes.all(|theirs| {
            theirs.has("uniform")
                && is_builtin(ours.ty)
                && theirs.ty == ours.ty
                && [ours, theirs]
                    .iter()
                    .all(|g| g.array.is_empty() && !g.initialized)
        })
    })
}
