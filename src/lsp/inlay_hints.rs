//! A pixel's values at the ends of their lines.

use lsp_types::{InlayHint, InlayHintLabel, InlayHintTooltip};

use super::places::range_at;
use super::subject::{Debugged, Subject};
use crate::shader::text::{LineMap, decode};

/// The values are those of the saved file, and stay with the lines of `typed` that have not changed since.
pub fn of(subject: &Subject, name: &str, typed: &str) -> Vec<InlayHint> {
    let Some(Debugged {
        sources: saved,
        values: Some(found),
        ..
    }) = &subject.debugged
    else {
        return Vec::new();
    };
    let Some((run, file)) = found.values.main_run_of(name).zip(saved.work.file(name)) else {
        return Vec::new();
    };
    let typed = decode(typed.as_bytes());
    let (map, label) = (
        LineMap::between(&file.text(), &typed),
        found.values.label(run, name),
    );
    let tooltip = if label.is_empty() {
        found.place.clone()
    } else {
        format!("{}, {label}", found.place)
    };
    let lines = found.values.runs[run]
        .lines
        .iter()
        .enumerate()
        .filter(|(_, line)| line.file == name);
    let hints = lines.filter_map(|(index, line)| {
        let told: Vec<_> = found
            .values
            .shown(run, index, None)?
            .iter()
            .map(ToString::to_string)
            .collect();
        Some(InlayHint {
            position: range_at(
                &typed,
                map.of(line.line).filter(|_| !told.is_empty())?,
                None,
            )
            .end,
            label: InlayHintLabel::String(told.join("; ")),
            tooltip: Some(InlayHintTooltip::String(tooltip.clone())),
            padding_left: Some(true),
            padding_right: None,
            kind: None,
            text_edits: None,
            data: None,
        })
    });
    let mut hints: Vec<_> = hints.collect();
    hints.sort_by_key(|hint| hint.position);
    hints
}
