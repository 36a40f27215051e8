//! Lone shaders, written for Shadertoy or for another tool.

use image::{Rgb, RgbImage};

use crate::support::{Run, Sandbox};

const GRADIENT: &str =
    "void mainImage(out vec4 o, in vec2 p) { o = vec4(p / iResolution.xy, 0.0, 1.0); }\n";
const SHOWS_CHANNEL: &str =
    "void mainImage(out vec4 o, in vec2 p) { o = texture(iChannel0, p / iResolution.xy); }\n";

fn shoot(sandbox: &Sandbox, text: &str, more: &str) -> Run {
    sandbox.write("toy.glsl", text);
    sandbox.run(&format!("shot toy.glsl --size 64x36 {more}"))
}

#[track_caller]
fn picture(sandbox: &Sandbox, text: &str, more: &str) -> RgbImage {
    let run = shoot(sandbox, text, more).exits(0);
    assert_eq!(run.err, "");
    sandbox.image("shots/toy/main.png")
}

fn with_green_image() -> Sandbox {
    let sandbox = Sandbox::new();
    RgbImage::from_pixel(5, 3, Rgb([0, 200, 0]))
        .save(sandbox.path("green.png"))
        .unwrap();
    sandbox
}

#[test]
fn every_way_to_write_a_gradient_draws_it() {
    let sandbox = Sandbox::new();
    let expected = picture(&sandbox, GRADIENT, "");
    assert_eq!(expected[(63, 35)], Rgb([253, 4, 0]));
    sandbox.write("scene.glsl", GRADIENT);
    for text in [
        &format!("{GRADIENT}#if 0\nvoid main() {{}}\n#endif\n"),
        "#include \"scene.glsl\"\n",
        "void main() { gl_FragColor = vec4(gl_FragCoord.xy / iResolution.xy, 0.0, 1.0); }",
        "uniform vec2 u_resolution;\nvoid main() { gl_FragColor = vec4(gl_FragCoord.xy / u_resolution, 0.0, 1.0); }",
        "#version 300 es\nprecision highp float;\nout vec4 c;\nvoid main() { c = vec4(gl_FragCoord.xy / iResolution.xy, 0, 1); }",
        "precision mediump float;\nuniform vec2 resolution;\nvoid main() { gl_FragColor = vec4(gl_FragCoord.xy / resolution, 0.0, 1.0); }",
    ] {
        assert!(picture(&sandbox, text, "") == expected, "{text}");
    }
}

#[test]
fn glslviewers_time_and_mouse_can_be_set() {
    let text = "uniform float u_time;\nuniform vec2 u_mouse;\nvoid main() { gl_FragColor = vec4(u_time, u_mouse / 255.0, 1.0); }";
    assert_eq!(
        picture(&Sandbox::new(), text, "--time 0.2 --set u_mouse=10,20")[(0, 0)],
        Rgb([51, 10, 20])
    );
}

#[test]
fn a_channels_resolution_follows_its_image() {
    let text = "void mainImage(out vec4 o, in vec2 p) { o = vec4(iChannelResolution[0].xy == vec2(textureSize(iChannel0, 0))); }";
    for more in ["", "--set iChannel0=green.png"] {
        assert_eq!(
            picture(&with_green_image(), text, more)[(0, 0)],
            Rgb([255; 3])
        );
    }
}

#[test]
fn a_channel_that_is_read_by_direction_is_a_cube_map() {
    let text = "void mainImage(out vec4 o, in vec2 p) { o = texture(iChannel0, vec3(p / iResolution.xy - 0.5, 0.5)); }";
    let sky = picture(&Sandbox::new(), text, "");
    assert_ne!(sky[(32, 0)], sky[(32, 35)]);
}

#[test]
fn a_directive_wires_a_channel_and_the_command_line_wins() {
    let (sandbox, text) = (
        with_green_image(),
        format!("#iChannel0 \"file://green.png\"\n#iChannel0::WrapMode \"Clamp\"\n{SHOWS_CHANNEL}"),
    );
    assert_eq!(picture(&sandbox, &text, "")[(9, 9)], Rgb([0, 200, 0]));
    assert_eq!(
        picture(&sandbox, &text, "--set iChannel0=none")[(9, 9)],
        Rgb([0; 3])
    );
    shoot(&sandbox, &text.replace("green", "red"), "")
        .exits(2)
        .says("toy.glsl:1: red.png does not exist");
    shoot(&sandbox, &text.replace("Clamp", "Tile"), "")
        .exits(2)
        .says("toy.glsl:2")
        .says("Repeat, Clamp, Mirror");
}

#[test]
fn a_directive_makes_another_shader_a_buffer_and_a_shader_can_read_itself() {
    let sandbox = Sandbox::new();
    sandbox.write("count.glsl", "#iChannel0 \"self\"\nvoid mainImage(out vec4 o, in vec2 p) { o = texture(iChannel0, vec2(0.5)) + 1.0 / 255.0; }");
    let text = format!("#iChannel0 \"file://count.glsl\"\n{SHOWS_CHANNEL}");
    assert_eq!(picture(&sandbox, &text, "--time 1")[(0, 0)], Rgb([61; 3]));
    assert_eq!(
        picture(&sandbox, &sandbox.read("count.glsl"), "--time 1")[(0, 0)],
        Rgb([61; 3])
    );
}

#[test]
fn another_tools_convention_gets_what_to_write_instead() {
    for (text, instead) in [
        (
            format!("#iUniform float speed = 1.0 in {{ 0.0, 2.0 }}\n{GRADIENT}"),
            "const float speed",
        ),
        (
            "void main() { gl_FragColor = vec4(gl_FragCoord.xy / RENDERSIZE, 0.0, 1.0); }"
                .to_owned(),
            "`iResolution.xy`",
        ),
    ] {
        shoot(&Sandbox::new(), &text, "").exits(1).says(instead);
    }
}
