//! `init`, `hint`, `reset`, and checking from a workspace.

use crate::samples::LIGHT;
use crate::support::Sandbox;

const WORK: &str = "work/light-falloff/light.frag";

fn workspace() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("init work").exits(0);
    sandbox
}

#[test]
fn init_writes_starters_and_lessons_and_never_overwrites() {
    let sandbox = workspace();
    assert!(
        sandbox.read(WORK).contains("TODO")
            && sandbox.path("work/light-falloff/goal.png").is_file()
    );
    sandbox.write(WORK, LIGHT);
    std::fs::remove_dir_all(sandbox.path("work/silhouette")).unwrap();
    assert_eq!(
        sandbox
            .run_in("work", "check silhouette --json")
            .exits(1)
            .json()["verdict"],
        "missing"
    );
    sandbox.run("init work").exits(0);
    assert_eq!(sandbox.read(WORK), LIGHT);
    assert!(sandbox.path("work/silhouette/README.md").is_file());
}

#[test]
fn check_takes_the_workspaces_files_from_any_folder_in_it() {
    let sandbox = workspace();
    sandbox
        .run_in("work", "check light-falloff")
        .exits(1)
        .says("starter's picture");
    sandbox.write(WORK, LIGHT);
    sandbox
        .run_in("work/silhouette", "check light-falloff")
        .exits(0);
    sandbox.run_in("work/light-falloff", "check").exits(0);
    assert_eq!(
        sandbox
            .run_in("work", "list")
            .out
            .matches("(passed)")
            .count(),
        1
    );
}

#[test]
fn commands_find_their_exercise_and_say_where_the_workspace_is() {
    let sandbox = Sandbox::new();
    sandbox.run("init work").exits(0);
    for line in ["check first-shader", "reset first-shader", "watch"] {
        sandbox.run(line).exits(2).says("there is one in `work`");
    }
    let hints = sandbox.run("hint first-shader").exits(0).out;
    assert_eq!(hints.lines().count(), 1);
    sandbox.run("hint first-shader --all").says("Hint 3 of 3");
    let probe = "probe debug-lighting --at debug.frag:15 --expr n";
    sandbox.run(probe).exits(0).says("not yours");
    assert!(!sandbox.run_in("work", probe).err.contains("not yours"));

    sandbox
        .run_in("work/silhouette", "hint")
        .says("Hint 1 of 3");
    for (folder, line) in [
        ("work/silhouette", "check ."),
        ("work/silhouette", "check silhouette.frag"),
        ("work", "check silhouette/silhouette.frag"),
    ] {
        sandbox
            .run_in(folder, line)
            .exits(1)
            .says("silhouette: fail");
    }
}

#[test]
fn hints_come_one_at_a_time() {
    let sandbox = workspace();
    let shown = || {
        sandbox
            .run_in("work", "hint light-falloff")
            .exits(0)
            .out
            .matches("Hint ")
            .count()
    };
    assert_eq!([shown(), shown(), shown(), shown()], [1, 2, 3, 3]);
}

#[test]
fn reset_keeps_every_backup() {
    let sandbox = workspace();
    let starter = sandbox.read(WORK);
    for attempt in ["first try", "second try"] {
        sandbox.write(WORK, attempt);
        sandbox
            .run_in("work", "reset light-falloff")
            .exits(0)
            .says("backups");
        assert_eq!(sandbox.read(WORK), starter);
    }
    assert_eq!(
        sandbox.read("work/.shadergym/backups/light-falloff-1/light.frag"),
        "first try"
    );
    assert_eq!(
        sandbox.read("work/.shadergym/backups/light-falloff-2/light.frag"),
        "second try"
    );
}

#[test]
fn a_workspace_of_format_1_opens() {
    let sandbox = Sandbox::new();
    sandbox.write("shadergym.toml", "format = 1\n");
    sandbox.write(".shadergym/progress.json", r#"{"format": 1, "exercises": {"silhouette": {"passed": true, "points": 10.0, "hints_seen": 1}}}"#);
    sandbox.run("list").exits(0).says("(passed)");
    sandbox.run("hint silhouette").exits(0).says("Hint 2 of 3");
    sandbox.write("shadergym.toml", "format = 2\n");
    sandbox.run("list").exits(2).says("later shadergym");
}

#[test]
fn a_path_through_the_folder_above_names_its_own_exercise() {
    let run = workspace().run_in("work/silhouette", "check ../light-falloff --json");
    assert_eq!(run.json()["exercise"], "light-falloff");
}

#[test]
fn a_hint_starts_with_the_first_step_that_is_not_right() {
    let sandbox = Sandbox::new();
    sandbox.run("init .").exits(0);
    sandbox.write(
        "light-falloff/light.frag",
        crate::support::repository_text("samples/slip/light.frag"),
    );
    let hints = sandbox.run("hint light-falloff").says("Hint 1 of 3").out;
    assert!(hints.starts_with("The highlight: "), "{hints}");
}
