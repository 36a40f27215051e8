//! The course, the lesson, hints, the live verdict and the editor.

use std::os::unix::fs::PermissionsExt;

use crate::desk::{Desk, eventually, texts};
use crate::support::{edited, line_of};
use crate::work::*;

#[test]
fn the_course_can_be_searched_and_clicked() {
    let sandbox = workspace();
    let desk = Desk::open(&sandbox, "first-shader");
    desk.click("phong-lab");
    desk.has_title("phong-lab");
    // While the field has the focus, a space does not switch and Esc does not quit.
    desk.keys("slash");
    desk.xdotool("type 'fades dist'");
    desk.sees_no("displacement-search");
    desk.keys("Return");
    desk.has_title("light-falloff");
    desk.click("Search  /");
    desk.keys("z z z");
    desk.sees("No exercise matches.");
    desk.keys("Escape space");
    desk.has_title("silhouette");
}

#[test]
fn the_lesson_has_its_picture_table_and_code() {
    let (_sandbox, desk) = open_on(&solution());
    let [left, top, right, _] = desk.sees("An owl near a lamp").1;
    let above = desk.pixels([left, top - 200, right, top - 20]);
    let orange = above.pixels().filter(|p| p[0] > 150 && p[2] < 110).count();
    assert!(orange > 1000, "{orange}");
    desk.sees("the point on the surface");
    desk.point([left, top]);
    let formula = eventually(|| {
        let frame = desk.report()["frame"].clone();
        desk.xdotool("click 5");
        let report = desk.wait("the scroll", |report| report["frame"] != frame);
        texts(&report)
            .any(|(text, _)| text == "falloff = exp(-0.15 d)")
            .then_some(())
    });
    assert!(formula.is_some());
}

#[test]
fn hints_come_one_at_a_time_and_are_remembered() {
    let (sandbox, desk) = open_on(&solution());
    desk.keys("h");
    desk.sees("Two pebbles face the lamp");
    desk.sees_no("Hint 2 of 3");
    desk.click("Show a hint");
    desk.sees("Hint 2 of 3");
    desk.sees_no("Hint 3 of 3");
    sandbox.run("hint light-falloff").says("Hint 3 of 3");
}

#[test]
fn each_save_gets_a_verdict_by_part_and_counts_as_progress() {
    let sandbox = workspace();
    let desk = Desk::open(&sandbox, "light-falloff");
    desk.sees("0 of 10 points");
    sandbox.write(
        FILE,
        edited(&solution(), "length(toLight)", "length(toEye)"),
    );
    desk.sees("The light fades with the distance to the camera.");
    desk.sees("owl  1.9/2.5");
    desk.sees("slipped at light.frag");
    desk.click("gloss  2.5/2.5");
    desk.wait("that part's view", |r| {
        r["picture"]["setup"]["view"] == "gloss"
    });

    let slip = edited(&solution(), "normalize(l + v)", "normalize(l + v.zyx)");
    sandbox.write(FILE, &slip);
    desk.sees("suspect line");
    desk.sees(&format!("light.frag:{}", line_of(&slip, "v.zyx")));

    desk.sees("0 of 37 pass");
    sandbox.write(FILE, solution());
    desk.sees("10 of 10 points");
    desk.sees("1 of 37 pass");
    assert!(
        sandbox
            .read(".shadergym/progress.json")
            .contains("\"passed\": true")
    );
}

#[test]
fn a_key_opens_the_editor_at_a_finding_and_a_click_the_code() {
    let sandbox = workspace();
    sandbox.write("my editor", "#!/bin/sh\necho \"$@\" >> opened\n");
    std::fs::set_permissions(sandbox.path("my editor"), PermissionsExt::from_mode(0o755)).unwrap();
    sandbox.write("opened", "");
    let mut command = sandbox.command("run light-falloff");
    command
        .env_remove("VISUAL")
        .env("EDITOR", "'./my editor' --wait");
    let desk = Desk::start(&sandbox, &mut command);
    let opened = |times: usize, line: u64| {
        let last = eventually(|| {
            sandbox
                .read("opened")
                .lines()
                .nth(times - 1)
                .map(String::from)
        });
        let path = sandbox.path(FILE).canonicalize().unwrap();
        assert_eq!(last, Some(format!("--wait +{line} {}", path.display())));
    };
    desk.sees("Not yet");
    desk.keys("o");
    opened(1, line_of(&sandbox.read(FILE), "TODO: find"));

    let broken = edited(&solution(), "normalize(toEye)", "normalize(toeye)");
    let line = line_of(&broken, "toeye");
    sandbox.write(FILE, broken);
    desk.sees("Does not compile");
    desk.keys("o");
    opened(2, line);
    desk.click(&format!("light.frag:{line}"));
    desk.sees("#version");
}
