//! Every line's values in the Code tab, and the first that is wrong.

use crate::desk::{Desk, is_still, middle};
use crate::support::{Sandbox, edited};
use crate::work::*;

#[test]
fn a_click_gives_each_line_its_values_and_a_slider_walks_a_loop() {
    let code = "float count = 0.0;\nfor (int i = 0; i < 5; i++) {\ncount += 10.0;\n}";
    let (sandbox, desk) = open_on(&ending_with(code));
    let size = || desk.wait("a whole picture", is_still)["picture"]["size"].clone();
    let before = size();
    desk.click_at(on_owl(&desk));
    desk.sees("Values at pixel");
    assert_eq!(size(), before);
    assert!(
        sandbox
            .read(".shadergym/pin.json")
            .contains("light-falloff")
    );
    desk.click("point-light.vert (given)");
    desk.click("corner 3");
    desk.sees("gl_Position = (");

    desk.click("light.frag");
    desk.point(middle(desk.sees("#version").1));
    desk.xdotool("click --repeat 30 --delay 1 5");
    desk.sees("count = 50");
    let [left, _, _, bottom] = desk.sees("loop at line").1;
    desk.click_at([left + 50, bottom + 50]);
    desk.sees("count = 10");
    desk.sees("i = 0");
}

#[test]
fn a_key_goes_to_the_fault_and_another_gives_its_steps_hint() {
    let (_sandbox, desk) = open_on(&edited(&solution(), "length(toLight)", "length(toEye)"));
    desk.sees("Not yet");
    desk.keys("g");
    let (told, _) = desk.sees("The first wrong value. It should be");
    assert!(numbers(&told.replace("be", "be "))[0] > 0.0, "{told}");
    desk.keys("h");
    desk.wait("the step's name", |report| {
        crate::desk::texts(report).any(|(text, _)| text == "The falloff")
    });
    desk.sees_no("Hint 1 of 3");
    desk.keys("h");
    desk.sees("Hint 1 of 3");
}

#[test]
fn a_failing_exercise_opens_on_a_failing_view_and_esc_closes_the_keys_first() {
    let sandbox = Sandbox::new();
    let text = crate::support::repository_text("exercises/reaction-diffusion/solution/step.frag");
    sandbox.write(
        "step.frag",
        edited(&text, "diffusion * laplacian", "vec2(1.0, 0.5) * laplacian"),
    );
    let desk = Desk::open(&sandbox, "reaction-diffusion step.frag");
    desk.wait("the second view", |report| {
        report["picture"]["setup"]["view"] == "early"
    });
    desk.keys("F1");
    desk.sees("previous exercise");
    desk.keys("Escape");
    desk.sees_no("previous exercise");
    desk.keys("Escape");
    desk.ends_well();
}
