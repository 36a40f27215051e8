//! One stage as a single text without macros: the form that is compiled, and that tools edit.

use std::sync::Arc;

use super::glslang::Rules;
use super::text::line_start;
use super::{Origin, Stage, diagnostics, lexer};
use crate::verdict::{Finding, Kind};

/// Goes before a name that core GLSL dropped or reserved, or that looks like one of ours.
pub(super) const RENAMED: &str = "sg_k_";
/// Goes before one side's name, where a host and the student's file both use it.
pub(super) const SEPARATED: &str = "sg_h_";
/// The compiler's number for the line of the prelude.
pub(super) const PRELUDE_LINE: usize = 1_000_000;

#[derive(Clone, Debug)]
pub struct StageText {
    pub stage: Stage,
    /// The stage's file.
    pub name: String,
    /// ASCII without comments, macros or directives. Line `i` comes from `origins[i]`, and is
    /// spaced as it was written unless it held a macro. Names that start with `sg_` are ours.
    pub text: String,
    /// Empty for a binary.
    pub origins: Arc<[Origin]>,
    /// `Context::expression`, expanded and renamed as the text is.
    pub expression: String,
    /// Declarations that go before the text, on one line.
    pub(super) prelude: String,
    /// The `#version` and `#extension` lines that it is compiled under.
    pub(super) header: String,
    pub(super) rules: Rules,
}

/// `text` with the names that the front end changed as the student wrote them.
pub fn unmangle(text: &str) -> String {
    text.replace(RENAMED, "").replace(SEPARATED, "")
}

impl StageText {
    /// The same stage with an edited text, and more declarations before it. Neither may add a line.
    pub fn edited(&self, text: String, declarations: &str) -> StageText {
        let prelude = format!("{} {}", self.prelude, declarations.replace('\n', " "));
        StageText {
            text,
            prelude,
            ..self.clone()
        }
    }

    /// Whether blocks and samplers go by their binding numbers, where an exercise has such.
    pub fn is_numbered(&self) -> bool {
        self.rules == Rules::Vulkan || self.origins.is_empty()
    }

    /// The text of the compiler's line `number`, which counts from 1. Empty past the end.
    pub fn line(&self, number: u32) -> &str {
        let index = number.saturating_sub(1) as usize;
        self.text.split('\n').nth(index).unwrap_or_default()
    }

    /// The origin of the line that holds a byte of the text.
    pub fn origin(&self, offset: usize) -> Option<&Origin> {
        self.origins.get(self.text[..offset].matches('\n').count())
    }

    /// A finding at a byte of the text. One in a host or a binary has the stage's file and no line.
    pub fn finding(&self, kind: Kind, offset: usize, message: impl AsRef<str>) -> Finding {
        let mut finding = Finding::new(kind, unmangle(message.as_ref())).in_file(&self.name);
        if let Some(origin) = self.origin(offset).filter(|origin| origin.own) {
            finding.file = Some(origin.file.to_string());
            finding.line = Some(origin.line);
            finding.column = diagnostics::column(&self.text, offset, origin);
        }
        finding
    }

    /// The byte to point at, given the compiler's `line`, which has no column: the nearest token
    /// that is `wanted`, or else the start of the line.
    pub fn offset_near(&self, line: u32, wanted: impl Fn(&str) -> bool) -> usize {
        let line = Some(line as usize).filter(|line| *line < PRELUDE_LINE);
        let start = line.and_then(|line| line_start(&self.text, line.checked_sub(1)?));
        let start = start.unwrap_or(0);
        let end = start
            + self.text[start..]
                .find('\n')
                .unwrap_or(self.text.len() - start);
        let tokens = lexer::tokens(&self.text).into_iter();
        let places = tokens.filter(|t| wanted(t.text)).map(|token| token.start);
        let distance = |at: &usize| start.saturating_sub(*at).max(at.saturating_sub(end));
        places.min_by_key(distance).unwrap_or(start)
    }

    /// A finding at the declaration of `name`, which the compiler puts at `line`.
    pub fn finding_at_name(&self, kind: Kind, line: u32, name: &str, message: &str) -> Finding {
        self.finding(kind, self.offset_near(line, |word| word == name), message)
    }

    /// A complete shader, in which the text's first line is line 1.
    pub(super) fn shader(&self) -> String {
        let StageText {
            header,
            prelude,
            text,
            ..
        } = self;
        format!(
            "{header}\n#line {PRELUDE_LINE}\n{prelude}\n{}\n{text}\n",
            line_one(header)
        )
    }
}

/// The directive that makes the next line line 1. Desktop GLSL before 3.30 counts from the directive's own.
pub(super) fn line_one(version: &str) -> &'static str {
    if version.starts_with("#version 1") && !version.starts_with("#version 100") {
        "#line 0"
    } else {
        "#line 1"
    }
}
