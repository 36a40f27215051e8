//! Has glslang expand a stage's macros under its own dialect, and keeps each line at its number.

use super::{Assembly, Context, Dialect, macro_size};
use crate::shader::glslang::{self, Rules};
use crate::shader::stage_text::line_one;
use crate::shader::{SourceFile, StageText, diagnostics, lexer, text};
use crate::verdict::limits::EXPANDED_BYTES;
use crate::verdict::{Finding, Kind};

const ES_MACROS: &str = "#define GL_ES 1\n#define GL_FRAGMENT_PRECISION_HIGH 1\n";

pub(super) struct Preprocessed {
    /// Its last line is the context's expression.
    pub source: StageText,
    /// The `#extension` lines that were reached.
    pub extensions: Vec<String>,
    pub dialect: Dialect,
    /// What the dialect forbids, and a later one allows.
    pub forbidden: Vec<Finding>,
}

pub(super) fn preprocess(
    assembly: &Assembly,
    file: &SourceFile,
    context: &Context,
    rules: Rules,
) -> Result<Preprocessed, Vec<Finding>> {
    let (stage, dialect) = (
        context.stage,
        assembly.dialect.fitted_to(context.stage, rules),
    );
    let mut source = StageText {
        stage,
        name: file.name.clone(),
        text: assembly.lines.join("\n"),
        origins: assembly.origins.as_slice().into(),
        expression: String::new(),
        prelude: String::new(),
        header: String::new(),
        rules,
    };
    // The second is the log of the dialect's own preprocessor, if only a lenient one succeeds.
    let run = |text: &str| {
        let under = |dialect: Dialect, macros| {
            let first = line_one(&dialect.to_string());
            glslang::preprocess(
                &format!("{dialect}\n{first}\n{text}\n"),
                macros,
                stage,
                rules,
            )
        };
        under(dialect, "")
            .map(|output| (output, None))
            .or_else(|log| {
                let macros = if dialect.is_es() { ES_MACROS } else { "" };
                under(dialect.nearest_core(), macros).map(|output| (output, Some(log)))
            })
    };
    let expression = text::code(context.expression).replace(['\n', '#'], " ");
    let written: Vec<_> = assembly
        .lines
        .iter()
        .chain([&expression])
        .map(String::as_str)
        .collect();
    if let Some(line) = macro_size::excess(&written, &|text| Some(run(text).ok()?.0)) {
        let why = format!(
            "macros expand to over the limit of {} MiB",
            EXPANDED_BYTES >> 20
        );
        let offset = text::line_start(&source.text, line).unwrap_or(0);
        return Err(vec![source.finding(Kind::Compile, offset, why)]);
    }
    let (output, strict_log) = run(&written.join("\n"))
        .map_err(|log| diagnostics::preprocessor_findings(&source, &log, &assembly.faults))?;
    let mut forbidden =
        strict_log.map_or_else(Vec::new, |log| diagnostics::findings(&source, &log));
    forbidden.retain(|error| !(dialect.has_token_pasting() && error.message.contains("pasting")));

    let output = output.replace("<bad token>", &text::STRAY.to_string());
    let expanded = output.lines().skip(2).chain(std::iter::repeat(""));
    let (mut lines, mut extensions) = (Vec::new(), Vec::new());
    for (written, expanded) in written.into_iter().zip(expanded) {
        lines.push(match text::directive(expanded) {
            Some(("extension", _)) => {
                extensions.push(expanded.to_owned());
                ""
            }
            Some(_) => "",
            None => as_written(written, expanded),
        });
    }
    source.text = lines.join("\n");
    Ok(Preprocessed {
        source,
        extensions,
        dialect,
        forbidden,
    })
}

/// The written line if the preprocessor left its tokens alone, since that keeps its columns.
fn as_written<'a>(written: &'a str, expanded: &'a str) -> &'a str {
    let words = |line| lexer::tokens(line).into_iter().map(|token| token.text);
    let unchanged = text::directive(written).is_none() && words(written).eq(words(expanded));
    if unchanged { written } else { expanded }
}
