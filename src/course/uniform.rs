//! What a manifest can bind to a uniform.

use glam::{Mat4, Vec3};
use serde::{Deserialize, Serialize};

use super::{Setting, TargetRead, TextureFile};
use crate::scene::TextureKind;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "toml::Value")]
pub enum Uniform {
    /// One to four numbers.
    Value {
        numbers: Vec<f32>,
        jitter: f32,
    },
    Color {
        numbers: Vec<f32>,
        jitter: f32,
    },
    Point {
        in_world: Vec3,
        space: Space,
        jitter: f32,
    },
    Direction {
        in_world: Vec3,
        space: Space,
        jitter: f32,
        unit: bool,
    },
    Texture(TextureFile),
    Target(TargetRead),
    /// In texels, of the uniform of this name.
    SizeOf(String),
    Matrix {
        to: Space,
        from: Space,
        for_normals: bool,
        /// In place of the camera of the pass that reads it.
        camera: Option<String>,
    },
    FixedMatrix(Mat4),
    /// An array or a struct as it is written: each part by what follows the name in its path. An
    /// exercise has only the parts.
    Parts(Vec<(String, Uniform)>),
    Eye(Space),
    Time,
    /// The number of the frame, from 0.
    Frame,
    Resolution,
    MaterialColor,
    MaterialTexture,
}

/// In the order in which a vertex passes through them.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Space {
    Model,
    #[default]
    World,
    View,
    Clip,
}

impl Uniform {
    /// The same kind of uniform with another value.
    pub fn with(&self, setting: &Setting) -> Result<Uniform, String> {
        let mut changed = self.clone();
        match (&mut changed, setting, setting.numbers()) {
            (Uniform::Texture(texture), Setting::Path(new), _)
                if texture
                    .levels
                    .first()
                    .is_some_and(|first| *first == [new.clone()]) => {}
            (Uniform::Texture(texture), Setting::Path(new), _) => {
                texture.makes_mipmaps = texture.has_mipmaps();
                (texture.levels, texture.generated) = (vec![vec![new.clone()]], None);
            }
            (Uniform::Texture(_), ..) => return Err("it takes an image's path".to_owned()),
            (Uniform::Target(read), Setting::Path(new), _) => read.name = new.clone(),
            (Uniform::Target(_), ..) => return Err("it takes a target's name".to_owned()),
            (Uniform::Color { numbers, .. }, _, new @ [_, _, _]) => {
                numbers[..3].copy_from_slice(new)
            }
            (Uniform::Color { numbers, .. }, _, new @ [_, _, _, _]) => *numbers = new.to_vec(),
            (Uniform::Value { numbers, .. }, _, new) if new.len() == numbers.len() => {
                *numbers = new.to_vec()
            }
            (Uniform::Direction { .. }, _, [0.0, 0.0, 0.0]) => {
                return Err("a direction cannot be zero".to_owned());
            }
            (
                Uniform::Point { in_world, .. } | Uniform::Direction { in_world, .. },
                _,
                &[x, y, z],
            ) => {
                *in_world = Vec3::new(x, y, z);
            }
            _ => {
                return Err(match self.numbers() {
                    Some(numbers) => format!(
                        "it takes {}",
                        crate::verdict::count(numbers.len(), "number")
                    ),
                    None => "the harness works it out, so it cannot be set".to_owned(),
                });
            }
        }
        Ok(changed)
    }

    /// The numbers that a `set` entry would replace.
    pub fn numbers(&self) -> Option<Vec<f32>> {
        match self {
            Uniform::Value { numbers, .. } | Uniform::Color { numbers, .. } => {
                Some(numbers.clone())
            }
            Uniform::Point { in_world, .. } | Uniform::Direction { in_world, .. } => {
                Some(in_world.to_array().into())
            }
            _ => None,
        }
    }

    /// The GLSL types that can take it, the most fitting first.
    pub fn types(&self) -> &'static [&'static str] {
        match self {
            Uniform::Texture(TextureFile {
                kind: TextureKind::Cube,
                ..
            })
            | Uniform::Target(TargetRead { is_cube: true, .. }) => &["samplerCube"],
            Uniform::Texture(TextureFile {
                kind: TextureKind::Volume,
                ..
            }) => &["sampler3D"],
            Uniform::Texture(_) | Uniform::MaterialTexture => &["sampler2D"],
            Uniform::Target(_) => &["sampler2D", "sampler2DShadow"],
            Uniform::Matrix { .. } | Uniform::FixedMatrix(_) => {
                &["mat4", "mat3", "mat4x4", "mat3x3"]
            }
            Uniform::Resolution => &["vec3", "vec2", "vec4", "ivec2"],
            Uniform::SizeOf(_) => &["vec2", "ivec2", "vec3", "float", "int"],
            Uniform::MaterialColor => &["vec4", "vec3"],
            Uniform::Eye(_) => &["vec3", "vec4"],
            _ => match self.numbers().map_or(1, |numbers| numbers.len()) {
                1 => &["float", "int", "uint", "bool"],
                2 => &["vec2", "ivec2"],
                3 => &["vec3", "vec4", "ivec3", "vec2"],
                _ => &["vec4", "vec3", "ivec4", "vec2"],
            },
        }
    }

    /// Moves the value by `noise`, whose components lie between -1 and 1.
    pub(super) fn perturb(&mut self, noise: [f32; 4]) {
        let offset = Vec3::from_slice(&noise);
        let scale = |numbers: &mut [f32], jitter: f32| {
            numbers
                .iter_mut()
                .zip(noise)
                .for_each(|(x, n)| *x *= 1.0 + jitter * n);
        };
        match self {
            Uniform::Value { numbers, jitter } => scale(numbers, *jitter),
            Uniform::Color { numbers, jitter } => scale(&mut numbers[..3], *jitter),
            Uniform::Point {
                in_world, jitter, ..
            } => *in_world += *jitter * offset,
            Uniform::Direction {
                in_world, jitter, ..
            } => {
                *in_world += *jitter * in_world.length() * offset;
            }
            _ => {}
        }
    }
}
