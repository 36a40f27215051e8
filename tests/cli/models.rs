//! A user's model in an exercise's place.

use base64::prelude::*;
use image::{Rgb, RgbImage};
use serde_json::json;

use crate::support::Sandbox;

fn cube(centre: [f64; 3], half: f64) -> String {
    let corner = |at: usize| {
        [0, 1, 2].map(|axis| centre[axis] + if at >> axis & 1 == 1 { half } else { -half })
    };
    let corners: String = (0..8)
        .map(corner)
        .map(|[x, y, z]| format!("v {x} {y} {z}\n"))
        .collect();
    corners + "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n"
}

#[test]
fn a_model_is_whole_in_every_view_of_every_exercise() {
    let sandbox = Sandbox::new();
    sandbox.write("cube.obj", cube([0.0; 3], 1.0));
    let run = sandbox.run("shot --all --mesh cube.obj --size 192x144");
    let paths: Vec<_> = run
        .out
        .lines()
        .filter(|path| !path.contains("contact-sheet"))
        .collect();
    assert!(paths.len() > 80, "{run:?}");
    let is_cut = |path: &&str| {
        let picture = sandbox.image(path);
        let is_off = |pixel: &Rgb<u8>| (0..3).any(|at| pixel[at].abs_diff(picture[(0, 0)][at]) > 8);
        let mut border = picture
            .enumerate_pixels()
            .filter(|(x, y, _)| x % 191 == 0 || y % 143 == 0);
        border.any(|(.., pixel)| is_off(pixel)) || !picture.pixels().any(is_off)
    };
    assert_eq!(
        paths.into_iter().filter(is_cut).collect::<Vec<_>>(),
        [""; 0]
    );
}

#[test]
fn a_model_at_map_coordinates_looks_as_it_does_at_the_origin() {
    let sandbox = Sandbox::new();
    let [near, far] = [[0.0; 3], [500_000.3, 5_400_000.2, 100.0]].map(|centre| {
        sandbox.write("cube.obj", cube(centre, 0.1));
        sandbox
            .run("shot blinn-phong --view owl --mesh cube.obj --size 64x64")
            .exits(0);
        sandbox.image("shots/blinn-phong/owl.png")
    });
    assert!(
        near.iter()
            .zip(far.iter())
            .filter(|(a, b)| a.abs_diff(**b) > 1)
            .count()
            < 12
    );
}

#[test]
fn a_model_keeps_its_own_sampler() {
    let sandbox = Sandbox::new();
    RgbImage::from_fn(2, 1, |x, _| Rgb([200 * x as u8, 0, 200 - 200 * x as u8]))
        .save(sandbox.path("two.png"))
        .unwrap();
    // The texture lies wholly left of the triangle, so clamping shows only its red texel.
    let numbers = [
        -1.0_f32, -1.0, 0.0, 1.0, -1.0, 0.0, 0.0, 1.0, 0.0, 1.0, 0.0, 5.0, 0.0, 3.0, 1.0,
    ];
    let data = BASE64_STANDARD.encode(numbers.map(f32::to_le_bytes).concat());
    let colors = |wrap: u32| {
        let model = json!({
            "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
            "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
            "textures": [{"source": 0, "sampler": 0}], "images": [{"uri": "two.png"}],
            "samplers": [{"wrapS": wrap, "magFilter": 9728, "minFilter": 9728}],
            "buffers": [{"byteLength": 60, "uri": format!("data:application/octet-stream;base64,{data}")}],
            "bufferViews": [{"buffer": 0, "byteLength": 60}],
            "accessors": [
                {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [-1, -1, 0], "max": [1, 1, 0]},
                {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "VEC2"},
            ],
        });
        sandbox.write("model.gltf", model.to_string());
        sandbox
            .run("shot lovr-phong --view meadow --mesh model.gltf --size 96x96")
            .exits(0);
        let picture = sandbox.image("shots/lovr-phong/meadow.png");
        let has = |only: usize| {
            picture
                .pixels()
                .any(|pixel| pixel[only] > 20 && pixel[2 - only] == 0)
        };
        [
            has(0),
            has(2),
            picture
                .pixels()
                .any(|pixel| pixel[1] == 0 && pixel[0] > 0 && pixel[2] > 0),
        ]
    };
    assert_eq!(colors(33071), [true, false, false]);
    assert_eq!(colors(10497), [true, true, false]);
}
