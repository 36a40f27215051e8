//! A hand-in reaches nothing outside itself, and costs nobody else their mark.

use super::*;

#[test]
fn a_hang_or_a_crash_changes_no_other_mark() {
    let bomb: String = (1..40)
        .map(|n| format!("#define M{n} (M{0} + M{0})\n", n - 1))
        .collect();
    let with = |code: &str| edited(LIGHT, "    outColor =", &format!("{code}\n    outColor ="));
    let sandbox = class(&[("a/light.frag", LIGHT), ("e/light.frag", &fades_to_eye())]);
    let run = || {
        let mut command = sandbox.command("grade class --out marks --seed 3 --jobs 2 --timeout 5");
        crate::support::Run::of(command.env("LIBGL_ALWAYS_SOFTWARE", "1")).exits(0);
        let results = Results::read(&sandbox);
        std::fs::remove_dir_all(sandbox.path("marks/.cache")).unwrap();
        results
    };
    let calm = run();
    sandbox.write(
        "class/b/light.frag",
        with(&format!("#define M0 1.0\n{bomb}shine += M39;")),
    );
    sandbox.write(
        "class/c/light.frag",
        with(&format!("shine += fade{};", " + fade".repeat(140_000))),
    );
    sandbox.write("class/d/light.frag", with("while (true) {}"));
    let results = run();
    assert_eq!(
        [results.of("a"), results.of("e")],
        [calm.of("a"), calm.of("e")]
    );
    assert_eq!(results.of("b")["verdict"], "compile-error");
    for student in ["c", "d"] {
        let entry = results.of(student);
        assert!(
            ["timeout", "crash"].contains(&text(&entry["verdict"])),
            "{entry:#}"
        );
    }
}

#[cfg(unix)]
#[test]
fn includes_and_links_reach_no_classmate() {
    let sandbox = class(&[
        ("good/light.frag", LIGHT),
        ("climbs/light.frag", "#include \"../good/light.frag\""),
        ("includes-link/light.frag", "#include \"there/light.frag\""),
    ]);
    let good = sandbox.path("class/good/light.frag");
    sandbox.write(
        "class/rooted/light.frag",
        format!("#include \"{}\"", good.display()),
    );
    std::fs::create_dir(sandbox.path("class/links")).unwrap();
    for (target, link) in [
        ("../good", "includes-link/there"),
        ("../good/light.frag", "links/light.frag"),
        ("good", "twin"),
    ] {
        std::os::unix::fs::symlink(target, sandbox.path("class").join(link)).unwrap();
    }
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.add_symlink("light.frag", good.display(), SimpleFileOptions::default())
        .unwrap();
    sandbox.write("class/zipped/a.zip", zip.finish().unwrap().into_inner());

    let results = grade(&sandbox, "class");
    let expected = [
        "climbs compile-error",
        "good pass",
        "includes-link compile-error",
        "links missing",
        "rooted compile-error",
        "twin missing",
        "zipped missing",
    ];
    assert_eq!(results.verdicts(), expected);
    for student in ["includes-link", "links", "twin", "zipped"] {
        results.assert_note(student, "links are not followed");
    }
}

#[test]
fn zip_entries_stay_inside_and_bombs_are_refused() {
    let sandbox = Sandbox::new();
    let outside = sandbox.path("escaped.frag").display().to_string();
    let nest = |inner: Vec<u8>, _| zipped(&[("z.zip", inner)]);
    // Three entries that each claim 2 GiB in the zip's directory.
    let mut bomb = zipped(&[("a.frag", "0"), ("b.frag", "0"), ("c.frag", "0")]);
    for at in (0..bomb.len() - 4)
        .filter(|at| bomb[*at..].starts_with(b"PK\x01\x02"))
        .collect::<Vec<_>>()
    {
        bomb[at + 24..at + 28].copy_from_slice(&(1_u32 << 31).to_le_bytes());
    }
    let download = zipped(&[
        ("bomb/a.zip", &bomb[..]),
        (
            "deep/a.zip",
            &(0..3).fold(zipped(&[("light.frag", LIGHT)]), nest),
        ),
        ("good/light.frag", LIGHT.as_bytes()),
        ("huge/light.frag", &vec![b' '; 30 << 20]),
        ("slips/../good/light (9).frag", BROKEN.as_bytes()),
        (
            "slips/a.zip",
            &zipped(&[("../../escaped.frag", LIGHT), (&outside, LIGHT)]),
        ),
        ("../escaped.frag", LIGHT.as_bytes()),
    ]);
    sandbox.write("class.zip", download);
    sandbox
        .run("grade class.zip --out marks")
        .exits(0)
        .says("`../escaped.frag` points outside");
    let results = Results::read(&sandbox);
    let expected = [
        "bomb missing",
        "deep missing",
        "good pass",
        "huge compile-error",
        "slips missing",
    ];
    assert_eq!(results.verdicts(), expected);
    results.assert_note("bomb", "over the limit of 4 GiB");
    results.assert_note("deep", "deeper than the limit of 3");
    results.assert_note("slips", "points outside its archive");
    assert!(
        results.of("huge")["findings"]
            .to_string()
            .contains("limit of 1 MiB")
    );
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 2);
}

#[test]
fn names_stay_text_in_the_spreadsheet_and_the_terminal() {
    let sandbox = Sandbox::new();
    let names = [
        "=1+1/light.frag",
        "@x\u{1b}[2J\ny/light.frag",
        "a,\"b\"/light.frag",
        "Jo/light.frag",
        "jo/light.frag",
    ];
    sandbox.write("class.zip", zipped(&[("first/light.frag", BROKEN)]));
    grade(&sandbox, "class.zip");
    sandbox.write("class.zip", zipped(&names.map(|name| (name, BROKEN))));
    let run = sandbox
        .run("grade class.zip --out marks")
        .exits(0)
        .says("@x\u{fffd}[2J y");
    assert!(!run.out.contains('\u{1b}'));
    let grades = table(&sandbox.read("marks/grades.csv"), b',');
    let students = grades[1..].iter().map(|row| row[0].as_str());
    assert!(
        students.eq(["'=1+1", "'@x\u{fffd}[2J\ny", "Jo", "a,\"b\"", "jo"]),
        "{grades:?}"
    );
    assert_eq!(
        std::fs::read_dir(sandbox.path("marks/students"))
            .unwrap()
            .count(),
        names.len()
    );
}
