//! Every instrumenter on every right answer of the course. A fault in one is silent at run time.

use super::changes::{Change, PICK, changes, switched};
use super::sanitizer::sanitized;
use crate::course::Course;
use crate::render::read_stages;
use crate::shader::syntax::{FREE_VALUE, Tree};
use crate::shader::{CheckedStage, Stage};

/// Calls `test` with each of the student's stages, and the stage after it.
fn for_each_answer(mut test: impl FnMut(&str, &Tree, Option<&CheckedStage>)) {
    for exercise in Course::open(None).unwrap().exercises().unwrap() {
        let solution = ("solution".to_owned(), exercise.solution().unwrap());
        for (name, answer) in exercise.rewrites().unwrap().into_iter().chain([solution]) {
            let stages = read_stages(&exercise, &answer, "").unwrap();
            for (place, checked) in stages
                .iter()
                .enumerate()
                .filter(|(_, checked)| answer.slots.contains_key(&exercise.slot(checked.stage)))
            {
                let label = format!("{}/{name}/{}", exercise.name, checked.name);
                test(
                    &label,
                    &Tree::parse(checked).expect(&label),
                    stages.get(place + 1),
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
        let screening = Some(sanitized.screening).filter(|_| tree.checked.stage == Stage::Fragment);
        for form in screening.into_iter().chain([sanitized.reporting]) {
            assert_eq!(
                form.report.added_to(&form.checked).compile().err(),
                None,
                "{label}"
            );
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
            .filter(|change| change.price.mutant)
            .step_by(23);
        for checked in batches.chain(mutants.map(|change| change.apply(tree, 1.0))) {
            faults.extend(
                checked
                    .compile()
                    .err()
                    .map(|findings| format!("{label}: {}", findings[0])),
            );
        }
    });
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
