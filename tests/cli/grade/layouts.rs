//! Who is a student is never guessed: a layout has one reading, or is refused.

use super::*;

/// The students that `--dry-run` lists.
#[track_caller]
fn students(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    let run = sandbox
        .run(&format!("grade {arguments} --dry-run"))
        .exits(0);
    let lines = run
        .out
        .lines()
        .filter(|line| !line.starts_with(' ') && !line.contains("would be graded"));
    lines.map(str::to_owned).collect()
}

fn class_of(paths: &str) -> Sandbox {
    class(
        &paths
            .split(' ')
            .map(|path| (path, LIGHT))
            .collect::<Vec<_>>(),
    )
}

#[test]
fn wrappers_and_sections_are_seen_through() {
    for (paths, expected) in [
        (
            "submissions/jo/light.frag submissions/al/light.frag",
            "al jo",
        ),
        (
            "Graphics/hw2/jo/light.frag Graphics/hw2/al/src/light.frag Graphics/list.csv",
            "al jo",
        ),
        (
            "section-1/jo/light.frag section-1/al/light.frag section-2/kim/light.frag",
            "al jo kim",
        ),
        (
            "monday/jo/light.frag monday/al/light.frag friday/jo/light.frag",
            "al friday/jo monday/jo",
        ),
        (
            "jo/light.frag al/light.frag late/kim/light.frag",
            "al jo kim",
        ),
        (
            "light-falloff/jo/a.frag light-falloff/al/a.frag silhouette/jo/a.frag silhouette/al/a.frag",
            "al jo",
        ),
        (
            "x/doejo_11_5_light.frag x/lee_12_6_light.frag",
            "doejo_11 lee_12",
        ),
        ("jo/attempt1/light.frag jo/attempt2/light.frag", "jo"),
        (
            "jo/src/light.frag jo/build/light.frag al/final/light.frag al/old/light.frag",
            "al jo",
        ),
    ] {
        assert_eq!(
            students(&class_of(paths), "class").join(" "),
            expected,
            "{paths}"
        );
    }
}

#[test]
fn two_readings_are_refused_with_the_flag_that_settles_them() {
    let sandbox =
        class_of("red/jo/light.frag red/al/light.frag blue/kim/light.frag blue/max/light.frag");
    let run = sandbox.run("grade class --out marks").exits(2);
    run.says("could be one student or several")
        .says("--student-depth 2");
    assert!(!sandbox.path("marks").exists());
    assert_eq!(
        students(&sandbox, "class --student-depth 2"),
        ["al", "jo", "kim", "max"]
    );
    assert_eq!(
        students(&sandbox, "class --student-depth 1"),
        ["blue", "red"]
    );

    let sandbox = class_of("light-falloff/light.frag");
    sandbox
        .run("grade class --out marks")
        .exits(2)
        .says("--student NAME");
    assert_eq!(students(&sandbox, "class --student jo"), ["jo"]);
}

#[cfg(target_os = "linux")]
#[test]
fn names_that_are_not_unicode_stay_apart() {
    use std::os::unix::ffi::OsStrExt;
    let sandbox = Sandbox::new();
    for (name, source) in [
        (b"class/sample-\xbc\xd7", LIGHT),
        (b"class/sample-\xb1\xfb", BROKEN),
    ] {
        let folder = sandbox.path(std::ffi::OsStr::from_bytes(name));
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(folder.join("light.frag"), source).unwrap();
    }
    assert_eq!(grade(&sandbox, "class").points(), [0.0, 10.0]);
}

#[test]
fn a_dry_run_names_the_files_and_writes_nothing() {
    let sandbox = class_of("jo/light.frag al/hw/light.frag al/hw/notes.pdf");
    sandbox.write("class/jo/test.frag", BROKEN);
    sandbox.write(
        "book.csv",
        "Student,ID,SIS Login ID,Task (4)\n\"Doe, Jo\",11,jo,\n",
    );
    let run = sandbox
        .run("grade class --dry-run --out marks --gradebook book.csv")
        .exits(0);
    let expected = "al -> no row of the gradebook
  light-falloff: `hw/light.frag`
jo -> Doe, Jo
  light-falloff: `light.frag`
    or, if it earns more: `test.frag`
2 students would be graded on light-falloff. Nothing was written.
";
    assert_eq!(run.out, expected);
    assert!(!sandbox.path("marks").exists());
}

