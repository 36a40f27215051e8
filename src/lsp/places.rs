//! The protocol's names for files and for places in them. It counts lines from 0, and columns in UTF-16.

use std::path::{Path, PathBuf};

use lsp_types::{Position, Range, Uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::shader::text::decode;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_')
    .remove(b':');

pub struct Word {
    pub text: String,
    pub range: Range,
}

pub fn path_of(uri: &Uri) -> Option<PathBuf> {
    let path = percent_decode_str(uri.as_str().strip_prefix("file://")?)
        .decode_utf8()
        .ok()?;
    Some(match path.strip_prefix('/') {
        Some(with_drive) if cfg!(windows) => with_drive.into(),
        Some(_) => path.as_ref().into(),
        None => format!("//{path}").into(),
    })
}

pub fn uri_of(path: &Path) -> Option<Uri> {
    let path = path.to_str()?.replace(std::path::MAIN_SEPARATOR, "/");
    let with_host = path.strip_prefix("//").map_or_else(
        || format!("/{}", path.trim_start_matches('/')),
        str::to_owned,
    );
    format!("file://{}", utf8_percent_encode(&with_host, ESCAPED))
        .parse()
        .ok()
}

/// The word or the character at a column, or else the line without its indentation. Both count from 1, in characters.
pub fn range_at(text: &str, line: u32, column: Option<u32>) -> Range {
    let row = line.saturating_sub(1);
    let line = text.lines().nth(row as usize).unwrap_or_default();
    let span =
        match column.and_then(|column| line.char_indices().nth(column.checked_sub(1)? as usize)) {
            Some((start, first)) => start..word_end(line, start).max(start + first.len_utf8()),
            None => line.len() - line.trim_start().len()..line.len(),
        };
    range(row, line, span)
}

pub fn word_at(text: &str, position: Position) -> Option<Word> {
    let text = decode(text.as_bytes());
    let line = text.lines().nth(position.line as usize)?;
    let at = line
        .char_indices()
        .map(|(at, _)| at)
        .find(|at| units(&line[..*at]) >= position.character)
        .unwrap_or(line.len());
    let span = line[..at].trim_end_matches(is_in_word).len()..word_end(line, at);
    Some(Word {
        text: line[span.clone()].to_owned(),
        range: range(position.line, line, span),
    })
}

fn range(row: u32, line: &str, span: std::ops::Range<usize>) -> Range {
    let [start, end] = [span.start, span.end].map(|at| Position::new(row, units(&line[..at])));
    Range { start, end }
}

fn units(text: &str) -> u32 {
    text.encode_utf16().count() as u32
}

fn word_end(line: &str, start: usize) -> usize {
    line.len() - line[start..].trim_start_matches(is_in_word).len()
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}
