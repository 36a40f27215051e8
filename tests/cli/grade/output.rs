//! The output folder agrees with itself, and nothing of the teacher's in it is lost.

use super::*;

const GRADE: &str = "grade class --out marks";
const BOOK: &str = "Student,ID,SIS Login ID,Task (4)\nPoints Possible,,,20\n\"Doe, Jo\",11,jo,\n";

#[test]
fn files_that_grade_did_not_write_are_refused_and_kept() {
    let sandbox = class(&[("jo/light.frag", BROKEN)]);
    sandbox.write("book.csv", BOOK);
    for name in [
        "index.html",
        "grades.csv",
        "results.json",
        "seed.json",
        "state.json",
        "canvas.csv",
    ] {
        sandbox.write(&format!("term/{name}"), BOOK);
        sandbox
            .run("grade class --out term --gradebook book.csv")
            .exits(2)
            .says(name);
        assert_eq!(sandbox.read(&format!("term/{name}")), BOOK);
        std::fs::remove_file(sandbox.path("term").join(name)).unwrap();
        std::fs::remove_dir(sandbox.path("term")).unwrap();
    }
    for (arguments, cause) in [
        (
            "class/jo --student jo --out marks --gradescope book.csv",
            "book.csv was not written by",
        ),
        (
            "class/jo --student jo --out marks --gradescope marks/results.json",
            "needs for itself",
        ),
    ] {
        sandbox
            .run(&format!("grade {arguments}"))
            .exits(2)
            .says(cause);
    }
    sandbox.write("students/jo/light.frag", BROKEN);
    sandbox
        .run("grade students --out .")
        .exits(2)
        .says("mix pages with the submissions");

    let others = [
        "marks/notes.txt",
        "marks/students/list.html",
        "marks/groups/photo.png",
    ];
    others.iter().for_each(|name| sandbox.write(name, "mine"));
    sandbox.run(GRADE).exits(0);
    sandbox.run(GRADE).exits(0);
    assert_eq!(others.map(|name| sandbox.read(name)), ["mine"; 3]);
    let annotated = sandbox.read("marks/grades.csv") + "al,by hand\n";
    sandbox.write("marks/grades.csv", &annotated);
    sandbox.run(GRADE).exits(2).says("grades.csv was edited");
    assert_eq!(sandbox.read("marks/grades.csv"), annotated);
    std::fs::remove_file(sandbox.path("marks/grades.csv")).unwrap();
    sandbox.run(GRADE).exits(0);
}

#[test]
fn a_regrade_leaves_no_earlier_gradebook_page_or_picture() {
    let sandbox = class(&[
        ("jo/light.frag", fades_to_eye().as_str()),
        ("al/light.frag", BROKEN),
    ]);
    sandbox.write("book.csv", BOOK);
    let count = |folder| std::fs::read_dir(sandbox.path(folder)).unwrap().count();
    grade(&sandbox, "class --gradebook book.csv");
    assert!(sandbox.read("marks/canvas.csv").ends_with("jo,16.40\n"));
    assert_eq!([count("marks/students"), count("marks/groups")], [2, 3]);
    sandbox.write("class/jo/light.frag", LIGHT);
    std::fs::remove_dir_all(sandbox.path("class/al")).unwrap();
    sandbox
        .run(GRADE)
        .exits(0)
        .says("canvas.csv had an earlier run's marks, and was removed");
    assert!(!sandbox.path("marks/canvas.csv").exists());
    assert_eq!([count("marks/students"), count("marks/groups")], [1, 0]);
}

#[test]
fn a_pages_name_lasts_and_cannot_be_worked_out() {
    let sandbox = class(&[("jo/light.frag", BROKEN), ("al/light.frag", BROKEN)]);
    let first = grade(&sandbox, "class --seed 1");
    let (jo, al) = (first.page("jo"), first.page("al"));
    let token = |page: &str| page.rsplit('.').nth(1).unwrap().to_owned();
    assert!(token(&jo).len() == 32 && token(&jo) != token(&al));
    assert!(!sandbox.read(&al).contains(&token(&jo)));
    let grades = table(&sandbox.read("marks/grades.csv"), b',');
    assert_eq!(
        [&grades[0][8], &grades[2][8]],
        ["page", text(&first.of("jo")["page"])]
    );

    std::fs::remove_dir_all(sandbox.path("marks/.cache")).unwrap();
    assert_eq!(grade(&sandbox, "class --seed 2").page("jo"), jo);
    std::fs::remove_dir_all(sandbox.path("marks")).unwrap();
    assert_ne!(grade(&sandbox, "class --seed 1").page("jo"), jo);
}

#[test]
fn an_override_never_caps_changed_work_and_says_so_until_it_is_dealt_with() {
    let sandbox = class(&[("jo/light.frag", fades_to_eye())]);
    let set = |keys: &str| {
        sandbox.write(
            "marks/overrides.toml",
            format!("format = 1\n[[override]]\nstudent = 'jo'\n{keys}"),
        )
    };
    let expect = |points: f64, is_outdated: bool| {
        let run = sandbox.run(GRADE).exits(0);
        assert_eq!(Results::read(&sandbox).points(), [points]);
        assert_eq!(
            run.err.contains("work that has since changed"),
            is_outdated,
            "{run:?}"
        );
        assert_eq!(
            sandbox.read("marks/grades.csv").contains("outdated"),
            is_outdated
        );
    };
    set("points = 8");
    expect(8.0, false);
    sandbox.write("class/jo/light.frag", LIGHT);
    expect(10.0, true);
    expect(10.0, true);
    sandbox.write("class/jo/light.frag", BROKEN);
    expect(8.0, true);
    set("points = 3");
    expect(3.0, false);
    // A new entry and new work arrive together: the teacher had not seen that work.
    set("points = 4");
    sandbox.write("class/jo/light.frag", LIGHT);
    expect(10.0, true);
    set(&format!(
        "points = 4\nwork = {}",
        Results::read(&sandbox).of("jo")["work"]
    ));
    expect(4.0, false);
}
