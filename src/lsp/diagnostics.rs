//! Findings and steps as an editor's diagnostics.

use std::collections::BTreeMap;
use std::path::PathBuf;

use lsp_types::{Diagnostic, DiagnosticSeverity, NumberOrString};

use super::places::range_at;
use super::subject::{Compiled, Subject};
use crate::shader::Submission;
use crate::shader::text::LineMap;
use crate::verdict::{Finding, Kind, Outcome, StepState};

/// For each file of a subject that is compiled as it is typed.
pub fn of(subject: &Subject) -> BTreeMap<PathBuf, Vec<Diagnostic>> {
    let typed = match &subject.typed {
        Ok(typed) => &typed.work,
        Err(why) => {
            let first = subject
                .exercise
                .student_files()
                .first()
                .map(|file| subject.path_of(file.name));
            let path = Some(subject.path.clone())
                .filter(|path| path.is_file())
                .or(first)
                .unwrap_or_default();
            return [(
                path,
                vec![Diagnostic::new_simple(Default::default(), why.clone())],
            )]
            .into();
        }
    };
    let mut all: BTreeMap<_, _> = typed
        .files()
        .map(|file| (subject.path_of(&file.name), Vec::new()))
        .collect();
    let mut add = |finding: &Finding, code: &str, severity, about: &Submission| {
        if let Some((name, diagnostic)) = placed(finding, about, typed) {
            let diagnostic = Diagnostic {
                severity: Some(severity),
                code: Some(NumberOrString::String(code.to_owned())),
                ..diagnostic
            };
            let own = all.entry(subject.path_of(&name)).or_default();
            if !own.contains(&diagnostic) {
                own.push(diagnostic);
            }
        }
    };
    let severity = |outcome: Outcome| {
        if outcome.drew() {
            DiagnosticSeverity::WARNING
        } else {
            DiagnosticSeverity::ERROR
        }
    };
    if let Some(Compiled {
        outcome, findings, ..
    }) = &subject.compiled
    {
        findings
            .iter()
            .for_each(|finding| add(finding, finding.kind.name(), severity(*outcome), typed));
    }
    // A verdict on an earlier save is not shown, and the compiler's findings are newer than any.
    for checked in subject
        .checked
        .iter()
        .filter(|checked| subject.is_checked() && checked.outcome != Outcome::CompileError)
    {
        let work = &checked.sources.work;
        for finding in checked
            .findings
            .iter()
            .filter(|finding| !matches!(finding.kind, Kind::Interface | Kind::Portability))
        {
            add(
                finding,
                finding.kind.name(),
                severity(checked.outcome),
                work,
            );
        }
        for step in checked
            .steps
            .iter()
            .filter(|step| step.state != StepState::Right)
        {
            let note = step
                .note
                .as_ref()
                .map_or(String::new(), |note| format!("; {note}"));
            let message = format!(
                "{}: {}{note} ({}/{})",
                step.name,
                step.state.name(),
                step.points,
                step.max_points
            );
            let finding = Finding {
                file: step.file.clone(),
                line: step.line,
                ..Finding::new(Kind::Mistake, message)
            };
            add(&finding, "step", DiagnosticSeverity::INFORMATION, work);
        }
    }
    all
}

/// With its file's name. One without a line goes to the first `TODO`, or else to the top; one whose line has been edited since, nowhere.
fn placed(
    finding: &Finding,
    about: &Submission,
    typed: &Submission,
) -> Option<(String, Diagnostic)> {
    let to_do = || typed.files().find(|file| file.text().contains("TODO"));
    let file = finding
        .file
        .as_ref()
        .and_then(|name| typed.file(name))
        .or_else(to_do)
        .or(typed.slots.values().next_back())?;
    let text = file.text();
    let line = match finding.line.zip(about.file(&file.name)) {
        Some((line, old)) => LineMap::between(&old.text(), &text).of(line)?,
        None => {
            text.lines()
                .position(|line| line.contains("TODO"))
                .unwrap_or(0) as u32
                + 1
        }
    };
    let message = [Some(&finding.message), finding.help.as_ref()]
        .into_iter()
        .flatten()
        .cloned()
        .collect::<Vec<_>>()
        .join("\n");
    let diagnostic = Diagnostic {
        range: range_at(&text, line, finding.column),
        message,
        source: Some("shadergym".to_owned()),
        ..Diagnostic::default()
    };
    Some((file.name.clone(), diagnostic))
}
