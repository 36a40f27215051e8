//! Shows verdicts and findings in the terminal, the latter as rustc shows its errors.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use console::Term;

use crate::shader::Submission;
use crate::verdict::{Failure, Finding, Kind, Outcome, Verdict, printable};

/// The parts, the steps of work that fails, the findings, then the mark.
pub(super) fn verdict(verdict: &Verdict, submission: &Submission) -> String {
    let mut text = String::new();
    let width = verdict
        .parts
        .iter()
        .map(|part| part.name.len())
        .max()
        .unwrap_or(0);
    for (part, state) in verdict
        .parts
        .iter()
        .filter_map(|part| Some((part, part.state()?)))
    {
        let points = format!("{}/{}", part.points, part.max_points);
        text += &format!("  {:width$}  {points:>8}  {state}\n", part.name);
    }
    let width = verdict
        .steps
        .iter()
        .map(|step| step.name.chars().count())
        .max();
    for (number, step) in verdict
        .steps
        .iter()
        .enumerate()
        .filter(|_| !verdict.passed())
    {
        let (name, points) = (
            one_line(&step.name),
            format!("{}/{}", step.points, step.max_points),
        );
        let (gap, width) = (if number == 0 { "\n" } else { "" }, width.unwrap_or(0));
        text += &format!(
            "{gap}  {name:width$}  {points:>10}  {}\n",
            one_line(&step.summary())
        );
    }
    if !verdict.passed() && !verdict.steps.is_empty() {
        text.push('\n');
    }
    for constant in &verdict.constants {
        text += &format!("  {}\n", one_line(&constant.to_string()));
    }
    text += &findings(
        &verdict.findings,
        submission,
        verdict.outcome,
        &Term::stdout(),
    );

    let Verdict {
        exercise,
        points,
        max_points,
        ..
    } = verdict;
    text + &format!(
        "{exercise}: {} ({points}/{max_points} points)",
        verdict.outcome.name()
    )
}

/// Prints findings beside a command's progress.
pub(super) fn warn(all: &[Finding], submission: &Submission, outcome: Outcome) {
    eprint!("{}", findings(all, submission, outcome, &Term::stderr()));
}

/// Prints why an exercise's shaders drew nothing.
pub(super) fn failure(exercise: &str, failure: &Failure, submission: &Submission) {
    warn(&failure.findings, submission, failure.outcome);
    eprintln!("{exercise}: {}", failure.outcome.name());
}

fn findings(all: &[Finding], submission: &Submission, outcome: Outcome, terminal: &Term) -> String {
    let renderer = if terminal.features().colors_supported() {
        Renderer::styled()
    } else {
        Renderer::plain()
    };
    all.iter()
        .map(|finding| render(&renderer, finding, submission, outcome) + "\n\n")
        .collect()
}

fn render(
    renderer: &Renderer,
    finding: &Finding,
    submission: &Submission,
    outcome: Outcome,
) -> String {
    let warns = outcome == Outcome::Pass
        || matches!(
            finding.kind,
            Kind::Undefined | Kind::Unsure | Kind::Portability | Kind::Intake
        );
    let level = if warns { Level::WARNING } else { Level::ERROR };
    let file = printable(finding.file.as_deref().unwrap_or_default());
    let line = submission.line_of(finding);
    let message = printable(&match (&line, finding.line) {
        (None, Some(line)) => format!("{file}:{line}: {}", finding.message),
        (None, None) if !file.is_empty() => format!("{file}: {}", finding.message),
        _ => finding.message.clone(),
    });
    let id = finding
        .mistake
        .as_ref()
        .map_or(finding.kind.name().to_owned(), |name| {
            format!("mistake: {name}")
        });
    let mut group = Group::with_title(level.primary_title(message).id(id));
    if let Some((number, text)) = line {
        let text = printable(&text);
        let mark = AnnotationKind::Primary.span(underlined(&text, finding.column));
        group = group.element(
            Snippet::source(text)
                .line_start(number as usize)
                .path(file)
                .annotation(mark),
        );
    }
    if let Some(help) = &finding.help {
        group = group.element(Level::HELP.message(printable(help)));
    }
    renderer.render(&[group])
}

/// The word or the character at `column`, or else the whole line.
fn underlined(line: &str, column: Option<u32>) -> std::ops::Range<usize> {
    let at = column.and_then(|column| line.char_indices().nth(column.checked_sub(1)? as usize));
    let Some((start, first)) = at else {
        let indent = line.len() - line.trim_start().len();
        return indent..indent + line.trim().len();
    };
    let word = line[start..]
        .find(|c: char| !c.is_alphanumeric() && c != '_')
        .unwrap_or(line.len() - start);
    start..start + word.max(first.len_utf8())
}

/// A name with a line break in it must not pass for a line of ours.
pub(super) fn one_line(text: &str) -> String {
    printable(text).replace(['\n', '\t'], " ")
}
