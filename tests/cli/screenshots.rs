//! `shot`, and `check --image`.

use crate::support::Sandbox;

fn shots(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    let run = sandbox.run(&format!("shot {arguments}")).exits(0);
    run.out.lines().map(str::to_owned).collect()
}

#[test]
fn our_screenshots_are_graded_by_their_stamps_whatever_their_names() {
    let sandbox = Sandbox::new();
    for exercise in ["light-falloff", "spot-light"] {
        let mut line = format!("check {exercise} --json --image");
        for (number, path) in shots(&sandbox, &format!("{exercise} --size 300x200 --seed 4"))
            .iter()
            .enumerate()
        {
            std::fs::rename(sandbox.path(path), sandbox.path(format!("{number}.png"))).unwrap();
            line += &format!(" {number}.png");
        }
        let verdict = sandbox.run(&line).exits(0).json();
        assert_eq!(
            (&verdict["points"], &verdict["unverified"]),
            (&10.0.into(), &true.into())
        );
    }
    sandbox
        .run("check light-falloff --image 0.png")
        .exits(2)
        .says("shows spot-light");
}

#[test]
fn a_screenshot_of_a_known_mistake_is_named() {
    let sandbox = Sandbox::new();
    let paths = shots(&sandbox, "light-falloff --variant no-falloff").join(" ");
    sandbox
        .run(&format!("check light-falloff --image {paths}"))
        .exits(1)
        .says("no-falloff");
}

#[test]
fn other_programs_screenshots_go_by_name_or_by_view() {
    let sandbox = Sandbox::new();
    let path = &shots(&sandbox, "light-falloff --size 128x128")[0];
    let view = std::path::Path::new(path)
        .file_stem()
        .unwrap()
        .to_str()
        .unwrap();
    for name in [format!("My {view} (2).png"), "capture.png".to_owned()] {
        sandbox.image(path).save(sandbox.path(name)).unwrap();
    }
    sandbox
        .run(&format!("check light-falloff --image 'My {view} (2).png'"))
        .exits(0);
    sandbox
        .run("check light-falloff --image capture.png")
        .exits(2)
        .says("--view");
    sandbox
        .run(&format!(
            "check light-falloff --image capture.png --view {view}"
        ))
        .exits(0);
    image::imageops::flip_vertical(&sandbox.image(path))
        .save(sandbox.path("capture.png"))
        .unwrap();
    sandbox
        .run(&format!(
            "check light-falloff --image capture.png --view {view}"
        ))
        .exits(1);
}

#[test]
fn set_and_time_change_the_picture() {
    let sandbox = Sandbox::new();
    let picture =
        |arguments: &str| sandbox.image(&shots(&sandbox, &format!("{arguments} --size 48x48"))[0]);
    assert!(picture("light-falloff") != picture("light-falloff --set lightPosition=-3,1,2"));
    assert!(picture("sdf-cylinder") != picture("sdf-cylinder --time 2.5"));
    image::RgbImage::from_pixel(3, 3, image::Rgb([255, 0, 0]))
        .save(sandbox.path("red.png"))
        .unwrap();
    assert!(picture("parallax-mapping") != picture("parallax-mapping --set diffTexture=red.png"));
}

#[test]
fn a_blank_picture_is_not_a_success() {
    let sandbox = Sandbox::new();
    sandbox.write("a.frag", "void main() { discard; }");
    sandbox
        .run("shot light-falloff a.frag --size 32x32")
        .exits(1)
        .says("nothing is drawn");
}

#[test]
fn a_picture_replaces_only_one_of_ours() {
    let sandbox = Sandbox::new();
    sandbox.run("shot light-falloff --solution").exits(0);
    sandbox.run("shot light-falloff --solution").exits(0);
    let path = "shots/light-falloff/owl.png";
    let photo = image::RgbImage::new(320, 320);
    photo.save(sandbox.path(path)).unwrap();
    sandbox
        .run("shot light-falloff --solution")
        .exits(2)
        .says("owl.png was not written by this command");
    assert_eq!(sandbox.image(path), photo);
}
