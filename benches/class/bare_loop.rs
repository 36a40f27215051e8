//! The least that any grader must do, which `grade` is measured against.
//!
//! One process hands each fragment shader straight to the driver, draws the views and reads them
//! back. Nothing is checked, guarded, compared or written, so it is for trusted shaders only.

#[allow(dead_code, unused_imports)]
#[path = "../../src/gl/mod.rs"]
mod gl;

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Error, Result};
use glam::camera::rh::{proj::opengl::perspective, view::look_at_mat4};
use glam::{EulerRot, Mat4, Quat, Vec3, Vec4};
use serde::Deserialize;

use gl::{Attribute, Gl, Headless, Layout, Mesh, Numbers, Program, Sampling, Target};

const MANIFEST: &str = include_str!("../../exercises/light-falloff/exercise.toml");
const VERTEX: &str = include_str!("../../exercises/shared/point-light.vert");
const SIDE: u32 = 320;
const ATTRIBUTES: [Attribute; 2] = [
    Attribute {
        location: 0,
        offset_bytes: 0,
        components: 3,
    },
    Attribute {
        location: 1,
        offset_bytes: 12,
        components: 3,
    },
];

type Values = HashMap<String, Vec<f32>>;

#[derive(Deserialize)]
struct Manifest {
    uniforms: HashMap<String, Uniform>,
    object: Vec<Object>,
    view: Vec<View>,
}

#[derive(Deserialize)]
struct Uniform {
    #[serde(alias = "point")]
    color: Vec<f32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Object {
    name: String,
    mesh: String,
    position: Vec3,
    rotation: Vec3,
    set: Values,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct View {
    eye: Vec3,
    target: Vec3,
    fov: Option<f32>,
    roll: f32,
    objects: Vec<String>,
    set: Values,
}

/// `class` holds a folder for each student. Meshes are found from the repository's root.
pub fn run(class: &Path) -> Result<()> {
    let manifest: Manifest = toml::from_str(MANIFEST)?;
    let context = Headless::new()?;
    let meshes = manifest
        .object
        .iter()
        .map(|object| mesh(&context.gl, &object.mesh));
    let meshes = meshes.collect::<Result<Vec<_>>>()?;
    let target = Target::new(
        &context.gl,
        Layout {
            size: [SIDE; 2],
            colors: vec![(
                glow::RGBA32F,
                Sampling {
                    border: [0.16, 0.2, 0.27, 1.0],
                    ..Sampling::EXACT
                },
            )],
            depth: Sampling::EXACT,
            has_signals: false,
        },
    )?;
    // The driver's own `#version` goes before each stage.
    let unversioned = |text: &str| text.replacen("#version", "//", 1);
    let vertex = unversioned(VERTEX)
        .replace("in vec4", "layout(location = 0) in vec4")
        .replace("in vec3", "layout(location = 1) in vec3");
    for student in std::fs::read_dir(class).with_context(|| class.display().to_string())? {
        let fragment = unversioned(&std::fs::read_to_string(
            student?.path().join("light.frag"),
        )?);
        let stages = [
            (glow::VERTEX_SHADER, &*vertex),
            (glow::FRAGMENT_SHADER, &*fragment),
        ];
        let program = Program::new(&context.gl, &stages, None).map_err(Error::msg)?;
        for view in &manifest.view {
            target.begin(&gl::DrawState {
                depth_test: true,
                ..Default::default()
            });
            for (object, mesh) in manifest.object.iter().zip(&meshes) {
                if view.objects.contains(&object.name) {
                    set_uniforms(&program, &manifest, view, object);
                    program.bind();
                    mesh.draw(&ATTRIBUTES, false, 1);
                }
            }
            context.gl.check("drawing")?;
            std::hint::black_box(target.read(0));
        }
    }
    Ok(())
}

fn mesh(gl: &Gl, path: &str) -> Result<Mesh> {
    let (models, _) = tobj::load_obj(path, &tobj::GPU_LOAD_OPTIONS).context(path.to_owned())?;
    let (mut vertices, mut indices) = (Vec::new(), Vec::new());
    for tobj::Model { mesh, .. } in models {
        indices.extend(
            mesh.indices
                .iter()
                .map(|index| index + vertices.len() as u32),
        );
        let pairs = mesh
            .positions
            .as_chunks::<3>()
            .0
            .iter()
            .zip(mesh.normals.as_chunks::<3>().0);
        vertices.extend(pairs.map(|(position, normal)| [*position, *normal]));
    }
    Mesh::new(gl, &vertices, &indices)
}

fn set_uniforms(program: &Program, manifest: &Manifest, view: &View, object: &Object) {
    let [x, y, z] = object.rotation.to_array().map(f32::to_radians);
    let world_from_model =
        Mat4::from_rotation_translation(Quat::from_euler(EulerRot::YXZ, y, x, z), object.position);
    let view_from_world = Mat4::from_rotation_z(-view.roll.to_radians())
        * look_at_mat4(view.eye, view.target, Vec3::Y);
    let clip_from_view = perspective(view.fov.unwrap_or(40.0).to_radians(), 1.0, 0.05, 200.0);
    let value = |name: &str| {
        view.set
            .get(name)
            .or(object.set.get(name))
            .unwrap_or(&manifest.uniforms[name].color)
    };
    let in_model = |point: Vec3| {
        world_from_model
            .inverse()
            .transform_point3(point)
            .to_array()
    };
    let set =
        |name: &str, numbers: Numbers| program.location(name).map(|at| program.set(&at, numbers));
    for (name, matrix) in [
        ("worldViewMatrix", view_from_world * world_from_model),
        ("ProjMatrix", clip_from_view),
    ] {
        set(
            name,
            Numbers::Matrix {
                columns: 4,
                floats: &matrix.to_cols_array(),
            },
        );
    }
    set("camPos", Numbers::Floats(&in_model(view.eye)));
    set(
        "lightPosition",
        Numbers::Floats(&in_model(Vec3::from_slice(value("lightPosition")))),
    );
    for name in ["inObjColor", "inLightColor"] {
        set(
            name,
            Numbers::Floats(&Vec4::from_slice(value(name)).to_array()),
        );
    }
}
