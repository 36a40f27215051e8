//! The built-in views, and the probe.

use crate::desk::{Desk, middle};
use crate::support::Sandbox;
use crate::work::*;

/// Picks a built-in view, and gives the inspector's value at a place.
fn value_in(desk: &Desk, [from, to]: [&str; 2], legend: &str, at: [i32; 2]) -> Vec<f32> {
    desk.click(from);
    desk.click(to);
    desk.sees(legend);
    desk.point(at);
    numbers(&desk.sees("value   ").0)
}

#[test]
fn normals_uvs_depth_and_nan_have_views() {
    let poisoned = "if (inObjColor.r < 0.5) outColor.r = sqrt(-falloff);";
    let (_sandbox, desk) = open_on(&ending_with(poisoned));
    let (owl, pebble) = (on_owl(&desk), on_pebble(&desk));

    let normal = value_in(&desk, ["Colour", "Normals"], "normals in world space", owl);
    let length = glam::Vec3::from_slice(&normal).length();
    assert!((length - 1.0).abs() < 0.01 && normal[2] > 0.0, "{normal:?}");
    desk.sees_color(owl, |color| {
        (0..3).all(|c| (f32::from(color[c]) - 127.5 * (normal[c] + 1.0)).abs() < 1.5)
    });
    let uv = value_in(&desk, ["Normals", "UVs"], "u is red", owl);
    assert!(uv.len() == 2 && uv != [0.0, 0.0], "{uv:?}");
    // The eye is 3.9 from the middle of the owl, which is about 1 deep.
    let depth = value_in(&desk, ["UVs", "Depth"], "Distance ahead", owl);
    assert!((3.0..3.9).contains(&depth[0]), "{depth:?}");
    assert!(desk.color_at(owl)[0] > desk.color_at(pebble)[0]);

    assert!(value_in(&desk, ["Depth", "NaN"], "NaN or infinite, on", pebble)[0].is_nan());
    desk.sees_color(pebble, |color| color == [255, 0, 255]);
    desk.sees_color(owl, |[red, green, _]| red == green);
}

#[test]
fn each_target_of_an_earlier_pass_has_a_view() {
    let sandbox = Sandbox::new();
    let desk = Desk::open(&sandbox, "horizon-ssao --starter");
    let at = desk.on_canvas(0.5, 0.6);
    let normal = value_in(&desk, ["Colour", "Target normal"], "from -1.00 to 1.00", at);
    assert!(
        (glam::Vec4::from_slice(&normal).length() - 1.0).abs() < 0.01,
        "{normal:?}"
    );
    let color = value_in(
        &desk,
        ["Target normal", "Target color"],
        "from 0.00 to 1.00",
        at,
    );
    desk.sees_color(at, |[red, ..]| {
        (f32::from(red) - 255.0 * color[0]).abs() < 1.5
    });
}

#[test]
fn a_target_of_the_students_own_and_of_another_size_has_a_view() {
    let sandbox = Sandbox::new();
    let desk = Desk::open(&sandbox, "shadow-map --solution");
    let digits = value_in(
        &desk,
        ["Colour", "Target shadow"],
        "from 0.00 to 1.00",
        desk.on_canvas(0.5, 0.5),
    );
    // The light's middle ray meets something before the origin, which is at a quarter of its range.
    assert!((0.1..0.26).contains(&digits[0]), "{digits:?}");
}

#[test]
fn a_picked_line_and_variable_show_over_the_model() {
    let code = "vec3 known = vec3(0.0, 1.0, 0.0) + 0.0 * n;\n\
                for (int i = 0; i < 3; i++) {\nfalloff = float(10 * i);\n}";
    let (_sandbox, desk) = open_on(&ending_with(code));
    desk.click("Probe");
    desk.click_at(middle(desk.sees("vec3 known").1));
    desk.sees("known after line");
    desk.sees_color(on_owl(&desk), |color| color == GREEN);
    assert_eq!(numbers(&desk.sees("max   ").0), [0.0, 1.0, 0.0]);

    desk.click("n");
    desk.sees_no("known after line");
    desk.sees("n after line");
    assert!(numbers(&desk.sees("min   ").0)[0] < -0.9);

    // Neither the space nor the digit is a command here.
    desk.click("n");
    desk.keys("ctrl+a");
    desk.enter("nope + 1");
    desk.sees("there is no nope at that line");

    desk.click_at(middle(desk.sees("falloff = float").1));
    desk.sees("falloff after line");
    desk.click_at(on_owl(&desk));
    desk.sees("reaches the line 3 times");
    assert_eq!(numbers(&desk.sees("time 2").0), [2.0, 10.0]);
}
