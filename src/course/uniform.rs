//! What a manifest can bind to a uniform.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Setting;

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
    Texture {
        path: String,
        format: TextureFormat,
    },
    Target(String),
    Matrix {
        to: Space,
        from: Space,
        for_normals: bool,
    },
    Eye(Space),
    Time,
    /// Sixtieths of a second.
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TextureFormat {
    #[default]
    Byte,
    Float,
    Srgb,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    value: Option<Setting>,
    color: Option<Setting>,
    point: Option<Vec3>,
    direction: Option<Vec3>,
    texture: Option<String>,
    target: Option<String>,
    #[serde(rename = "in")]
    space: Option<Space>,
    unit: Option<bool>,
    jitter: Option<f32>,
    format: Option<TextureFormat>,
}

impl Uniform {
    /// The same kind of uniform with another value.
    pub fn with(&self, setting: &Setting) -> Result<Uniform, String> {
        let mut changed = self.clone();
        match (&mut changed, setting, setting.numbers()) {
            (Uniform::Texture { path, .. }, Setting::Path(new), _) => *path = new.clone(),
            (Uniform::Texture { .. }, ..) => return Err("it takes an image's path".to_owned()),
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
            Uniform::Texture { .. } | Uniform::Target(_) | Uniform::MaterialTexture => {
                &["sampler2D"]
            }
            Uniform::Matrix { .. } => &["mat4", "mat3", "mat4x4", "mat3x3"],
            Uniform::Resolution => &["vec3", "vec2", "vec4", "ivec2"],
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

    fn from_name(name: &str) -> Option<Uniform> {
        let space = |word: &str| toml::Value::from(word).try_into::<Space>().ok();
        Some(match name {
            "time" => Uniform::Time,
            "frame" => Uniform::Frame,
            "resolution" => Uniform::Resolution,
            "material_color" => Uniform::MaterialColor,
            "material_texture" => Uniform::MaterialTexture,
            _ => match name.split('_').collect::<Vec<_>>()[..] {
                ["eye", "in", word] if word != "clip" => Uniform::Eye(space(word)?),
                ref words @ ([to, "from", from] | ["normal", to, "from", from]) => {
                    Uniform::Matrix {
                        to: space(to)?,
                        from: space(from)?,
                        for_normals: words.len() == 4,
                    }
                }
                _ => return None,
            },
        })
    }

    fn from_table(table: Table) -> Result<Uniform, String> {
        let numbers = |setting: Setting, least: usize| match setting.numbers() {
            numbers if (least..=4).contains(&numbers.len()) => Ok(numbers.to_vec()),
            _ => Err(format!("expected {least} to 4 numbers")),
        };
        let (space, unit) = (table.space.unwrap_or_default(), table.unit.unwrap_or(false));
        let jitter = |default| table.jitter.unwrap_or(default);
        let placed = table.point.is_some() || table.direction.is_some();
        if table.space.is_some() && !placed || space == Space::Clip {
            return Err("`in` takes model, world or view, for a point or a direction".to_owned());
        }
        let format = table.format.unwrap_or_default();
        let Table {
            value,
            color,
            point,
            direction,
            texture,
            target,
            ..
        } = table;
        Ok(match (value, color, point, direction, texture, target) {
            (Some(v), None, None, None, None, None) => Uniform::Value {
                numbers: numbers(v, 1)?,
                jitter: jitter(0.0),
            },
            (None, Some(c), None, None, None, None) => Uniform::Color {
                numbers: numbers(c, 3)?,
                jitter: jitter(0.05),
            },
            (None, None, Some(in_world), None, None, None) => Uniform::Point {
                in_world,
                space,
                jitter: jitter(0.1),
            },
            (None, None, None, Some(in_world), None, None) => Uniform::Direction {
                in_world,
                space,
                jitter: jitter(0.05),
                unit,
            },
            (None, None, None, None, Some(path), None) => Uniform::Texture { path, format },
            (None, None, None, None, None, Some(name)) => Uniform::Target(name),
            _ => {
                return Err(
                    "expected one of value, color, point, direction, texture and target".to_owned(),
                );
            }
        })
    }
}

impl TryFrom<toml::Value> for Uniform {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Uniform, String> {
        let table = match value {
            toml::Value::String(name) => {
                return Uniform::from_name(&name).ok_or(format!(
                    "the harness supplies no `{name}`; it has such as `clip_from_model`, `eye_in_world` and `time`"
                ));
            }
            toml::Value::Table(table) => table,
            number => toml::Table::from_iter([("value".to_owned(), number)]),
        };
        Uniform::from_table(
            table
                .try_into()
                .map_err(|error: toml::de::Error| error.message().to_owned())?,
        )
    }
}
