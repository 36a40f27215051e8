//! Shadertoy projects in the window.

use crate::desk::{Desk, is_still};
use crate::support::Sandbox;

/// Red stays on once the space bar has been down, and green once the mouse has. Neither would in a replay.
const REMEMBERS: &str = "#iChannel1 \"keyboard\"
void mainImage(out vec4 o, in vec2 p) {
    vec2 now = vec2(texelFetch(iChannel1, ivec2(32, 1), 0).x, iMouse.w > 0.0);
    o = vec4(max(texture(iChannel0, vec2(0.5)).rg, now), 0.0, 1.0);
}";
const SHOWS: &str = "void mainImage(out vec4 o, in vec2 p) { o = texture(iChannel0, vec2(0.5)); }";

#[test]
fn a_simulation_goes_on_from_its_last_frame_with_the_keys_and_the_mouse() {
    let sandbox = Sandbox::new();
    sandbox.write("toy/Buffer A.glsl", REMEMBERS);
    sandbox.write("toy/Image.glsl", SHOWS);
    let desk = Desk::open(&sandbox, "toy");
    let at = desk.on_canvas(0.8, 0.6);
    desk.sees_color(at, |color| color == [0, 0, 0]);
    desk.keys("space");
    desk.sees_color(at, |color| color == [255, 0, 0]);
    desk.click_at(desk.on_canvas(0.5, 0.5));
    desk.sees_color(at, |color| color == [255, 255, 0]);
    desk.keys("F4");
    desk.wait("a pause", is_still);
    assert_eq!(desk.color_at(at), [255, 255, 0]);
    desk.keys("F5 F4");
    desk.sees_color(at, |color| color == [0, 0, 0]);

    sandbox.write(
        "toy/Buffer B.glsl",
        "void mainImage(out vec4 o, in vec2 p) {\n o = vec4(sqrt(-p.x)); o = vec4(0, 0, 1, 1); }",
    );
    sandbox.write("toy/Image.glsl", SHOWS.replace("iChannel0", "iChannel1"));
    desk.sees_color(at, |color| color == [0, 0, 255]);
    desk.sees("Buffer B.glsl:2");
}

#[test]
fn a_graded_simulation_that_has_played_shows_what_a_replay_does() {
    let sandbox = Sandbox::new();
    let desk = Desk::open(&sandbox, "reaction-diffusion --solution --time 0.1");
    desk.keys("p");
    desk.wait("the time", |report| {
        report["picture"]["setup"]["time"].as_f64() > Some(0.6)
    });
    desk.keys("p");
    desk.wait("a pause", is_still);
    desk.keys("F12");
    desk.sees("Saved");
    sandbox
        .run("check reaction-diffusion --image shots/reaction-diffusion/coral-1.png")
        .exits(0);
}
