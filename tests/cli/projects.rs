//! Shadertoy projects, as exports and as folders.

use image::{Rgb, RgbImage};
use serde_json::{Value, json};

use crate::support::{Run, Sandbox, findings};

const COMMON: &str = "const float STEP = 1.0 / 255.0;";
const COUNTS: &str = "void mainImage(out vec4 o, in vec2 p) {\n    float before = texture(iChannel0, vec2(0.5)).r;\n    o = vec4(before + STEP, 0.0, 0.0, 1.0);\n}";
const SHOWS: &str =
    "void mainImage(out vec4 o, in vec2 p) { o = texture(iChannel0, p / iResolution.xy); }";

fn input(ty: &str, id: &str, file: &str) -> Value {
    let sampler = json!({"filter": "linear", "wrap": "clamp", "vflip": "true", "srgb": "false"});
    json!({"channel": 0, "type": ty, "id": id, "filepath": file, "sampler": sampler})
}

fn pass(ty: &str, name: &str, id: &str, code: &str, inputs: &[Value]) -> Value {
    json!({"type": ty, "name": name, "code": code, "inputs": inputs, "outputs": [{"id": id, "channel": 0}]})
}

/// Buffer A counts the frames, and the picture shows it.
fn counter(buffer: &str) -> Value {
    let reads = [input("buffer", "4dXGR8", "/media/previz/buffer00.png")];
    json!({"renderpass": [
        pass("image", "Image", "4dfGRr", SHOWS, &reads),
        pass("buffer", "Buffer A", "4dXGR8", buffer, &reads),
        pass("common", "Common", "", COMMON, &[]),
    ]})
}

fn shoot(sandbox: &Sandbox, export: &Value, more: &str) -> Run {
    sandbox.write("toy.json", export.to_string());
    sandbox.run(&format!("shot toy.json --size 32x18 {more}"))
}

fn corner(sandbox: &Sandbox) -> [u8; 3] {
    sandbox.image("shots/toy/main.png")[(0, 0)].0
}

#[test]
fn every_shape_of_export_replays_its_frames() {
    let (sandbox, site) = (Sandbox::new(), counter(COUNTS));
    let api = site
        .to_string()
        .replace("\"4dXGR8\"", "257")
        .replace("filepath", "src")
        .replace("\"type\":\"buffer\"}]", "\"ctype\":\"buffer\"}]");
    let api: Value = serde_json::from_str(&api.replace("Buffer A", "Buf A")).unwrap();
    for (export, frames) in [
        (&site, 6),
        (&json!({"Shader": api}), 15),
        (&json!([site]), 30),
        (&json!({"shaders": [site]}), 45),
    ] {
        shoot(
            &sandbox,
            export,
            &format!("--time {}", (f64::from(frames) + 0.5) / 60.0),
        )
        .exits(0);
        assert_eq!(corner(&sandbox), [frames + 1, 0, 0]);
    }
    shoot(&sandbox, &site, "").exits(0).says("this is frame 30");
    shoot(&sandbox, &site, "--time 1e6")
        .exits(2)
        .says("limit of 100000 frames");
}

#[test]
fn a_folder_has_a_stated_wiring_that_can_be_changed() {
    let sandbox = Sandbox::new();
    let blue = "void mainImage(out vec4 o, in vec2 p) { o = vec4(0, 0, 1, 1); }";
    for (name, text) in [
        ("Image.glsl", SHOWS),
        ("Buffer A.glsl", COUNTS),
        ("buffer_b.frag", blue),
        ("Common.glsl", COMMON),
        ("Sound.glsl", "?"),
    ] {
        sandbox.write(&format!("toy/{name}"), text);
    }
    sandbox
        .run("shot toy/ --size 8x8")
        .exits(0)
        .says("iChannel0 to 3 read Buffer A to D")
        .says("skipped: Sound.glsl");
    assert_eq!(corner(&sandbox), [31, 0, 0]);
    sandbox
        .run("shot toy --size 8x8 --set iChannel0=B")
        .exits(0);
    assert_eq!(corner(&sandbox), [0, 0, 255]);
    sandbox
        .run("shot toy --size 8x8 --set A.iChannel0=none")
        .exits(0);
    assert_eq!(corner(&sandbox), [1, 0, 0]);
    sandbox
        .run("shot toy --set C.iChannel0=none")
        .exits(2)
        .says("`Buffer A`, `Buffer B`, `Image`");
    sandbox.write(
        "toy/Image.glsl",
        format!("#iChannel0 \"Buffer B\"\n{SHOWS}"),
    );
    sandbox.run("shot toy/Image.glsl --size 8x8").exits(0);
    assert_eq!(sandbox.image("shots/Image/main.png")[(0, 0)].0, [0, 0, 255]);
}

