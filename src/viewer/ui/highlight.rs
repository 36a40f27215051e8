//! Colours GLSL.

use std::ops::Range;

use egui::text::LayoutJob;
use egui::{Color32, FontId, Stroke, TextFormat};

use super::theme;
use crate::shader::lexer::{text_at, tokens};
use crate::verdict::printable;

/// A minified shader may be one line, and laying that out would take many frames' time.
const LONGEST_LINE: usize = 240;
const KEYWORDS: &str = "in out inout uniform const layout flat attribute varying return if else \
    for while do break continue discard struct true false void bool int uint float";

/// With `marked`, the word at that column, counted from 1, is underlined in that colour.
pub fn line(number: u32, text: &str, marked: Option<(u32, Color32)>) -> LayoutJob {
    let text: String = printable(text).chars().take(LONGEST_LINE).collect();
    let marked = marked.and_then(|(column, color)| {
        Some((
            text.char_indices().nth(column.checked_sub(1)? as usize)?.0,
            color,
        ))
    });
    let mut job = LayoutJob::single_section(format!("{number:>3}  "), format(theme::MUTED));
    for (piece, color) in pieces(&text, &mut false) {
        let mut style = format(color);
        if let Some((_, color)) = marked.filter(|(at, _)| piece.contains(at)) {
            (style.color, style.underline) = (color, Stroke::new(1.5, color));
        }
        job.append(&text[piece], 0.0, style);
    }
    job
}

pub fn format(color: Color32) -> TextFormat {
    TextFormat::simple(FontId::monospace(theme::CODE_SIZE), color)
}

/// They cover the line. `in_comment` says whether a block comment is open before it, and then after it.
pub fn pieces(line: &str, in_comment: &mut bool) -> Vec<(Range<usize>, Color32)> {
    let (mut pieces, mut done) = (Vec::new(), 0);
    while done < line.len() {
        let rest = &line[done..];
        let opening = ["//", "/*"]
            .into_iter()
            .filter_map(|opening| rest.find(opening))
            .min();
        if *in_comment || opening == Some(0) {
            let (is_block, skipped) = (
                *in_comment || rest.starts_with("/*"),
                if *in_comment { 0 } else { 2 },
            );
            let end = rest[skipped..]
                .find("*/")
                .filter(|_| is_block)
                .map(|at| done + skipped + at + 2);
            *in_comment = is_block && end.is_none();
            pieces.push((done..end.unwrap_or(line.len()), theme::COMMENT));
        } else {
            let (code, mut at) = (&rest[..opening.unwrap_or(rest.len())], 0);
            let words = tokens(code);
            for (number, token) in words.iter().enumerate() {
                let color = match token.text {
                    word if is_keyword(word) => theme::ACCENT,
                    _ if token.is_number() => theme::CODE,
                    _ if token.is_word() && text_at(&words, number + 1) == "(" => theme::CALL,
                    _ => theme::TEXT,
                };
                pieces.extend([
                    (done + at..done + token.start, theme::TEXT),
                    (done + token.start..done + token.end(), color),
                ]);
                at = token.end();
            }
            // A directive has no tokens.
            pieces.push((done + at..done + code.len(), theme::CODE));
        }
        done = pieces.last().map_or(line.len(), |(piece, _)| piece.end);
    }
    pieces.retain(|(piece, _)| !piece.is_empty());
    pieces
}

/// Types too.
pub fn is_keyword(word: &str) -> bool {
    let stem = word.trim_end_matches(['1', '2', '3', '4', 'D']);
    let sized = ["vec", "ivec", "uvec", "bvec", "mat", "sampler"];
    KEYWORDS.split(' ').any(|keyword| keyword == word) || (stem != word && sized.contains(&stem))
}
