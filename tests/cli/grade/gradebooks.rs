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

/// The filled-in copy of `book`, and all that the run noted.
#[track_caller]
fn filled(sandbox: &Sandbox, book: impl AsRef<[u8]>, name: &str) -> (Vec<u8>, String) {
    sandbox.write("book.csv", book);
    let run = sandbox
        .run("grade class --out marks --gradebook book.csv")
        .exits(0);
    (
        std::fs::read(sandbox.path("marks").join(name)).unwrap(),
        run.err,
    )
}

#[test]
fn all_but_the_marks_comes_back_byte_for_byte() {
    let sandbox = class(&[
        ("onesample_11_1_light.frag", LIGHT),
        ("twosample_12_2_light.frag", LIGHT),
        ("threesample_13_text.html", "See me."),
        ("foursample_14_4_light.frag", LIGHT),
    ]);
    let book = |two: &[u8], four: &[u8]| {
        let top = b"\"Student\",ID,Notes,Task (4)\r\n    Points Possible,,,20\r\n\"One, Sample\",11,+2 days,EX\r\n\r\n";
        let three = b"\"Three, Sample\",13,\"caf\xe9\r\n\"\"=1\"\"\",7.5\n\"Four, Sample\",14";
        [
            top,
            &b"\"Two, Sample\",12, =A1 ,"[..],
            two,
            b"\r\n",
            three,
            four,
        ]
        .concat()
    };
    let (bytes, notes) = filled(&sandbox, book(b"\"3\"", b""), "canvas.csv");
    assert_eq!(
        bytes.escape_ascii().to_string(),
        book(b"20.00", b",,20.00").escape_ascii().to_string()
    );
    for note in [
        "EX for excused, in place of the marks of `One, Sample`",
        "were there for `Two, Sample`",
        "nothing to grade: `Three, Sample`",
    ] {
        assert!(notes.contains(note), "{notes}");
    }
}

#[test]
fn canvas_split_names_tabs_quizzes_and_groups() {
    let sandbox = class(&[
        ("one_sample9001_question_77_501_light.frag", LIGHT),
        ("sample_29002_question_77_502_light.frag", BROKEN),
        ("team_1_9003_503_light.frag", LIGHT),
        // From another site, where the id is somebody else's.
        ("fivesample_9004_504_light.frag", LIGHT),
    ]);
    let book = |[a, b, c]: [&str; 3]| {
        format!(
            "LastName,FirstName,ID,Task (4)\nPoints Possible,,,20\nOne,Sample,9001,{a}\nSample,2,9002,{b}\n\
             Three,Sample,9003,{c}\nFour,Sample,9004,\nFive,Sample,9005,\n"
        )
    };
    let (blank, marked) = (book([""; 3]), book(["20.00", "0.00", "20.00"]));
    let (bytes, notes) = filled(&sandbox, &blank, "canvas.csv");
    assert_eq!(String::from_utf8(bytes).unwrap(), marked);
    assert!(
        notes.contains("fit no one row: `fivesample_9004`")
            && notes.contains("`team_1_9003`. For a group"),
        "{notes}"
    );

    let tabbed = format!(
        "\u{feff}{}",
        blank.replace(',', "\t").replace("Four", "Four, Jr")
    );
    let utf16: Vec<_> = tabbed.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let (bytes, _) = filled(&sandbox, utf16, "canvas.csv");
    assert_eq!(
        String::from_utf8(bytes).unwrap(),
        marked.replace("Four", "\"Four, Jr\"")
    );
}

#[test]
fn a_moodle_teams_mark_goes_to_its_members_and_to_nobody_else() {
    let sandbox = class(&[
        ("Team Aamp;B_2_assignsubmission_file/light.frag", LIGHT),
        ("Team C_1_assignsubmission_file/light.frag", BROKEN),
        ("Team gone_4_assignsubmission_file/light.frag", LIGHT),
    ]);
    let rows = [
        (1, "One", "Team A&B"),
        (2, "Two", "Team C"),
        (3, "Three", "Team A&B"),
        (4, "Four", "Team D"),
    ];
    for (header, word) in [
        (
            "Identifier,Full name,Status,Group,Grade,Maximum grade",
            "Participant ",
        ),
        (
            "ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung",
            "Teilnehmer/in",
        ),
    ] {
        let rows =
            rows.map(|(id, name, team)| format!("{word}{id},Sample {name},-,{team},,10.00\n"));
        let (bytes, notes) = filled(
            &sandbox,
            format!("{header}\n{}", rows.concat()),
            "moodle.csv",
        );
        let rows = table(&String::from_utf8(bytes).unwrap(), b',');
        assert_eq!(
            [1, 2, 3, 4].map(|row| &rows[row][4]),
            ["10.00", "0.00", "10.00", ""]
        );
        assert!(notes.contains("fit no one row: `Team gone_4`"), "{notes}");
    }
}

#[test]
fn blind_marking_names_participants_and_only_our_own_feedback_is_replaced() {
    let path = |id| format!("class/Participant_{id}_assignsubmission_file/light.frag");
    let sandbox = Sandbox::new();
    sandbox.write(&path(1), LIGHT);
    sandbox.write(&path(2), BROKEN);
    let book = "Identifier,Status,Grade,\"Maximum grade\",\"Feedback comments\"
\"Participant 1\",Submitted,,10.00,\"Well argued\"
\"Participant 2\",Submitted,,10.00,
\"Participant 3\",\"No submission\",,10.00,\"- see me\"
";
    let (first, notes) = filled(&sandbox, book, "moodle.csv");
    assert!(
        notes.contains("without a hand-in: `Participant 3`")
            && notes.contains("adds none, for `Participant 1`"),
        "{notes}"
    );
    sandbox.write(&path(2), LIGHT);
    let exported_again = String::from_utf8(first).unwrap().replace("<br>", "<br />");
    let (second, _) = filled(&sandbox, exported_again, "moodle.csv");
    let expected = book
        .replace("Submitted,,", "Submitted,10.00,")
        .replace("10.00,\n", "10.00,light-falloff: 10 of 10 (pass)\n");
    assert_eq!(String::from_utf8(second).unwrap(), expected);
}
