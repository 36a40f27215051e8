//! Hand-ins as classes really make them find their student and their exercise.

use std::time::{Duration, SystemTime};

use super::*;
use crate::samples::{NORMALS_FRAG, NORMALS_VERT};
use crate::spirv::{Stage, compile, spot_light};
use crate::support::repository_text;

#[test]
fn the_sample_class_gets_the_verdicts_that_its_readme_lists() {
    let (sandbox, results) = graded_samples();
    let mut listed = Vec::new();
    for row in repository_text("samples/README.md")
        .lines()
        .filter(|l| l.starts_with("| `"))
    {
        let cells: Vec<_> = row
            .split('|')
            .map(|cell| cell.trim().replace('`', ""))
            .collect();
        listed.extend(
            cells[1]
                .split(", ")
                .map(|student| format!("{student} {}", cells[3])),
        );
    }
    assert_eq!(results.verdicts(), listed);
    let group = |student| text(&results.of(student)["group"]);
    assert_eq!(
        [group("sample-04"), group("sample-05")],
        [group("sample-03"); 2]
    );
    assert_ne!(group("sample-03"), group("sample-06"));
    assert!(results.of("sample-09")["points"].as_f64() > Some(7.5));
    results.assert_note("sample-11", "`light (1).frag` is graded");

    let grades = table(&sandbox.read("marks/grades.csv"), b',');
    assert_eq!(
        grades[0][..5],
        ["student", "name", "light-falloff", "total", "max_points"]
    );
    for (row, entry) in grades[1..].iter().zip(&results.0) {
        assert_eq!(
            (&*row[0], row[3].parse().ok()),
            (text(&entry["student"]), entry["points"].as_f64())
        );
    }
    assert_eq!(grades.len(), 14);
    let junit = sandbox.read("marks/junit.xml");
    assert!(
        junit.contains(r#"<testsuite name="light-falloff" tests="13" failures="10">"#),
        "{junit}"
    );
    assert_eq!(
        table(&sandbox.read("marks/canvas.csv"), b',')[2][5..7],
        ["4.00", "20.00"]
    );
}

#[test]
fn folders_zips_litter_and_renamed_files() {
    let inner = zipped(&[
        ("hw\\Light Falloff\\mine.fs", LIGHT),
        ("__MACOSX/hw/._mine.fs", BROKEN),
    ]);
    let sandbox = class(&[
        ("deep/a/b/c/d/LIGHT.FRAG", LIGHT.as_bytes()),
        ("litter/light.frag", LIGHT.as_bytes()),
        ("litter/light.frag~", BROKEN.as_bytes()),
        ("litter/.light.frag.swp", BROKEN.as_bytes()),
        ("litter/report.txt", b"I used vec3 everywhere."),
        ("nested/outer.zip", &zipped(&[("inner.zip", &inner)])),
        ("renamed/my homework.txt", LIGHT.as_bytes()),
        ("unreadable/work.rar", b"Rar!"),
        ("unreadable/cut.zip", &inner[..40]),
        ("zoë.zip", &inner),
        ("loose.frag", LIGHT.as_bytes()),
        ("roster.csv", b"a,b"),
        (".DS_Store", b""),
    ]);
    std::fs::create_dir(sandbox.path("class/empty")).unwrap();
    sandbox
        .run("grade class --out marks")
        .exits(0)
        .says("`roster.csv` belongs to no student");
    let results = Results::read(&sandbox);
    let expected = [
        "deep pass",
        "empty missing",
        "litter pass",
        "loose pass",
        "nested pass",
        "renamed pass",
        "unreadable missing",
        "zoë pass",
    ];
    assert_eq!(results.verdicts(), expected);
    for student in ["deep", "litter", "nested", "zoë"] {
        assert_eq!(
            results.of(student)["findings"],
            serde_json::json!([]),
            "{student}"
        );
    }
    results.assert_note("renamed", "names no exercise");
    results.assert_note("loose", "in no student's folder");
    results.assert_note("unreadable", "`work.rar` was not opened");
    results.assert_note("unreadable", "`cut.zip` cannot be opened");
}

#[test]
fn a_canvas_download_with_resubmissions_and_late_work() {
    let sandbox = Sandbox::new();
    let download = zipped(&[
        ("doe_jo_11_900_light-1.frag", LIGHT),
        ("doe_jo_11_1000_light-2.frag", BROKEN),
        ("lee_LATE_12_31_light-1.frag", LIGHT),
        ("lee_12_30_light.frag", BROKEN),
        ("lee_13_40_light.frag", "#include \"all.glsl\""),
        ("lee_13_41_all.glsl", BROKEN),
        ("lee_13_42_all-1.glsl", LIGHT),
        ("王_14_text.html", "<p>See me.</p>"),
    ]);
    sandbox.write("inbox/submissions.zip", download);
    for path in ["inbox/submissions.zip", "inbox"] {
        let results = grade(&sandbox, path);
        let expected = [
            "doe_jo_11 compile-error",
            "lee_12 pass",
            "lee_13 pass",
            "王_14 missing",
        ];
        assert_eq!(results.verdicts(), expected);
        results.assert_note("lee_12", "was uploaded last");
        results.assert_note("lee_12", "late");
        results.assert_note("lee_13", "`all-1.glsl` was included as `all.glsl`");
        let late = ["lee_12", "lee_13"].map(|student| results.of(student)["late"] == true);
        assert_eq!(late, [true, false]);
    }
}

#[test]
fn a_moodle_download_and_a_zipped_folder_of_students() {
    let sandbox = Sandbox::new();
    let moodle = zipped(&[
        (
            "Jo Doe_7_assignsubmission_file_/src/light.frag",
            LIGHT.as_bytes(),
        ),
        (
            "Jo Doe_8_assignsubmission_file/hw.zip",
            &zipped(&[("light.frag", BROKEN)]),
        ),
        ("Åsa_9_assignsubmission_file_light.frag", LIGHT.as_bytes()),
        (
            "Kim_10_assignsubmission_onlinetext_/onlinetext.html",
            b"none",
        ),
    ]);
    sandbox.write("moodle.zip", moodle);
    let expected = [
        "Jo Doe_7 pass",
        "Jo Doe_8 compile-error",
        "Kim_10 missing",
        "Åsa_9 pass",
    ];
    assert_eq!(grade(&sandbox, "moodle.zip").verdicts(), expected);
    sandbox.write(
        "all.zip",
        zipped(&[("hw/a/light.frag", LIGHT), ("hw/b/light.frag", BROKEN)]),
    );
    assert_eq!(
        grade(&sandbox, "all.zip").verdicts(),
        ["a pass", "b compile-error"]
    );
}

#[test]
fn files_find_several_exercises_and_strays_are_named() {
    let (vertex, fragment) = spot_light();
    let sandbox = class(&[
        ("all/BRDF1Vert.spv", &compile(&vertex, Stage::Vertex)[..]),
        ("all/BRDF1Frag.spv", &compile(&fragment, Stage::Fragment)),
        ("all/ex2_view_normals/one.txt", NORMALS_VERT.as_bytes()),
        ("all/ex2_view_normals/two.txt", NORMALS_FRAG.as_bytes()),
        ("all/light.frag", LIGHT.as_bytes()),
        ("some/light.frag", LIGHT.as_bytes()),
        ("some/mystery.frag", BROKEN.as_bytes()),
    ]);
    let results = grade(
        &sandbox,
        "class --exercise light-falloff --exercise view-normals --exercise spot-light",
    );
    let expected = [
        "all pass",
        "all pass",
        "all pass",
        "some pass",
        "some missing",
        "some missing",
    ];
    assert_eq!(results.verdicts(), expected);
    let exercises = results.0[..3].iter().map(|entry| text(&entry["exercise"]));
    assert!(exercises.eq(["light-falloff", "view-normals", "spot-light"]));
    assert!(
        results.0[4]["findings"]
            .to_string()
            .contains("tells the exercise: `mystery.frag`")
    );
}

#[test]
fn a_folder_named_after_one_exercise_may_hold_others() {
    let sandbox = Sandbox::new();
    let download = zipped(&[
        ("all/blinn-phong/blinn.frag", BROKEN),
        ("all/blinn-phong/light.frag", LIGHT),
        ("backup/light.frag.bak", LIGHT),
        ("litter/.DS_Store", ""),
    ]);
    sandbox.write("class.zip", download);
    let results = grade(&sandbox, "class.zip");
    // Alone in that folder, light.frag would earn some steps, and another file never lowers a mark.
    assert_eq!(results.verdicts()[..2], ["all fail", "all pass"]);
    results.assert_note("all", "blinn.frag` earned 0");
    assert!(
        results.0[1]["findings"]
            .to_string()
            .contains("also suggests blinn-phong")
    );
    results.assert_note("backup", "editor's backup: `light.frag.bak`");
    assert_eq!(results.of("litter")["verdict"], "missing");
}

#[test]
fn a_given_stage_with_another_starters_name_goes_with_the_stage_that_it_fits() {
    // Renamed varyings link only if both files are used.
    let [geometry, fragment] = ["extrude.geom", "light.frag"].map(|name| {
        let path = format!("exercises/gs-extrude/rewrites/edge-loop/{name}");
        repository_text(&path).replace("gsnormal", "facing")
    });
    let solution = repository_text("exercises/gs-extrude/solution/extrude.geom");
    let sandbox = class(&[
        ("flat/extrude.geom", &*geometry),
        ("flat/light.frag", &fragment),
        ("named/gs-extrude/extrude.geom", &geometry),
        ("named/gs-extrude/light.frag", &fragment),
    ]);
    let results = grade(&sandbox, "class");
    assert_eq!(results.verdicts(), ["flat pass", "named pass"]);
    results.assert_note("flat", "replaces the fragment stage");
    let results = grade(
        &sandbox,
        "class --exercise light-falloff --exercise gs-extrude",
    );
    assert_eq!(
        results.verdicts(),
        ["flat missing", "flat pass", "named missing", "named pass"]
    );

    sandbox.write("class/other/gs-extrude/extrude.geom", solution);
    sandbox.write("class/other/gs-extrude/light.frag", LIGHT);
    let results = grade(&sandbox, "class --exercise gs-extrude");
    assert_eq!(results.of("other")["verdict"], "pass");
    results.assert_note("other", "`gs-extrude/light.frag` was not used");
}

#[test]
fn the_right_file_is_chosen_among_several() {
    let vertex = repository_text("exercises/shared/point-light.vert");
    let sandbox = class(&[
        ("aside/light.frag", LIGHT),
        ("aside/light_old2.frag", BROKEN),
        ("aside/lighting.glsl", "float helper() { return 1.0; }"),
        ("elsewhere/blinn-phong/light.frag", LIGHT),
        ("misnamed/silhouette.frag", LIGHT),
        ("newer/light.frag", LIGHT),
        ("newer/light (3).frag", BROKEN),
        ("project/light.frag", LIGHT),
        ("project/sky.frag", BROKEN),
        (
            "project/sky.vert",
            "void main() { gl_Position = vec4(0.0); }",
        ),
        ("vertex/a.frag", LIGHT),
        (
            "vertex/a.vert",
            &edited(&vertex, "= sNormal", "= sNormal * 2.0"),
        ),
    ]);
    let older = std::fs::File::options()
        .write(true)
        .open(sandbox.path("class/newer/light (3).frag"));
    older
        .unwrap()
        .set_modified(SystemTime::now() - Duration::from_secs(3600))
        .unwrap();
    sandbox.write("class/wrong-stage/light.vert", vertex);
    let results = grade(&sandbox, "class --exercise light-falloff");
    let expected = [
        "aside pass",
        "elsewhere missing",
        "misnamed pass",
        "newer pass",
        "project pass",
        "vertex pass",
        "wrong-stage missing",
    ];
    assert_eq!(results.verdicts(), expected);
    results.assert_note("elsewhere", "`blinn-phong/light.frag`");
    results.assert_note("misnamed", "suggests silhouette");
    results.assert_note("newer", "was saved last");
    results.assert_note("project", "`sky.vert` was not used");
    results.assert_note("vertex", "`a.vert` was not used");
}

#[test]
fn screenshots_count_only_when_accepted() {
    let sandbox = class(&[("junk/light-falloff/owl.png", "no picture")]);
    sandbox.run("shot light-falloff --out class/whole").exits(0);
    let owl = std::fs::read(sandbox.path("class/whole/light-falloff/owl.png")).unwrap();
    sandbox.write("class/part/Screenshot 1.png", owl);
    sandbox.write("class/part/holiday.jpg", "no picture");

    let results = grade(&sandbox, "class");
    assert_eq!(
        results.verdicts(),
        ["junk missing", "part missing", "whole missing"]
    );
    results.assert_note("whole", "--accept-images");

    let results = grade(&sandbox, "class --accept-images");
    assert_eq!(
        results.verdicts(),
        ["junk missing", "part fail", "whole pass"]
    );
    assert_eq!(results.of("part")["points"], 2.5);
    assert_eq!(results.of("whole")["unverified"], true);
    results.assert_note("junk", "this picture was not graded");
    assert!(sandbox.read(&results.page("whole")).contains("unverified"));
}

#[test]
fn what_cannot_be_graded_says_why() {
    let sandbox = class(&[("jo/shader.frag", LIGHT)]);
    sandbox.write("text.zip", "no zip");
    std::fs::create_dir(sandbox.path("nobody")).unwrap();
    sandbox.run("new mine --course course").exits(0);
    sandbox.run("pack --course course --out pack").exits(0);
    for (arguments, cause) in [
        ("class --out marks", "--exercise NAME"),
        (
            "class --out marks --exercise light-faloff",
            "did you mean `light-falloff`",
        ),
        (
            "absent --out marks",
            "cannot read the submissions in absent",
        ),
        (
            "text.zip --out marks",
            "neither a folder nor a whole archive",
        ),
        ("nobody --out marks", "there are no students"),
        ("class --out class", "another folder"),
        (
            "class --out text.zip/marks --exercise light-falloff",
            "cannot write to",
        ),
        ("class --out marks --course pack", "is a pack"),
    ] {
        sandbox
            .run(&format!("grade {arguments}"))
            .exits(2)
            .says(cause);
    }
    assert!(!sandbox.path("marks").exists());
}

#[test]
fn files_that_several_exercises_name_alike_find_their_own() {
    let sandbox = crate::support::Sandbox::new();
    let exercises = [
        "inverse-square",
        "environment-map",
        "shadow-map",
        "cook-torrance",
        "tessellated-sphere",
    ];
    for (name, text) in exercises
        .iter()
        .flat_map(|exercise| crate::support::solution_with(exercise, &[]))
    {
        sandbox.write(&format!("class/sample-1/src/shaders/{name}"), &text);
        sandbox.write(&format!("class/sample-2/{name}"), &text);
    }
    let flags = exercises.map(|name| format!("--exercise {name}")).join(" ");
    for more in [flags, String::new()] {
        assert_eq!(
            grade(&sandbox, &format!("class {more}")).points(),
            [10.0; 10]
        );
    }
}

#[test]
fn an_include_is_found_in_another_letter_case_unless_one_matches_exactly() {
    let sandbox = Sandbox::new();
    let including = "#include \"All.glsl\"";
    let class = zipped(&[
        ("one/light.frag", including),
        ("one/all.glsl", LIGHT),
        ("two/light.frag", including),
        ("two/All.glsl", LIGHT),
        ("two/all.glsl", BROKEN),
    ]);
    sandbox.write("class.zip", class);
    let results = grade(&sandbox, "class.zip");
    assert_eq!(results.verdicts(), ["one pass", "two pass"]);
    results.assert_note("one", "`all.glsl` was included as `All.glsl`");
}
