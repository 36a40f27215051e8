//! When the program cannot do its job, it says why once and exits 2.

use crate::support::{Run, Sandbox, edited, line_of};

#[track_caller]
fn assert_refused(run: Run, cause: &str) {
    let run = run.exits(2).says(cause);
    assert_eq!(run.err.matches("error:").count(), 1, "{run:?}");
}

#[test]
fn bad_arguments() {
    let sandbox = Sandbox::new();
    sandbox.write("taken", "a file where a folder is wanted");
    for (line, cause) in [
        ("shot light-faloff", "did you mean `light-falloff`"),
        ("check ssao --solution", "did you mean `horizon-ssao`"),
        ("check light-falloff gone.frag", "cannot read gone.frag"),
        ("check light-falloff", "nothing to check"),
        ("shot light-falloff --view side", "no view `side`"),
        ("shot light-falloff --size 9000x10", "8192"),
        (
            "shot light-falloff --set lightPositon=1,2,3",
            "did you mean `lightPosition`",
        ),
        ("shot light-falloff --set lightPosition=1", "3 numbers"),
        (
            "shot light-falloff --size 16x16 --out taken",
            "cannot write taken",
        ),
        ("init taken", "cannot write taken"),
        ("list --course nowhere", "no course.toml"),
        ("reset light-falloff", "not in a workspace"),
    ] {
        assert_refused(sandbox.run(line), cause);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_missing_driver_names_what_to_install() {
    let sandbox = Sandbox::new();
    for line in [
        "doctor",
        "shot light-falloff",
        "check light-falloff --solution",
    ] {
        let run = Run::of(
            sandbox
                .command(line)
                .env("__EGL_VENDOR_LIBRARY_FILENAMES", "none.json"),
        );
        assert_refused(run, "libegl-mesa0");
    }
    sandbox.run("doctor").exits(0).says("OpenGL");
}

#[test]
fn a_broken_manifest_is_named_with_its_line() {
    let sandbox = Sandbox::new();
    sandbox.run("new mine").exits(0);
    let manifest = sandbox.read("mine/exercise.toml");
    let refused = |text: String, cause: &str| {
        sandbox.write("mine/exercise.toml", text);
        assert_refused(sandbox.run("check mine --solution --course ."), cause);
    };
    for (find, replace) in [
        ("rotation =", "rotaton ="),
        ("weight = 3", "weight = "),
        ("\"clip_from_model\"", "\"mvp\""),
        ("unit = true", "units = true"),
    ] {
        refused(
            edited(&manifest, find, replace),
            &format!("exercise.toml:{}:", line_of(&manifest, find)),
        );
    }
    refused(
        edited(&manifest, "pebble.obj", "gone.obj"),
        "gone.obj does not exist",
    );
    refused(
        edited(&manifest, "find = \"0.5 + 0.5\"", "find = \"0.5\""),
        "occurs 2 times",
    );
    refused(
        manifest[..manifest.find("[[view]]").unwrap()].to_owned(),
        "no [[view]]",
    );
    refused(
        edited(
            &manifest,
            "eye = [0.5, 1, 4]",
            "eye = [0, 0, 4]\ntarget = [0, 0, 9]",
        ),
        "is blank",
    );

    sandbox.write(
        "course.toml",
        edited(
            &sandbox.read("course.toml"),
            "format = 1",
            "format = 2\nnews = true",
        ),
    );
    assert_refused(sandbox.run("list --course ."), "format 2");
}
