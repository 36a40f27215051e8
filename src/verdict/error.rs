//! The two ways in which running a student's work can fail, and whose fault each is.

use serde::{Deserialize, Serialize};

use super::{Finding, Outcome};

pub type WorkResult<T> = Result<T, WorkError>;

#[derive(Debug)]
pub enum WorkError {
    /// It becomes the student's verdict.
    Student(Failure),
    /// The fault of the program, the course or the machine. It never becomes a mark.
    Program(anyhow::Error),
}

/// Why a submission drew no picture that could be graded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub outcome: Outcome,
    pub findings: Vec<Finding>,
}

impl WorkError {
    /// The student's failure, for a caller that reports it. The program's own is passed on.
    pub fn into_failure(self) -> anyhow::Result<Failure> {
        match self {
            WorkError::Student(failure) => Ok(failure),
            WorkError::Program(error) => Err(error),
        }
    }
}

/// None if the work failed, for a caller that does not care why.
pub fn unless_failed<T>(result: WorkResult<T>) -> anyhow::Result<Option<T>> {
    (result.map(Some)).or_else(|error| error.into_failure().map(|_| None))
}

impl Failure {
    /// Shows the program's own failure where a student's would be.
    pub fn from_any(error: WorkError) -> Failure {
        error.into_failure().unwrap_or_else(|error| {
            Failure::new(
                Outcome::Crash,
                Finding::new(super::Kind::Compile, format!("{error:#}")),
            )
        })
    }

    pub fn new(outcome: Outcome, finding: Finding) -> Failure {
        let findings = vec![finding];
        Failure { outcome, findings }
    }

    pub fn compile(findings: Vec<Finding>) -> Failure {
        let outcome = Outcome::CompileError;
        Failure { outcome, findings }
    }
}

impl From<Failure> for WorkError {
    fn from(failure: Failure) -> WorkError {
        WorkError::Student(failure)
    }
}

impl From<anyhow::Error> for WorkError {
    fn from(error: anyhow::Error) -> WorkError {
        WorkError::Program(error)
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}", self.outcome.name())?;
        self.findings
            .iter()
            .try_for_each(|f| write!(out, "\n  {f}"))
    }
}

impl std::fmt::Display for WorkError {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            WorkError::Student(failure) => failure.fmt(out),
            WorkError::Program(error) => write!(out, "{error:#}"),
        }
    }
}

/// Where the shaders are the course's own, either kind is the program's error.
impl std::error::Error for WorkError {}

impl std::error::Error for Failure {}
