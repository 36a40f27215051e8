//! An exercise's steps: the author's, or else some of its own, each with the checkpoints that lead to it.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, bail};

use super::attempts::{self, COUNTINGS, Ingredients};
use super::checkpoints::{Checkpoint, Reference};
use super::matching::candidates;
use super::trace::{Site, Trace};
use crate::course::Exercise;
use crate::evaluate::VariableKind;
use crate::verdict::nearest;

/// Without `[[step]]`, values are added until there are this many.
const LEAST_STEPS: usize = 3;

pub(super) struct Step {
    pub name: String,
    /// Of its pass's points. It is 0 for a step that the starter does already.
    pub share: f64,
    /// The checkpoints that are its value.
    pub keys: Vec<String>,
    /// What the solution needs for it, beyond the starter and the earlier steps, by each counting.
    pub ingredients: [Ingredients; 2],
}

/// For each checkpoint, whether the starter has it right already.
pub(super) fn given(solution: &Reference, starter: Option<&Trace>) -> Vec<bool> {
    let Some(starter) = starter else {
        return vec![false; solution.checkpoints.len()];
    };
    solution
        .standing(starter, &candidates(&starter.answer))
        .is_right
}

pub(super) fn is_in(exercise: &Exercise, step: &crate::course::Step, pass: usize) -> bool {
    step.pass
        .map_or(exercise.last_student_pass(), |number| number - 1)
        == pass
}

/// Each with its weight for a share. With the step of each checkpoint: the first that depends on it,
/// or else the last.
pub(super) fn steps(
    exercise: &Exercise,
    solution: &Reference,
    starter: Option<&Trace>,
    is_given: &[bool],
) -> Result<(Vec<Step>, HashMap<String, usize>)> {
    let (checkpoints, answer) = (&solution.checkpoints, &solution.trace.answer);

    let mut chosen = Vec::new();
    for step in exercise
        .steps
        .iter()
        .filter(|step| is_in(exercise, step, answer.bound.scene.pass))
    {
        chosen.push((
            step.name.clone(),
            step.weight.unwrap_or(1.0),
            named(solution, &step.value)?,
        ));
    }
    if chosen.is_empty() {
        chosen = by_default(solution, is_given);
    }
    let mut given = COUNTINGS.map(|counting| {
        let of = |starter: &Trace| {
            attempts::ingredients(&starter.answer, starter.answer.sites(), counting)
        };
        starter.map(of).unwrap_or_default()
    });
    let (mut steps, mut owners, mut taken) = (Vec::new(), HashMap::new(), HashSet::new());
    // A host's further calls of the student's function are no more work for the student.
    let written = |site: &Site| {
        (
            site.stage,
            answer.node(*site).origin,
            answer.own_line(*site),
        )
    };
    let count = chosen.len();
    for (number, (name, weight, values)) in chosen.into_iter().enumerate() {
        let is_last = number + 1 == count;
        for (at, checkpoint) in checkpoints.iter().enumerate() {
            if values.contains(&at) {
                owners.insert(checkpoint.key.clone(), number);
            } else if is_last || values.iter().any(|value| solution.behind[*value][at]) {
                owners.entry(checkpoint.key.clone()).or_insert(number);
            }
        }
        let nodes: Vec<_> = values
            .iter()
            .map(|value| solution.nodes_behind(&checkpoints[*value]))
            .collect();
        let is_new = |site: &_| {
            (is_last || nodes.iter().any(|nodes| nodes[answer.number(*site)]))
                && !taken.contains(&written(site))
        };
        let sites: Vec<_> = answer.sites().filter(is_new).collect();
        taken.extend(sites.iter().map(written));
        let mut ingredients = COUNTINGS
            .map(|counting| attempts::ingredients(answer, sites.iter().copied(), counting));
        for (needed, given) in ingredients.iter_mut().zip(&mut given) {
            let own = needed.clone();
            attempts::remove(needed, given);
            attempts::remove_counted(given, &own);
        }
        let share = if values.iter().all(|value| is_given[*value]) {
            0.0
        } else {
            weight
        };
        let keys = values
            .iter()
            .map(|value| checkpoints[*value].key.clone())
            .collect();
        steps.push(Step {
            name,
            share,
            keys,
            ingredients,
        });
    }
    // An input belongs to the first step that reads it.
    for later in 1..steps.len() {
        let (earlier, rest) = steps.split_at_mut(later);
        for (counting, needed) in rest[0].ingredients.iter_mut().enumerate() {
            let is_first = |ingredient: &_| {
                earlier
                    .iter()
                    .all(|step| !step.ingredients[counting].contains_key(ingredient))
            };
            needed.retain(|ingredient, _| ingredient.is_counted() || is_first(ingredient));
        }
    }
    Ok((steps, owners))
}

