//! One student's marks as Gradescope's results.json.

use anyhow::Result;
use serde_json::{Value, json};

use crate::classroom::report::{Mark, Report, StudentMarks};
use crate::verdict::{Outcome, printable};

/// Every text is marked as plain, because Gradescope would otherwise render it as HTML.
pub fn gradescope(report: &Report, sheet: &StudentMarks) -> Result<Vec<u8>> {
    let (points, max_points) = (sheet.points(), report.max_points());
    let Report { seed, renderer, .. } = report;
    let results = json!({
        "score": points,
        "output": format!("{points} of {max_points} points, drawn by {renderer} with seed {seed}."),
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
