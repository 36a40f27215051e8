//! How the class did at each step, for the teacher's page.

use minijinja::{Value, context};

use crate::classroom::report::Report;
use crate::verdict::{StepResult, StepState, round_points};

/// A row for each step of each exercise, over the work that has a checklist.
pub fn by_step(report: &Report) -> Value {
    let mut rows: Vec<(&str, Vec<&StepResult>)> = Vec::new();
    for exercise in 0..report.exercises.len() {
        let verdicts = report
            .sheets
            .iter()
            .map(|sheet| &sheet.marks[exercise].verdict);
        for (name, step) in
            verdicts.flat_map(|verdict| verdict.steps.iter().map(|step| (&*verdict.exercise, step)))
        {
            match rows
                .iter_mut()
                .find(|(other, steps)| *other == name && steps[0].name == step.name)
            {
                Some((_, steps)) => steps.push(step),
                None => rows.push((name, vec![step])),
            }
        }
    }
    let row = |(exercise, steps): (&str, Vec<&StepResult>)| {
        let count = |state: StepState| context!(state => state.name(), count => steps.iter().filter(|step| step.state == state).count());
        context! {
            exercise,
            name => steps[0].name,
            counts => Value::from_iter(StepState::ALL.map(count)),
            mean => round_points(steps.iter().map(|step| step.points).sum::<f64>() / steps.len() as f64),
            max_points => steps[0].max_points,
        }
    };
    rows.into_iter().map(row).collect()
}
