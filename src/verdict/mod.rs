//! The result of grading one submission, as plain data that is also the JSON output.

mod constant;
mod error;
mod finding;
pub mod limits;
mod step;
mod wording;

use serde::{Deserialize, Serialize};

pub use constant::FittedConstant;
pub use error::{Failure, WorkError, WorkResult, unless_failed};
pub use finding::{Finding, Kind};
pub use step::{StepResult, StepState};
pub use wording::{count, listed, nearest, printable};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub exercise: String,
    #[serde(rename = "verdict")]
    pub outcome: Outcome,
    pub points: f64,
    pub max_points: f64,
    pub renderer: String,
    pub seed: u64,
    pub parts: Vec<Part>,
    /// Empty where there is no source or no solution to take steps from.
    #[serde(default)]
    pub steps: Vec<StepResult>,
    /// Those that the reference was drawn with, where the task leaves any free.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub constants: Vec<FittedConstant>,
    pub findings: Vec<Finding>,
    /// The mark is unsure, so a person should look.
    #[serde(default)]
    pub review: bool,
    /// Screenshots were graded, which proves nothing about who drew them.
    #[serde(default)]
    pub unverified: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Pass,
    Fail,
    CompileError,
    Timeout,
    Crash,
    Missing,
}

/// One graded view.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub name: String,
    pub passed: bool,
    pub points: f64,
    pub max_points: f64,
    /// The share of the drawn area that is wrong, if the view was drawn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
}

impl Verdict {
    pub fn passed(&self) -> bool {
        self.outcome == Outcome::Pass
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.findings.iter().any(|finding| finding.kind == kind)
    }

    /// Takes out where the faults are, as for an exam.
    pub fn hide_lines(&mut self) {
        self.findings
            .retain(|finding| finding.kind != Kind::SuspectLine);
        for finding in self
            .findings
            .iter_mut()
            .filter(|finding| finding.kind == Kind::Mistake)
        {
            (finding.file, finding.line) = (None, None);
        }
        self.steps
            .iter_mut()
            .for_each(|step| (step.file, step.line) = (None, None));
    }

    /// The names of the known mistakes that the picture matches.
    pub fn mistakes(&self) -> impl Iterator<Item = &str> {
        self.findings.iter().filter_map(|f| f.mistake.as_deref())
    }
}

impl Part {
    /// "matches", or how much differs. None if the view was not drawn.
    pub fn state(&self) -> Option<String> {
        let percent = 100.0 * self.score?.min(1.0);
        Some(match self.passed {
            true => "matches".to_owned(),
            false => format!("differs on {percent:.1}% of the drawn area"),
        })
    }
}

impl Outcome {
    /// Whether the work drew pictures to compare.
    pub fn drew(self) -> bool {
        matches!(self, Outcome::Pass | Outcome::Fail)
    }

    pub fn name(self) -> &'static str {
        match self {
            Outcome::Pass => "pass",
            Outcome::Fail => "fail",
            Outcome::CompileError => "compile-error",
            Outcome::Timeout => "timeout",
            Outcome::Crash => "crash",
            Outcome::Missing => "missing",
        }
    }
}

/// Rounds marks to hundredths, so that sums print as a person would write them.
pub fn round_points(points: f64) -> f64 {
    (points * 100.0).round() / 100.0 + 0.0
}
