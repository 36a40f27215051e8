//! Has a stage hand a value back to the program, in place of its usual result.

use super::glslang::Rules;
use super::outline::Outline;
use super::{Edits, StageText};

/// A `sampler2D` that a [`Report`] may read with `texelFetch`. It holds the draw's `control` texels.
pub const CONTROL_SAMPLER: &str = "sg_control";
/// The global that holds the reported value when `main` ends.
pub(super) const REPORTED: &str = "sg_report";

/// A fragment stage writes the value to its first target. An earlier stage draws nothing,
/// and one value is captured for each invocation.
#[derive(Clone, Debug)]
pub struct Report {
    /// GLSL statements, on one line, that run before the student's `main`. They may be empty.
    pub before: String,
    /// A `vec4` expression.
    pub value: String,
}

/// Declares [`CONTROL_SAMPLER`].
fn control_declaration(source: &StageText) -> String {
    let layout = match source.rules {
        Rules::Vulkan => "layout(set = 7, binding = 0) ",
        Rules::OpenGl => "",
    };
    format!("{layout}uniform sampler2D {CONTROL_SAMPLER}; ")
}

impl Report {
    /// `source` with a new `main` around its own.
    pub fn added_to(&self, source: &StageText) -> StageText {
        let outline = Outline::of(&source.text);
        let mut edits = Edits::default();
        for at in outline.mentions("main") {
            edits.replace(outline.tokens[at].span(), "sg_own_main");
        }
        let Report { before, value } = self;
        StageText {
            prelude: control_declaration(source) + &source.prelude,
            text: format!(
                "{}\nvec4 {REPORTED}; void main() {{ {before} sg_own_main(); {REPORTED} = {value}; }}",
                edits.apply(&source.text)
            ),
            ..source.clone()
        }
    }
}
