//! The teacher's own Canvas and Moodle exports come back filled in.

use super::*;

const CANVAS: &str =
    "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Homework 2 (8),Current Score
    Points Possible,,,,,5.00,50.00,(read only)
\"Doe, Jo\",11,S1,jdoe,A,4.50,,90
\"Doe, Jo\",12,S2,jdoe2,A,3.00,1.00,60
\"=Absent, Al\",13,S3,al,A,,2.00,
";

const MOODLE: &str = "\u{feff}Identifier,\"Full name\",\"Email address\",Status,Grade,\"Maximum Grade\",\"Grade can be changed\",\"Last modified (submission)\",\"Last modified (grade)\",\"Feedback comments\"
\"Participant 7\",\"Jo Doe\",jo@example.org,Submitted,,100.00,Yes,Monday,-,
\"Participant 8\",\"Kim Lee\",kim@example.org,Submitted,,100.00,Yes,Monday,-,
";

const GERMAN_MOODLE: &str = "ID;Vollständiger Name;E-Mail-Adresse;Status;Bewertung;Bestwertung;Bewertung kann geändert werden;Zuletzt geändert (Abgabe);Zuletzt geändert (Bewertung);Feedback als Kommentar
Teilnehmer/in7;Jo Doe;jo@example.org;Abgegeben;5,00;15,00;Ja;Montag;-;
Teilnehmer/in8;Kim Lee;kim@example.org;Abgegeben;5,00;15,00;Ja;Montag;-;
";

#[test]
fn a_canvas_gradebook_is_filled_by_id_and_scaled() {
    let sandbox = class(&[
        ("doejo_12_1_light.frag", LIGHT),
        ("doejo_11_2_light.frag", &fades_to_eye()),
        ("dropped_99_3_light.frag", LIGHT),
    ]);
    sandbox.write("book.csv", CANVAS);
    let line = "grade class --out marks --gradebook book.csv";
    sandbox
        .run(line)
        .exits(2)
        .says("--column: one of `Quiz (7)`, `Homework 2 (8)`");
    sandbox
        .run(&format!("{line} --column Exam"))
        .exits(2)
        .says("`Exam` is not");
    let line = format!("{line} --column 'homework 2'");
    sandbox
        .run(&line)
        .exits(0)
        .says("fit no one row: `dropped_99`")
        .says("`=Absent, Al`");
    let mut expected = table(CANVAS, b',');
    (expected[2][6], expected[3][6]) = ("41.00".into(), "50.00".into());
    expected[4][0] = "'=Absent, Al".into();
    assert_eq!(table(&sandbox.read("marks/canvas.csv"), b','), expected);

    // As a European spreadsheet saves it, under a title.
    let european = CANVAS
        .replace("Points Possible", "Mögliche Punkte")
        .replace(",", ";")
        .replace("; ", ", ")
        .replace('.', ",")
        .replace('\n', "\r\n");
    let utf16 = format!("\u{feff}Grades;;\r\n\r\n{european}");
    sandbox.write(
        "book.csv",
        utf16
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    sandbox.run(&line).exits(0);
    let filled = table(&sandbox.read("marks/canvas.csv"), b';');
    assert_eq!(
        filled[2],
        ["Doe, Jo", "11", "S1", "jdoe", "A", "4,50", "41,00", "90"]
    );

    sandbox.write("book.csv", "name,mark\njo,1\n");
    sandbox
        .run(&line)
        .exits(2)
        .says("neither a Canvas gradebook");
}

#[test]
fn folders_match_by_login_and_never_by_a_shared_name() {
    let sandbox = class(&[("Jo Doe/light.frag", LIGHT), ("al/light.frag", BROKEN)]);
    sandbox.write("book.csv", CANVAS);
    let run = sandbox.run("grade class --out marks --gradebook book.csv --column Quiz");
    run.exits(0).says("fit no one row: `Jo Doe`");
    let filled = table(&sandbox.read("marks/canvas.csv"), b',');
    assert_eq!(
        [2, 3, 4].map(|row| &filled[row][5]),
        ["4.50", "3.00", "0.00"]
    );
}

#[test]
fn a_moodle_worksheet_gets_grades_and_feedback_in_any_language() {
    let sandbox = Sandbox::new();
    let download = zipped(&[
        ("Jo Doe_7_assignsubmission_file_/light.frag", LIGHT),
        ("Kim Lee_8_assignsubmission_file_/<b>light.frag", BROKEN),
    ]);
    sandbox.write("class.zip", download);
    for (worksheet, delimiter, grades) in [
        (MOODLE, b',', ["100.00", "0.00"]),
        (GERMAN_MOODLE, b';', ["15,00", "0,00"]),
    ] {
        sandbox.write("book.csv", worksheet);
        grade(&sandbox, "class.zip --gradebook book.csv");
        let filled = table(&sandbox.read("marks/moodle.csv"), delimiter);
        assert_eq!([&filled[1][4], &filled[2][4]], grades);
        assert_eq!(filled[1][8..], ["-", "light-falloff: 10 of 10 (pass)"]);
        assert!(
            filled[2][9].contains("<br>&lt;b&gt;light.frag:2:"),
            "{filled:?}"
        );
    }
}
