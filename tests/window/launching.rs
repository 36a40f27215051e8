//! Opening the window in each way, switching exercises, screenshots and quitting.

use crate::desk::{Desk, edges, is_still, texts};
use crate::support::Sandbox;
use crate::work::*;

#[test]
fn keys_switch_exercises_and_escape_quits() {
    let sandbox = Sandbox::new();
    let desk = Desk::open(&sandbox, "blinn-phong");
    desk.has_title("blinn-phong");
    desk.sees("This is the solution. To write your own, make a workspace");
    for (keys, name) in [
        ("space", "light-falloff"),
        ("Next", "silhouette"),
        ("BackSpace", "light-falloff"),
        ("Prior Prior Prior", "volume-clouds"),
        ("space", "first-shader"),
    ] {
        desk.keys(keys);
        desk.has_title(name);
    }
    desk.sees("Passes");
    desk.keys("F1");
    desk.sees("previous exercise");
    desk.keys("F1");
    desk.sees_no("previous exercise");
    desk.keys("Escape");
    desk.ends_well();
}

#[test]
fn with_no_command_it_opens_the_first_exercise_that_does_not_pass() {
    let sandbox = workspace();
    let progress = r#"{"format": 1, "exercises": {"first-shader": {"passed": true}}}"#;
    sandbox.write(".shadergym/progress.json", progress);
    let desk = Desk::start(&sandbox, &mut sandbox.command(""));
    desk.has_title("blinn-phong");
}

#[test]
fn what_cannot_be_opened_is_said_in_the_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write("empty.obj", "");
    for (arguments, cause) in [
        ("", "no display"),
        ("light-faloff", "did you mean `light-falloff`"),
        ("light-falloff absent.frag", "cannot read absent.frag"),
        ("light-falloff --mesh empty.obj", "empty.obj"),
        ("light-falloff --set shine=2", "no uniform `shine`"),
    ] {
        sandbox
            .run(&format!("run {arguments}"))
            .exits(2)
            .says(cause);
    }
}

#[test]
fn a_screenshot_is_the_screens_picture_and_can_be_graded() {
    let (sandbox, desk) = open_on(&solution());
    sandbox.write("shots/light-falloff/owl-1.png", "earlier work");
    let screen = desk.pixels(edges(&desk.wait("the picture", is_still)["canvas"]));
    // Neither the next key nor quitting may cost a screenshot.
    desk.keys("F12 2 F12 Escape");
    desk.ends_well();
    assert_eq!(
        sandbox.read("shots/light-falloff/owl-1.png"),
        "earlier work"
    );
    assert!(sandbox.image("shots/light-falloff/owl-2.png") == screen);
    let images = "shots/light-falloff/owl-2.png shots/light-falloff/row-1.png";
    let run = sandbox.run(&format!("check light-falloff --json --image {images}"));
    let verdict = run.exits(0).json();
    assert_eq!(verdict["parts"].as_array().unwrap().len(), 2);
    assert_eq!(verdict["findings"], serde_json::json!([]));
}

#[test]
fn a_lone_shadertoy_file_plays_and_follows_the_mouse() {
    let sandbox = Sandbox::new();
    let toy =
        "void mainImage(out vec4 c, in vec2 p) { c = vec4(iTime > 0.0, iMouse.x > p.x, 0, 1); }";
    sandbox.write("toy.glsl", toy);
    let desk = Desk::open(&sandbox, "toy.glsl");
    desk.has_title("playground: toy.glsl");
    desk.sees_color(desk.on_canvas(0.4, 0.4), |color| color == RED);
    desk.drag(desk.on_canvas(0.2, 0.5), desk.on_canvas(0.6, 0.5));
    desk.sees_color(desk.on_canvas(0.4, 0.4), |color| color == [255, 255, 0]);
    desk.keys("p");
    desk.wait("a pause", is_still);
    desk.keys("F12");
    desk.sees("Saved shots/toy/main-1.png");
}

#[test]
fn the_picture_fills_its_place_at_any_size_and_scale() {
    let sandbox = workspace();
    let mut command = sandbox.command("run light-falloff");
    let desk = Desk::start(&sandbox, command.env("WINIT_X11_SCALE_FACTOR", "2"));
    let fills = |report: &serde_json::Value| {
        let [left, top, right, bottom] = edges(&report["canvas"]);
        report["picture"]["size"] == serde_json::json!([right - left, bottom - top])
    };
    let report = desk.wait("a picture", |report| is_still(report) && fills(report));
    assert!(report["picture"]["size"][0].as_i64().unwrap() > 1200);
    assert!(texts(&report).any(|(text, _)| text == "Task"));
    // So narrow a window gives the picture its whole width.
    desk.xdotool(&format!("windowsize {} 1280 720", desk.window));
    desk.wait("a new size", |r| {
        fills(r) && r["picture"]["size"][0] == 1280
    });
    desk.keys("F3");
    desk.sees("Lesson");
}

#[test]
fn a_pack_has_a_reference_on_its_graded_views_only() {
    let sandbox = Sandbox::new();
    sandbox
        .run("pack light-falloff --out pack --seed 9")
        .exits(0);
    sandbox.write("light.frag", solution());
    let desk = Desk::open(&sandbox, "--course pack light-falloff light.frag");
    desk.sees("Passes");
    desk.keys("F12");
    desk.sees("Saved");
    desk.keys("Tab");
    desk.wait("a stored frame", |r| {
        is_still(r) && r["picture"]["size"][0] == 320
    });
    desk.sees_color(on_owl(&desk), |[red, _, blue]| red > blue);
    desk.keys("w");
    desk.sees("only for its graded views");
    let check = "check --course pack light-falloff --image shots/light-falloff/owl-1.png";
    sandbox.run(check).exits(0);
}