#[test]
fn a_leftover_file_brings_no_exercise_into_the_total() {
    let sandbox = class_of("a/light.frag b/light.frag c/shader.frag");
    sandbox.write("class/b/last-week/blinn.frag", BROKEN);
    assert_eq!(
        grade(&sandbox, "class").verdicts(),
        ["a pass", "b pass", "c pass"]
    );

    sandbox.write("class/b/blinn.frag", BROKEN);
    let run = sandbox.run("grade class --out marks").exits(2);
    run.says("1 for blinn-phong").says("--exercise NAME");
    sandbox.write("class/d/light.frag", LIGHT);
    sandbox
        .run("grade class --out marks")
        .exits(0)
        .says("blinn-phong is not graded");
    assert_eq!(Results::read(&sandbox).points(), [10.0; 4]);
}

fn tarred(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (name, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        tar.append_data(&mut header, name, *bytes).unwrap();
    }
    tar.into_inner().unwrap()
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn seven_zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = sevenz_rust2::ArchiveWriter::new(Cursor::new(Vec::new())).unwrap();
    for (name, bytes) in files {
        writer
            .push_archive_entry(sevenz_rust2::ArchiveEntry::new_file(name), Some(*bytes))
            .unwrap();
    }
    writer.finish().unwrap().into_inner()
}

#[test]
fn tar_and_7z_archives_open_under_the_limits_of_zips() {
    let work = [
        ("hw/notes.pdf", &b"%PDF"[..]),
        ("hw/light.frag", LIGHT.as_bytes()),
    ];
    let (tgz, seven) = (gzipped(&tarred(&work)), seven_zipped(&work));
    let nest = |inner: Vec<u8>, _| gzipped(&tarred(&[("z.tar.gz", &inner)]));
    let mut huge = tar::Header::new_gnu();
    huge.set_path("light.frag").unwrap();
    huge.set_size(5 << 30);
    huge.set_cksum();
    let files = [
        ("bomb/a.tar.gz", &gzipped(huge.as_bytes())[..]),
        ("cut/a.7z", &seven[..seven.len() / 2]),
        ("deep/a.tar.gz", &(0..3).fold(tgz.clone(), nest)),
        ("jo.tar.gz", &tgz),
        ("kim.7z", &seven),
        ("mixed/a.7z", &seven_zipped(&[("b.tar", &tarred(&work))])),
        (
            "slips/a.7z",
            &seven_zipped(&[("../jo/light.frag", BROKEN.as_bytes())]),
        ),
    ];
    let sandbox = class(&files);
    sandbox.write("class.tgz", gzipped(&tarred(&files)));
    for path in ["class", "class.tgz"] {
        let results = grade(&sandbox, path);
        let expected = [
            "bomb missing",
            "cut missing",
            "deep missing",
            "jo pass",
            "kim pass",
            "mixed pass",
            "slips missing",
        ];
        assert_eq!(results.verdicts(), expected);
        results.assert_note("bomb", "over the limit of 4 GiB");
        results.assert_note("cut", "cannot be opened");
        results.assert_note("deep", "deeper than the limit of 3");
        results.assert_note("slips", "points outside");
    }
}

#[test]
fn exercises_of_the_students_own_choice_are_all_graded_but_fill_no_gradebook() {
    let sandbox = class_of("a/light.frag b/blinn.frag c/spot-light/x.frag");
    let results = grade(&sandbox, "class");
    assert_eq!(results.0.len(), 9);
    assert_eq!(
        results.verdicts()[..3],
        ["a missing", "a pass", "a missing"]
    );
    sandbox.write("book.csv", "Student,ID,Task (4)\na,11,\n");
    let run = sandbox.run("grade class --out marks --gradebook book.csv");
    run.exits(2).says("--exercise NAME");
}
