//! Resuming, regrading, and the teacher's overrides.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use super::*;
use crate::support::{Run, binary};

const GRADE: &str = "grade class --out marks";

fn stored(sandbox: &Sandbox) -> Vec<std::path::PathBuf> {
    let files = std::fs::read_dir(sandbox.path("marks/.cache/format-1/results"));
    let paths = files.into_iter().flatten().map(|file| file.unwrap().path());
    paths
        .filter(|path| !path.file_name().unwrap().to_string_lossy().starts_with('.'))
        .collect()
}

#[test]
fn a_regrade_redoes_only_what_changed_and_lists_the_marks_that_moved() {
    let sandbox = class(&[
        ("a/light.frag", LIGHT),
        ("b/work/light.frag", LIGHT),
        ("c/light.frag", BROKEN),
        ("d/light.frag", BROKEN),
    ]);
    sandbox
        .run(GRADE)
        .exits(0)
        .says("2 graded, 0 kept from an earlier run, 2 identical");
    let first = Results::read(&sandbox);
    assert_ne!(first.of("a")["seed"], 0);
    sandbox
        .run(GRADE)
        .exits(0)
        .says("0 graded, 2 kept")
        .says("0 marks moved");
    assert_eq!(Results::read(&sandbox), first);

    sandbox.write("class/c/light.frag", fades_to_eye());
    std::fs::remove_dir_all(sandbox.path("class/d")).unwrap();
    let run = sandbox.run(GRADE).exits(0).says("1 graded, 1 kept");
    run.says("c, light-falloff: 0 -> 8.2 (the files changed)");
    let changes = table(&sandbox.read("marks/changes.csv"), b',');
    assert_eq!(
        changes[2],
        ["d", "light-falloff", "0", "", "no longer graded"]
    );
    assert!(!sandbox.path(first.page("d")).exists());

    sandbox
        .run(&format!("{GRADE} --seed 5"))
        .exits(0)
        .says("2 graded, 0 kept");
    stored(&sandbox)
        .iter()
        .for_each(|path| std::fs::write(path, "damaged").unwrap());
    sandbox
        .run(GRADE)
        .exits(0)
        .says("seed 5")
        .says("2 graded")
        .says("0 marks moved");
}

#[test]
fn another_build_of_the_same_version_grades_again() {
    let sandbox = class(&[("jo/light.frag", LIGHT)]);
    sandbox.run(GRADE).exits(0).says("1 graded");
    // Written by another process, since Linux runs no file that a thread here may hold open.
    let script = format!("cp \"$0\" other && echo >>other && ./other {GRADE}");
    let mut command = Command::new("sh");
    command.args(["-c", &script]).arg(binary());
    let run = Run::of(command.current_dir(sandbox.path(""))).exits(0);
    run.says("1 graded, 0 kept").says("0 marks moved");
}

#[test]
fn a_changed_exercise_is_graded_again() {
    let sandbox = Sandbox::new();
    sandbox.run("new mine --course course").exits(0);
    sandbox.write(
        "class/jo/shade.frag",
        sandbox.read("course/mine/solution/shade.frag"),
    );
    let before = grade(&sandbox, "class --course course");
    let manifest = sandbox.read("course/mine/exercise.toml");
    sandbox.write(
        "course/mine/exercise.toml",
        manifest.replacen("points = ", "points = 1", 1),
    );
    sandbox
        .run(&format!("{GRADE} --course course"))
        .exits(0)
        .says("(the exercise changed)");
    assert_ne!(
        Results::read(&sandbox).of("jo")["exercise_hash"],
        before.of("jo")["exercise_hash"]
    );
}

