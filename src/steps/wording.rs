//! Puts a fault into words, at its line.

use super::diagnosis::{Diagnosis, Fault};
use crate::course::Role;
use crate::verdict::{Finding, Kind};

pub(super) const PROBE: &str =
    "compare it with the lesson, or look at its values with `shadergym probe`";

impl Diagnosis<'_> {
    /// It never tells the edit, or a value of the solution. A missing step has no line.
    pub(super) fn describe(&self, fault: &Fault, has_line: bool) -> Option<Finding> {
        let step = &self.task.steps[self.task.charged(fault.step)].name;
        let place = fault.place.filter(|_| has_line);
        if let Some(variant) = fault
            .mistake
            .map(|index| &self.task.exercise.variants[index])
            && let Role::Mistake { feedback, .. } = &variant.role
        {
            let finding = place.map_or(Finding::new(Kind::Mistake, feedback), |place| {
                self.finding(Kind::Mistake, place, feedback)
            });
            return Some(Finding {
                mistake: Some(variant.name.clone()),
                ..finding
            });
        }
        let message = match &fault.edit {
            Some(edit) => format!(
                "{step}: one small edit of this line mends it; the slip looks like {}",
                edit.slip.description()
            ),
            None => format!(
                "{step}: its value goes wrong at this line or soon after; what is made of it is right"
            ),
        };
        let finding = self.finding(Kind::SuspectLine, place?, &message);
        finding.line.map(|_| finding.with_help(PROBE))
    }

    pub(super) fn finding(
        &self,
        kind: Kind,
        (stage, line): (usize, u32),
        message: &str,
    ) -> Finding {
        let checked = &self.work.answer.bound.pass.stages[stage].checked;
        Finding {
            column: None,
            ..checked.finding(kind, checked.offset_near(line, |_| false), message)
        }
    }
}
