//! Every instrumenter on every right answer of the course. A fault in one is silent at run time.

use super::changes::{Change, PICK, changes, switched};
use super::sanitizer::sanitized;
use crate::course::Course;
use crate::render::read_stages;
use crate::shader::syntax::{FREE_VALUE, Tree};
use crate::shader::{Stage, Unit, guard};

/// Calls `test` with each of the student's stages, and the stage after it.
fn for_each_answer(mut test: impl FnMut(&str, &Tree, Option<&Unit>)) {
    for exercise in Course::open(None).unwrap().exercises().unwrap() {
        let solution = ("solution".to_owned(), exercise.solution().unwrap());
        for (name, answer) in exercise.rewrites().unwrap().into_iter().chain([solution]) {
            let units = read_stages(&exercise, &answer, "").unwrap().unwrap();
            for (place, unit) in units
                .iter()
                .enumerate()
                .filter(|(_, unit)| answer.stages.contains_key(&unit.stage))
            {
                let label = format!("{}/{name}/{}", exercise.name, unit.name);
                test(
                    &label,
                    &Tree::parse(unit).expect(&label),
                    units.get(place + 1),
                );
            }
        }
    }
}

#[test]
fn every_expression_has_a_type() {
    for_each_answer(|label, tree, _| {
        let unknown = tree
            .exprs
            .iter()
            .find(|expr| !expr.ty.is_known() && tree.is_own(expr.span.start));
        assert_eq!(unknown.map(|expr| tree.text(&expr.span)), None, "{label}");
    });
}

#[test]
fn sanitized_shaders_compile() {
    for_each_answer(|label, tree, next| {
        let sanitized = sanitized(tree, next);
        let screening = Some(sanitized.screening).filter(|_| tree.unit.stage == Stage::Fragment);
        for form in screening.into_iter().chain([sanitized.reporting]) {
            let guarded = guard(&form.unit, Some(&form.report));
            assert_eq!(guarded.unit.check(), Ok(()), "{label}");
        }
    });
}

#[test]
fn all_changes_compile_behind_the_switch_and_some_mutants_by_themselves() {
    let mut faults = Vec::new();
    for_each_answer(|label, tree, _| {
        let all = changes(tree);
        let switchable: Vec<&Change> = all
            .iter()
            .filter(|change| change.is_switchable(tree))
            .collect();
        let declarations = format!("int {PICK}; float {FREE_VALUE};");
        let batches = switchable
            .chunks(1000)
            .map(|batch| switched(tree, batch, &declarations));
        let mutants = switchable
            .iter()
            .filter(|change| change.odds.mutant)
            .step_by(23);
        for unit in batches.chain(mutants.map(|change| change.apply(tree, 1.0))) {
            faults.extend(
                unit.check()
                    .err()
                    .map(|findings| format!("{label}: {}", findings[0])),
            );
        }
    });
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
