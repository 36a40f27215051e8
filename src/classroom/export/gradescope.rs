//! One student's marks as Gradescope's results.json.

use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::classroom::output;
use crate::classroom::report::{Mark, Report, StudentMarks};
use crate::files;
use crate::verdict::{Outcome, printable};

/// A part of the summary, by which an earlier file of ours is known.
const DRAWN_BY: &str = "points, drawn by";

pub fn ensure_replaceable(path: &Path, out: &Path) -> Result<()> {
    let resolved = |path: &Path| {
        path.canonicalize()
            .or_else(|_| std::path::absolute(path))
            .ok()
    };
    let is_in_out = std::path::absolute(path)?.parent().and_then(resolved) == resolved(out);
    ensure!(
        !(is_in_out
            && output::is_reserved(&path.file_name().unwrap_or_default().to_string_lossy())),
        "--gradescope names {}, which the output folder needs for itself: name another file",
        path.display()
    );
    files::ensure_replaceable(path, |bytes| {
        serde_json::from_slice::<Value>(bytes).is_ok_and(|results| {
            results["output"]
                .as_str()
                .is_some_and(|text| text.contains(DRAWN_BY))
        })
    })
}

/// Every text is marked as plain, because Gradescope would otherwise render it as HTML.
pub fn results(report: &Report, sheet: &StudentMarks) -> Result<Vec<u8>> {
    let (points, max_points) = (sheet.points(), report.max_points());
    let Report { seed, renderer, .. } = report;
    let results = json!({
        "score": points,
        "output": format!("{points} of {max_points} {DRAWN_BY} {renderer} with seed {seed}."),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "tests": sheet.marks.iter().map(test).collect::<Vec<_>>(),
    });
    Ok(serde_json::to_vec_pretty(&results)?)
}

fn test(mark: &Mark) -> Value {
    let verdict = &mark.verdict;
    let mut output = mark.feedback();
    if verdict.outcome == Outcome::Fail {
        for part in &verdict.parts {
            output += &format!("\n  {}: {} of {}", part.name, part.points, part.max_points);
        }
    }
    json!({
        "name": verdict.exercise,
        "score": verdict.points,
        "max_score": verdict.max_points,
        "status": if verdict.passed() { "passed" } else { "failed" },
        "output": printable(&output),
        "output_format": "text",
        "visibility": "visible",
    })
}
