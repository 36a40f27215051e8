//! One line of the checklist: how a step of the task went.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StepResult {
    pub name: String,
    pub state: StepState,
    pub points: f64,
    pub max_points: f64,
    /// Where its first fault is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StepState {
    Right,
    /// Right after small edits.
    Slipped,
    /// Attempted, and no small edit mends it.
    Wrong,
    Missing,
}

impl StepState {
    pub const ALL: [StepState; 4] = [Self::Right, Self::Slipped, Self::Wrong, Self::Missing];

    pub fn name(self) -> &'static str {
        match self {
            StepState::Right => "right",
            StepState::Slipped => "slipped",
            StepState::Wrong => "wrong",
            StepState::Missing => "missing",
        }
    }
}

impl StepResult {
    /// The state, with the place and the note if there are any.
    pub fn summary(&self) -> String {
        let place = self.file.as_ref().zip(self.line);
        let place = place.map(|(file, line)| format!(" at {file}:{line}"));
        let note = self.note.as_ref().map(|note| format!("; {note}"));
        let state = self.state.name();
        format!(
            "{state}{}{}",
            place.unwrap_or_default(),
            note.unwrap_or_default()
        )
    }
}

impl std::fmt::Display for StepResult {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (name, summary) = (&self.name, self.summary());
        write!(
            out,
            "{name}: {summary} ({}/{})",
            self.points, self.max_points
        )
    }
}
