//! Gives a vertex and a fragment stage the form in which each is linked on its own.
//!
//! Linking a pair compiles both again, so a vertex stage that a whole class shares is half of every link.

use std::collections::BTreeMap;

use super::globals::varying_name;
use crate::shader::{CheckedStage, Stage};

const PLAIN_BUILTINS: [&str; 3] = ["gl_Position", "gl_VertexID", "gl_InstanceID"];

/// The two lowered stages with varyings that meet by location, if each takes just one.
pub(super) fn forms(
    vertex: &CheckedStage,
    lowered: &BTreeMap<Stage, String>,
) -> Option<[String; 2]> {
    let (outputs, code) = (&vertex.interface.outputs, &lowered[&Stage::Vertex]);
    let is_plain = |at: usize| {
        PLAIN_BUILTINS
            .iter()
            .any(|name| code[at..].starts_with(name))
    };
    if !outputs
        .iter()
        .all(|output| output.ty.float_components().is_some())
        || !code.match_indices("gl_").all(|(at, _)| is_plain(at))
    {
        return None;
    }
    let placed = |code: &str| {
        let mut code = code.to_owned();
        for location in 0..outputs.len() {
            // The first mention of a varying is its declaration, on a line of its own.
            if let Some(at) = code.find(&format!(" {};", varying_name(Stage::Vertex, location))) {
                let line = code[..at].rfind('\n').map_or(0, |end| end + 1);
                code.insert_str(line, &format!("layout(location = {location}) "));
            }
        }
        code
    };
    Some([
        format!(
            "out gl_PerVertex {{ vec4 gl_Position; }};\n{}",
            placed(code)
        ),
        placed(&lowered[&Stage::Fragment]),
    ])
}