#[test]
fn a_killed_run_resumes_with_nothing_lost() {
    const STUDENTS: usize = 24;
    let sandbox = Sandbox::new();
    for student in 0..STUDENTS {
        let source = if student % 3 == 0 {
            fades_to_eye()
        } else {
            LIGHT.to_owned()
        };
        sandbox.write(
            &format!("class/s{student}/light.frag"),
            format!("{source}// {student}"),
        );
    }
    let mut command = sandbox.command(&format!("{GRADE} --jobs 1"));
    let mut run = command.stdout(Stdio::null()).spawn().unwrap();
    let start = Instant::now();
    while stored(&sandbox).len() < 3 {
        assert!(
            start.elapsed() < Duration::from_secs(120),
            "no result is stored"
        );
        std::thread::sleep(Duration::from_millis(2));
    }
    run.kill().unwrap();
    run.wait().unwrap();
    let kept = stored(&sandbox).len();
    assert!(kept < STUDENTS, "the run ended before it was killed");

    sandbox
        .run(GRADE)
        .exits(0)
        .says(&format!("{} graded, {kept} kept", STUDENTS - kept));
    let resumed = Results::read(&sandbox);
    std::fs::remove_dir_all(sandbox.path("marks/.cache")).unwrap();
    let whole = grade(
        &sandbox,
        &format!("class --jobs 3 --seed {}", resumed.0[0]["seed"]),
    );
    assert_eq!(resumed, whole);
}

#[test]
fn two_runs_cannot_share_a_folder() {
    let sandbox = class(&[("jo/light.frag", BROKEN)]);
    sandbox.write("marks/.cache/lock", "");
    let lock = std::fs::File::open(sandbox.path("marks/.cache/lock")).unwrap();
    lock.lock().unwrap();
    sandbox
        .run(GRADE)
        .exits(2)
        .says("another `shadergym grade` is writing");
}

#[test]
fn overrides_reach_students_groups_and_mistakes_and_outlive_regrades() {
    let wrong = fades_to_eye();
    let sandbox = class(&[
        ("a_1_1_light.frag", wrong.as_str()),
        (
            "b_2_2_light.frag",
            &edited(
                &wrong,
                "distance(camPos, position)",
                "length(camPos - position)",
            ),
        ),
        ("c_3_3_light.frag", &edited(LIGHT, " + shine", "")),
        ("d_LATE_4_4_light.frag", LIGHT),
        ("e_LATE_5_5_light.frag", LIGHT),
    ]);
    let group = grade(&sandbox, "class").of("a_1")["group"].clone();
    let overrides = format!(
        "format = 1\nlate_penalty = 25
        [[override]]\nstudent = 'b_2'\npoints = 9.5\ncomment = 'Agreed on appeal.'
        [[override]]\ngroup = {group}\npoints = 8\ncomment = 'Which distance?'
        [[override]]\nmistake = 'no-highlight'\ncomment = 'See the lesson.'
        [[override]]\nstudent = 'e_5'\nlate = false
        [[override]]\nstudent = 'c_33'\npoints = 0\n"
    );
    sandbox.write("marks/overrides.toml", &overrides);
    let run = sandbox
        .run(GRADE)
        .exits(0)
        .says("0 graded")
        .says("3 marks moved");
    run.says("overrides.toml:17: `c_33` matches no mark")
        .says("did you mean `c_3`")
        .says("late policy in Canvas");
    let results = Results::read(&sandbox);
    assert_eq!(results.points(), [8.0, 9.5, 8.75, 7.5, 10.0]);
    assert_eq!(results.of("b_2")["graded_points"], 8.2);
    assert_eq!(
        results.of("b_2")["comments"],
        serde_json::json!(["Which distance?", "Agreed on appeal."])
    );
    assert!(
        sandbox
            .read(&results.page("c_3"))
            .contains("See the lesson.")
    );
    assert!(!sandbox.read(&results.page("a_1")).contains("appeal"));

    // The group outlives its founder, and takes in a newcomer.
    sandbox.write("class/a_1_9_light-1.frag", LIGHT);
    sandbox.write("class/b_2_9_light-1.frag", LIGHT);
    sandbox.write("class/f_6_6_light.frag", format!("// new\n{wrong}"));
    sandbox
        .run(GRADE)
        .exits(0)
        .says("the 9.5 for b_2 in light-falloff was given for work that has since changed");
    let results = Results::read(&sandbox);
    assert_eq!(
        ["a_1", "b_2", "f_6"].map(|s| results.of(s)["points"].clone()),
        [10.0, 10.0, 8.0]
    );
    assert_eq!(sandbox.read("marks/overrides.toml"), overrides);

    sandbox.write(
        "marks/overrides.toml",
        "format = 1\n[[override]]\nstudnet = 'a_1'",
    );
    sandbox
        .run(GRADE)
        .exits(2)
        .says("line 3")
        .says("unknown field `studnet`");
    assert_eq!(Results::read(&sandbox), results);
}
