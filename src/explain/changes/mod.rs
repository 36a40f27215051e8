//! The small edits that can be made to a shader. The suspect search tries them on wrong work, and
//! `audit --mutate` makes some of them in a solution.

mod arithmetic;
mod calls;
mod chain;
mod control;
mod list;
mod macros;
mod missing;
mod names;
mod slip;
mod switch;
mod swizzles;
mod wrappings;

use std::ops::Range;

use crate::shader::syntax::{ExprId, FREE_VALUE, StatementId, Timing, Tree, hole_number};
use crate::shader::{Edits, StageText, lexer};
pub use list::changes;
pub use macros::with_named_constants;
pub use slip::{EditCost, Slip};
pub use switch::{PICK, switched};

#[derive(Clone, Debug)]
pub struct Change {
    pub price: EditCost,
    /// The byte of the stage's text to blame.
    pub at: usize,
    pub patches: Vec<Patch>,
    /// Set if a patch holds `FREE_VALUE`.
    pub free: Option<Free>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Patch {
    /// A template takes the expression's place. Its holes stand for other expressions.
    Value(ExprId, String),
    Instead(StatementId, &'static str),
    After(StatementId, &'static str),
    /// Text outside any expression.
    Text(Range<usize>, String),
}

/// A number that is left open.
#[derive(Clone, Copy, Debug)]
pub struct Free {
    /// The value that changes nothing.
    pub written: f64,
    pub whole: bool,
}

impl Change {
    /// The stage with this edit made, as its author might have made it.
    pub fn apply(&self, tree: &Tree, value: f64) -> StageText {
        let mut edits = Edits::default();
        for patch in &self.patches {
            match patch {
                Patch::Value(id, template) => {
                    let written =
                        |hole: ExprId| tree.text(&tree.exprs[hole].span).replace('\n', " ");
                    let text = fill(&with_value(template, value), &mut |hole| written(hole));
                    edits.replace(tree.exprs[*id].span.clone(), text);
                }
                Patch::Instead(id, text) => edits.replace(tree.statements[*id].span.clone(), *text),
                Patch::After(id, text) => {
                    edits.insert(tree.statements[*id].span.end, format!(" {text}"))
                }
                Patch::Text(span, text) => edits.replace(span.clone(), text),
            }
        }
        tree.checked.edited(edits.apply(&tree.checked.text), "")
    }

    /// Whether it can be switched on while the shader runs.
    pub fn is_switchable(&self, tree: &Tree) -> bool {
        self.patches.iter().all(|patch| match patch {
            Patch::Value(id, _) => tree.exprs[*id].timing != Timing::Constant,
            Patch::Instead(..) | Patch::After(..) => true,
            Patch::Text(..) => false,
        })
    }
}

/// `template` with text for each of its holes.
fn fill(template: &str, text: &mut dyn FnMut(ExprId) -> String) -> String {
    let mut edits = Edits::default();
    for token in lexer::tokens(template) {
        if let Some(hole) = hole_number(token.text) {
            edits.replace(token.span(), text(hole));
        }
    }
    edits.apply(template)
}

fn with_value(template: &str, value: f64) -> String {
    let signed = |digits: String| {
        if value < 0.0 {
            format!("({digits})")
        } else {
            digits
        }
    };
    (template.replace(
        &format!("int({FREE_VALUE})"),
        &signed(format!("{value:.0}")),
    ))
    .replace(FREE_VALUE, &signed(format!("{:?}", value as f32)))
}