#[test]
fn what_we_do_not_ship_gets_a_stand_in_of_its_kind_and_one_note() {
    let sandbox = Sandbox::new();
    let code = "void mainImage(out vec4 o, in vec2 p) { vec3 v = vec3(p / iResolution.xy, 0.5);
        o = 0.25 * (texture(iChannel0, v.xy) + texture(iChannel1, v) + textureLod(iChannel2, v, 0.0) + texture(iChannel3, v.xy));
        o.b = float(textureSize(iChannel2, 0).z) / 255.0; }";
    let mut inputs =
        ["texture", "cubemap", "volume", "music"].map(|ty| input(ty, "1", "/media/a/0.png"));
    (0..)
        .zip(&mut inputs)
        .for_each(|(at, input)| input["channel"] = json!(at));
    let export = json!({"renderpass": [pass("image", "Image", "", code, &inputs), pass("sound", "Sound", "", "?", &[])]});
    let run = shoot(&sandbox, &export, "")
        .exits(0)
        .says("iChannel1 (a cube map)")
        .says("--set iChannel0=FILE")
        .says("skipped: Sound");
    assert_eq!(run.err.matches("stand-in").count(), 1);
    assert_eq!(corner(&sandbox)[2], 32);
}

#[test]
fn an_own_image_keeps_the_exports_sampler() {
    let sandbox = Sandbox::new();
    RgbImage::from_fn(1, 2, |_, y| Rgb([255 * y as u8, 0, 0]))
        .save(sandbox.path("own.png"))
        .unwrap();
    let mut export = json!({"renderpass": [pass("image", "Image", "", SHOWS, &[input("texture", "1", "/media/a/0.png")])]});
    for (flips, top) in [("true", 0), ("false", 255)] {
        export["renderpass"][0]["inputs"][0]["sampler"]["vflip"] = json!(flips);
        assert_eq!(
            shoot(&sandbox, &export, "--set iChannel0=own.png")
                .exits(0)
                .err,
            ""
        );
        assert_eq!(corner(&sandbox)[0], top);
    }
}

#[test]
fn a_cube_pass_is_read_in_the_direction_that_it_drew() {
    let sandbox = Sandbox::new();
    let cube = "void mainCubemap(out vec4 o, in vec2 p, in vec3 from, in vec3 ray) { o = vec4(ray, 1.0); }";
    let image = "void mainImage(out vec4 o, in vec2 p) { vec2 a = 6.0 * p / iResolution.xy;
        vec3 ray = vec3(cos(a.x) * cos(a.y), sin(a.y), sin(a.x) * cos(a.y));
        o = vec4(distance(texture(iChannel0, ray).xyz, ray) < 0.01); }";
    let reads = [input("cubemap", "4dX3Rr", "/media/previz/cubemap00.png")];
    let export = json!({"renderpass": [pass("image", "Image", "", image, &reads), pass("cubemap", "Cube A", "4dX3Rr", cube, &[])]});
    shoot(&sandbox, &export, "").exits(0);
    assert!(
        sandbox
            .image("shots/toy/main.png")
            .pixels()
            .all(|pixel| pixel.0 == [255; 3])
    );
}

#[test]
fn the_probe_and_the_sanitizer_work_in_a_buffer() {
    let sandbox = Sandbox::new();
    sandbox.write("toy.json", counter(COUNTS).to_string());
    let probed = sandbox.run("probe toy.json --at 'Buffer A:2' --expr before/STEP --pixel 1,1 --size 8x8 --time 0.21 --json").exits(0).json();
    assert!(
        (probed["value"][0].as_f64().unwrap() - 12.0).abs() < 1e-3,
        "{probed}"
    );
    sandbox.write(
        "toy.json",
        counter(&COUNTS.replace("before + STEP", "STEP / before")).to_string(),
    );
    let checked = sandbox.run("check toy.json --json").exits(0).json();
    let found = findings(&checked, "undefined")[0];
    assert_eq!(
        (&found["file"], &found["line"]),
        (&json!("Buffer A.glsl"), &json!(3))
    );
}

#[test]
fn an_endless_loop_or_an_error_is_named_in_its_own_tab() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "toy.json",
        counter(&COUNTS.replace("    o =", "    while (iFrame == 9) before++; o =")).to_string(),
    );
    let mut command = sandbox.command("shot toy.json --size 8x8");
    Run::of(command.env("LIBGL_ALWAYS_SOFTWARE", "1"))
        .exits(1)
        .says("Buffer A.glsl:3")
        .says("timeout");
    shoot(&sandbox, &counter(&COUNTS.replace("STEP", "STOP")), "")
        .exits(1)
        .says("Buffer A.glsl:3");
}

#[test]
fn a_broken_or_huge_export_is_refused_with_its_cause() {
    let (sandbox, whole) = (Sandbox::new(), counter(COUNTS));
    let many: Vec<_> = (0..20)
        .map(|_| pass("buffer", "", "", SHOWS, &[]))
        .chain([pass("image", "", "", SHOWS, &[])])
        .collect();
    for (text, cause) in [
        (whole.to_string()[..200].to_owned(), "not valid JSON"),
        (
            json!({"Error": "Shader not found"}).to_string(),
            "Shader not found",
        ),
        (
            json!({"name": "a package"}).to_string(),
            "no Shadertoy export",
        ),
        (json!([whole, whole]).to_string(), "holds 2 shaders"),
        (json!({"renderpass": []}).to_string(), "no Image pass"),
        (
            json!({"renderpass": [{"type": "image"}]}).to_string(),
            "missing field `code`",
        ),
        (
            whole.to_string().replace("\"channel\":0", "\"channel\":7"),
            "from 0 to 3",
        ),
        (json!({"renderpass": many}).to_string(), "limit of 12"),
        (" ".repeat(17 << 20), "limit of 16 MiB"),
    ] {
        sandbox.write("toy.json", text);
        sandbox.run("shot toy.json").exits(2).says(cause);
    }
}
