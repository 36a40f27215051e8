//! Finds swizzles with letters that name no component, such as `n.l` and `uv.u`.
//!
//! glslang drops such letters without a word, and reads `n.l` as `n.x`. It does refuse a swizzle
//! of over four letters, so the shader is checked again with each short member's name made longer.

use std::collections::BTreeSet;

use super::lexer::{text_at, tokens};
use super::stage_text::RENAMED;
use super::{Edits, StageText, diagnostics, glslang};
use crate::verdict::Finding;

/// `source` has passed glslang.
pub(super) fn check(source: &StageText) -> Result<(), Vec<Finding>> {
    let is_doubtful =
        |word: &&str| word.len() <= 4 && word.contains(|c| !"xyzwrgbastpq".contains(c));
    let members = tokens(&source.text);
    let members = members
        .windows(2)
        .filter(|pair| pair[0].text == "." && pair[1].is_word());
    let doubtful: BTreeSet<_> = members
        .map(|pair| pair[1].text)
        .filter(is_doubtful)
        .collect();
    if doubtful.is_empty() {
        return Ok(());
    }
    let lengthened = |text: &str| {
        let (tokens, mut edits) = (tokens(text), Edits::default());
        for (at, token) in tokens.iter().enumerate() {
            if doubtful.contains(token.text) && text_at(&tokens, at + 1) != "(" {
                edits.insert(token.start, RENAMED);
            }
        }
        edits.apply(text)
    };
    let trial = StageText {
        text: lengthened(&source.text),
        prelude: lengthened(&source.prelude),
        ..source.clone()
    };
    let log = glslang::validate(&trial.shader(), trial.stage, trial.rules).err();
    // Any other error is the renaming's doing, and so may be those that follow from it.
    let first = log
        .iter()
        .flat_map(|log| log.lines())
        .find(|line| line.starts_with("ERROR"));
    match first.filter(|error| error.contains("swizzle too long")) {
        Some(error) => Err(diagnostics::findings(&trial, error)),
        None => Ok(()),
    }
}
