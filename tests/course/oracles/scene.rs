//! What one view shows: its camera, its objects in their places, and their uniforms.

use std::collections::BTreeMap;

use glam::{DAffine3, DMat3, DQuat, DVec3, DVec4};
use toml::Value;

use super::camera::Camera;
use super::cube::Cube;
use super::manifest::{Exercise, Object, View, numbers};
use super::mesh::{self, Part};
use super::texture::Texture;

pub struct Scene<'a> {
    pub exercise: &'a Exercise,
    pub view: &'a View,
    pub camera: Camera,
    pub instances: Vec<Instance>,
}

/// The space that a task lights in. The oracle names it and does not take it from the manifest,
/// so that a uniform delivered in the wrong space shows.
#[derive(Clone, Copy)]
pub enum Space {
    Model,
    World,
    View,
}

/// An object as one view draws it.
pub struct Instance {
    pub parts: Vec<Part>,
    world_from_model: DAffine3,
    world_from_view: DAffine3,
    uniforms: BTreeMap<String, Uniform>,
}

enum Uniform {
    Plain(Vec<f64>),
    /// A point (w = 1) or a direction (w = 0) in world space.
    Placed(DVec4),
    Texture(Texture),
    Cube(Cube),
}

impl<'a> Scene<'a> {
    pub fn new(exercise: &'a Exercise, view: &'a View) -> Scene<'a> {
        let camera = Camera::new(view, exercise.size);
        let is_shown = |object: &&Object| {
            let shown = view.objects.as_ref();
            shown.is_none_or(|names| names.contains(&object.name))
        };
        let instance = |object: &Object| Instance {
            parts: match (&object.mesh, object.sphere) {
                (Some(path), _) => mesh::open(&exercise.locate(path)),
                (_, Some(cells)) => vec![mesh::sphere(cells)],
                _ => vec![mesh::grid(object.grid.expect("a mesh, a sphere or a grid"))],
            },
            world_from_model: placement(object),
            world_from_view: camera.world_from_view,
            uniforms: uniforms(exercise, view, object),
        };
        Scene {
            exercise,
            view,
            instances: exercise
                .object
                .iter()
                .filter(is_shown)
                .map(instance)
                .collect(),
            camera,
        }
    }
}

impl Instance {
    pub fn model_to(&self, space: Space) -> DAffine3 {
        self.world_to(space) * self.world_from_model
    }

    pub fn normals_to(&self, space: Space) -> DMat3 {
        self.model_to(space).matrix3.inverse().transpose()
    }

    pub fn eye(&self, space: Space) -> DVec3 {
        self.world_to(space)
            .transform_point3(self.world_from_view.translation)
    }

    /// A point or a direction. One that the manifest gives as plain numbers is in `space` already.
    pub fn placed(&self, name: &str, space: Space) -> DVec3 {
        match self.uniform(name) {
            Uniform::Placed(world) => {
                let transform = self.world_to(space);
                transform.matrix3 * world.truncate() + transform.translation * world.w
            }
            _ => self.rgb(name),
        }
    }

    pub fn numbers(&self, name: &str) -> &[f64] {
        match self.uniform(name) {
            Uniform::Plain(numbers) => numbers,
            _ => panic!("the uniform {name} is no plain value"),
        }
    }

    pub fn number(&self, name: &str) -> f64 {
        self.numbers(name)[0]
    }

    pub fn rgb(&self, name: &str) -> DVec3 {
        DVec3::from_slice(self.numbers(name))
    }

    pub fn texture(&self, name: &str) -> &Texture {
        match self.uniform(name) {
            Uniform::Texture(texture) => texture,
            _ => panic!("the uniform {name} is no texture"),
        }
    }

    pub fn cube(&self, name: &str) -> &Cube {
        match self.uniform(name) {
            Uniform::Cube(cube) => cube,
            _ => panic!("the uniform {name} is no cube map"),
        }
    }

    fn uniform(&self, name: &str) -> &Uniform {
        let uniform = self.uniforms.get(name);
        uniform.unwrap_or_else(|| panic!("the manifest gives no value for {name}"))
    }

    fn world_to(&self, space: Space) -> DAffine3 {
        match space {
            Space::Model => self.world_from_model.inverse(),
            Space::World => DAffine3::IDENTITY,
            Space::View => self.world_from_view.inverse(),
        }
    }
}

/// `T Ry Rx Rz S`.
fn placement(object: &Object) -> DAffine3 {
    let DVec3 { x, y, z } = object.rotation.map(f64::to_radians);
    let turn = DQuat::from_rotation_y(y) * DQuat::from_rotation_x(x) * DQuat::from_rotation_z(z);
    let scale = match object.scale.as_ref().map(numbers).as_deref() {
        None => DVec3::ONE,
        Some(&[even]) => DVec3::splat(even),
        Some(uneven) => DVec3::from_slice(uneven),
    };
    DAffine3::from_scale_rotation_translation(scale, turn, object.position)
}

/// Leaves out what the harness works out, such as matrices: the oracles work that out too.
fn uniforms(exercise: &Exercise, view: &View, object: &Object) -> BTreeMap<String, Uniform> {
    let resolve = |name: &String, declared: &Value| {
        let set = view.set.get(name).or_else(|| object.set.get(name));
        let given = |kind| declared.get(kind).map(|own| set.unwrap_or(own));
        let placed = |value, w| Uniform::Placed(DVec3::from_slice(&numbers(value)).extend(w));
        if let Some(path) = given("texture").and_then(Value::as_str) {
            let image = image::open(exercise.locate(path));
            let image = image.unwrap_or_else(|cause| panic!("{path}: {cause}"));
            let is_srgb = declared.get("format").and_then(Value::as_str) == Some("srgb");
            Some(Uniform::Texture(Texture::new(image, is_srgb)))
        } else if let Some(first) = given("cube") {
            let further = declared.get("mipmaps").and_then(Value::as_array);
            let paths = [first].into_iter().chain(further.into_iter().flatten());
            Some(Uniform::Cube(Cube::open(
                paths.map(|path| exercise.locate(path.as_str().unwrap())),
            )))
        } else if let Some(point) = given("point") {
            Some(placed(point, 1.0))
        } else if let Some(direction) = given("direction") {
            Some(placed(direction, 0.0))
        } else if let Some(value) = given("value").or_else(|| given("color")) {
            Some(Uniform::Plain(numbers(value)))
        } else if declared.is_str() || declared.is_table() {
            None
        } else {
            Some(Uniform::Plain(numbers(set.unwrap_or(declared))))
        }
    };
    let declared = exercise
        .uniforms
        .iter()
        .flat_map(|(name, value)| leaves(name.clone(), value));
    declared
        .filter_map(|(name, value)| Some((name.clone(), resolve(&name, value)?)))
        .collect()
}

/// Takes arrays and structs apart.
fn leaves(name: String, value: &Value) -> Vec<(String, &Value)> {
    match (value.get("array"), value.get("struct")) {
        (Some(Value::Array(all)), _) => (all.iter().enumerate())
            .flat_map(|(at, element)| leaves(format!("{name}[{at}]"), element))
            .collect(),
        (_, Some(Value::Table(all))) => (all.iter())
            .flat_map(|(key, member)| leaves(format!("{name}.{key}"), member))
            .collect(),
        _ => vec![(name, value)],
    }
}
