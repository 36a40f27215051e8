//! Has a control stage write its tessellation levels with constant indices only.
//!
//! Mesa's software renderer drops a level that is written at an index that varies.

use crate::shader::lexer::{text_at, tokens};
use crate::shader::lower::entry::Additions;

/// Code in which no such index can vary stays as it is. Each copy has room for every invocation.
pub fn by_constants(glsl: &str, added: &mut Additions) -> String {
    let tokens = tokens(glsl);
    let is_fixed = |at: usize| {
        text_at(&tokens, at + 1) == "["
            && tokens[at + 2].is_number()
            && text_at(&tokens, at + 3) == "]"
    };
    if (0..tokens.len()).all(|at| !tokens[at].text.starts_with("gl_TessLevel") || is_fixed(at)) {
        return glsl.to_owned();
    }
    for (name, count) in [("Outer", 4), ("Inner", 2)] {
        added.head += &format!("float sg_level{name}[4] = float[](0.0, 0.0, 0.0, 0.0);\n");
        for at in 0..count {
            added.after += &format!(
                "if (sg_level{name}[{at}] != 0.0) gl_TessLevel{name}[{at}] = sg_level{name}[{at}];\n"
            );
        }
    }
    let copied = glsl.replace("gl_TessLevelOuter", "sg_levelOuter");
    // The whole inner array may be assigned too, and must then keep its size.
    copied.replace("gl_TessLevelInner[", "sg_levelInner[")
}