/// `value` is a name, or `function.name`.
fn named(solution: &Reference, value: &str) -> Result<Vec<usize>> {
    let (checkpoints, answer) = (&solution.checkpoints, &solution.trace.answer);
    let is_it = |checkpoint: &Checkpoint| {
        checkpoint.names.iter().any(|(function, name)| {
            name == value || value.split_once('.') == Some((function, name))
        })
    };
    let mut found: Vec<_> = (0..checkpoints.len())
        .filter(|at| is_it(&checkpoints[*at]))
        .collect();
    // A varying is right once it is written, also where the next stage does not read it yet.
    let is_received = |at: &usize| {
        checkpoints[*at].sites.iter().all(|site| {
            let (place, program) = (answer.node(*site).place(), answer.program(site.stage));
            site.stage > 0
                && place.is_some_and(|place| {
                    program.variables[place.variable].kind == VariableKind::Input
                })
        })
    };
    if !found.iter().all(is_received) {
        found.retain(|at| !is_received(at));
    }
    if found.is_empty() {
        let names = checkpoints
            .iter()
            .flat_map(|checkpoint| &checkpoint.names)
            .map(|(_, name)| name.as_str());
        let hint = nearest(value, names).map(|other| format!("; did you mean `{other}`?"));
        bail!(
            "the step's value `{value}` is no variable, function or output that the solution's picture depends on{}",
            hint.unwrap_or_default()
        );
    }
    Ok(found)
}

/// The outputs, and the values that they are most directly made of, which the starter lacks.
fn by_default(solution: &Reference, is_given: &[bool]) -> Vec<(String, f64, Vec<usize>)> {
    let checkpoints = &solution.checkpoints;
    let open: Vec<_> = (0..checkpoints.len())
        .filter(|at| !is_given[*at] && (checkpoints[*at].varies || checkpoints[*at].is_output()))
        .collect();
    let mut chosen: Vec<_> = open
        .iter()
        .copied()
        .filter(|at| checkpoints[*at].is_output())
        .collect();
    let leads_to = |a: usize, b: usize| a < b && solution.behind[b][a];
    while chosen.len() < LEAST_STEPS {
        let is_next = |at: &usize| {
            !chosen.contains(at)
                && open
                    .iter()
                    .all(|later| chosen.contains(later) || !leads_to(*at, *later))
        };
        let next: Vec<_> = open.iter().copied().filter(is_next).collect();
        if next.is_empty() {
            break;
        }
        chosen.extend(next);
    }
    // A pass that the starter has right can still be broken, and that fault needs a step.
    if chosen.is_empty() {
        chosen.extend((0..checkpoints.len()).filter(|at| checkpoints[*at].is_output()));
    }
    chosen.sort_unstable();
    let step = |at: usize| {
        // A step weighs more the more values lead to it alone.
        let is_own = |other: &&usize| {
            chosen
                .iter()
                .find(|step| **step == **other || leads_to(**other, **step))
                == Some(&at)
        };
        (
            format!("`{}`", checkpoints[at].names[0].1),
            (open.iter().filter(is_own).count().max(1) as f64).sqrt(),
            vec![at],
        )
    };
    chosen.iter().copied().map(step).collect()
}
