//! An extra file never lowers a mark, and one student's files never change another's.

use std::collections::BTreeMap;

use super::*;
use crate::support::repository_text;

/// What a course's own framework might hold: it links with no answer to the exercise.
const OTHER_VERTEX: &str =
    "#version 330 core\nin vec3 corner;\nvoid main() { gl_Position = vec4(corner, 1.0); }\n";

#[test]
fn the_best_choice_of_files_counts_and_the_note_says_which() {
    let wrong = fades_to_eye();
    let renamed = |text: &str| text.replace("position", "place");
    let own_vertex = renamed(&repository_text("exercises/shared/point-light.vert"));
    let sandbox = class(&[
        ("framework/light.frag", LIGHT),
        ("framework/light.vert", OTHER_VERTEX),
        ("own-stage/light.frag", &renamed(LIGHT)),
        ("own-stage/light.vert", &own_vertex),
        ("partial/light.frag", BROKEN),
        ("partial/try.frag", &wrong),
        ("template/hw1-template/light.frag", LIGHT),
        ("template/test.frag", &wrong),
        ("worse-again/light.frag", LIGHT),
        ("worse-again/light (1).frag", &wrong),
    ]);
    let results = grade(&sandbox, "class --exercise light-falloff");
    assert_eq!(results.points(), [10.0, 10.0, 8.2, 10.0, 8.2]);
    results.assert_note("framework", "`light.vert` was not used");
    results.assert_note("own-stage", "replaces the vertex stage");
    results.assert_note("partial", "`try.frag` is graded, not `light.frag`: no other choice of files earns more; `light.frag` earned 0");
    results.assert_note(
        "template",
        "`hw1-template/light.frag` is graded, not `test.frag`",
    );
    results.assert_note("worse-again", "`light (1).frag` is graded");
}

#[test]
fn a_late_extra_file_costs_no_penalty() {
    let sandbox = class(&[
        ("jo_1_10_light.frag", fades_to_eye().as_str()),
        ("jo_LATE_1_11_other.frag", LIGHT),
    ]);
    for (penalty, points) in [(10, 9.0), (50, 8.2)] {
        sandbox.write(
            "marks/overrides.toml",
            format!("format = 1\nlate_penalty = {penalty}"),
        );
        sandbox.run("grade class --out marks").exits(0);
        assert_eq!(Results::read(&sandbox).points(), [points]);
    }
}

/// Classes in which each student has one real answer among whatever else students hand in.
#[test]
fn in_messy_classes_extra_files_lower_no_mark_and_move_no_classmates() {
    const STUDENTS: [&str; 7] = ["ada", "bo", "cy", "dee", "eli", "flo", "gus"];
    let (wrong, starter) = (
        fades_to_eye(),
        repository_text("exercises/light-falloff/starter/light.frag"),
    );
    let places = [
        "light.frag",
        "hw/src/light.frag",
        "light-falloff/mine.fs",
        "hw2-template/light.frag",
        "shader.frag",
    ];
    let answers = [LIGHT, &wrong, BROKEN];
    let archive = zipped(&[("spare.frag", BROKEN), ("../ada/light.frag", BROKEN)]);
    let extras = [
        ("test.frag", BROKEN.as_bytes()),
        ("light_final.frag", wrong.as_bytes()),
        ("starter/light.frag", starter.as_bytes()),
        ("light.vert", OTHER_VERTEX.as_bytes()),
        ("framework/sky.vert", OTHER_VERTEX.as_bytes()),
        ("last-week/blinn.frag", BROKEN.as_bytes()),
        ("old/toon/toon.frag", BROKEN.as_bytes()),
        ("ada/light.frag", BROKEN.as_bytes()),
        ("bo_11_22_light.frag", BROKEN.as_bytes()),
        ("spare.zip", &archive),
        ("cut.7z", b"7z"),
        ("light.frag~", BROKEN.as_bytes()),
    ];
    // One output folder, so that each distinct shader is drawn once.
    let sandbox = Sandbox::new();
    let marks = |class: &str| -> BTreeMap<String, f64> {
        let results = grade(&sandbox, &format!("{class} --seed 1"));
        let students: Vec<_> = results
            .0
            .iter()
            .map(|entry| text(&entry["student"]).to_owned())
            .collect();
        assert_eq!(students, STUDENTS, "{class}");
        students.into_iter().zip(results.points()).collect()
    };
    for seed in 0..4 {
        let (mut random, class) = (fastrand::Rng::with_seed(seed), format!("class-{seed}"));
        for (index, student) in STUDENTS.iter().enumerate() {
            // Most name the exercise.
            let place = random
                .choice(&places[..4 + usize::from(index > 4)])
                .unwrap();
            sandbox.write(
                &format!("{class}/{student}/{place}"),
                random.choice(answers).unwrap(),
            );
        }
        let mut before = marks(&class);
        for student in random.choose_multiple(STUDENTS, 5) {
            let added = random.choose_multiple(extras, 4);
            for (name, bytes) in &added {
                sandbox.write(&format!("{class}/{student}/{name}"), bytes);
            }
            let after = marks(&class);
            let case = format!(
                "seed {seed}, {student} with {:?}",
                added.iter().map(|(name, _)| name).collect::<Vec<_>>()
            );
            assert!(
                after[student] >= before[student],
                "{case}: {before:?} to {after:?}"
            );
            before.insert(student.to_owned(), after[student]);
            assert_eq!(after, before, "{case}");
        }
    }
}
