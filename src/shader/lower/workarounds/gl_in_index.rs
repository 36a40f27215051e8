//! Has a geometry stage read `gl_in[i].gl_Position` with constant indices only.
//!
//! Mesa 25's software renderer gives wrong positions for an index that varies. It also turns an
//! array that was filled from `gl_in` back into `gl_in`, unless the copy is hidden from it.

use crate::shader::Edits;
use crate::shader::lexer::{closing, text_at, tokens};
use crate::shader::lower::entry::Additions;

/// The shift gives 0, which no compiler knows, so every bit of the position is kept.
const READER: &str = "vec4 sg_position(int i) {
    vec4 p = i == 0 ? gl_in[0].gl_Position : i == 1 ? gl_in[1].gl_Position : gl_in[2].gl_Position;
    return uintBitsToFloat(floatBitsToUint(p) ^ uint(gl_PrimitiveIDIn >> 31));
}
";

/// Code in which no index can vary stays as it is.
pub fn by_constants(glsl: &str, added: &mut Additions) -> String {
    let tokens = tokens(glsl);
    let is_fixed = |at: usize| {
        text_at(&tokens, at + 1) == "]"
            || tokens[at + 1].is_number() && text_at(&tokens, at + 2) == "]"
    };
    if (0..tokens.len()).all(|at| tokens[at].text != "[" || is_fixed(at)) {
        return glsl.to_owned();
    }
    let mut edits = Edits::default();
    for at in (0..tokens.len()).filter(|&at| tokens[at].text == "gl_in") {
        let close = closing(&tokens, at + 1);
        if [at + 1, close + 1, close + 2].map(|at| text_at(&tokens, at))
            == ["[", ".", "gl_Position"]
        {
            edits.replace(tokens[at].start..tokens[at + 1].end(), "sg_position(int(");
            edits.replace(tokens[close].start..tokens[close + 2].end(), "))");
        }
    }
    added.head += "vec4 sg_position(int);\n";
    added.tail += READER;
    edits.apply(glsl)
}
