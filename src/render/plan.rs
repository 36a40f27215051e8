//! What one frame draws, as plain data: no OpenGL, and no shader.

use std::collections::BTreeMap;
use std::path::PathBuf;

use glam::Mat4;

use super::transforms::Transforms;
use crate::course::{Draw, Exercise, Files, MeshSource, Object, Setup, TextureFormat, Uniform};

pub struct FramePlan<'e> {
    /// Where the meshes and images are.
    pub files: &'e Files,
    pub size: [u32; 2],
    pub passes: Vec<PassPlan>,
}

pub struct PassPlan {
    pub color_attachments: usize,
    pub clear: [f32; 4],
    pub depth_test: bool,
    pub draws: Vec<DrawPlan>,
}

/// Each part of the mesh is drawn with these values.
pub struct DrawPlan {
    pub mesh: MeshDescriptor,
    /// By the uniform's name in the exercise.
    pub values: BTreeMap<String, Value>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MeshDescriptor {
    pub source: MeshSource,
    /// A user's model, to be fitted into the place of the source's.
    pub replacement: Option<PathBuf>,
    pub v_from_top: bool,
    /// That of its materials' images.
    pub format: TextureFormat,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ImageDescriptor {
    pub path: String,
    pub v_from_top: bool,
    pub format: TextureFormat,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A matrix's columns in turn, or a vector of four and then zeros.
    Numbers([f32; 16]),
    /// That of the part being drawn.
    MaterialColor,
    Texture(TextureSource),
}

#[derive(Clone, Debug, PartialEq)]
pub enum TextureSource {
    Image(ImageDescriptor),
    /// An attachment of an earlier pass.
    Target {
        pass: usize,
        index: usize,
    },
    /// That of the part being drawn, or white.
    Material,
}

pub fn plan<'e>(exercise: &'e Exercise, setup: &Setup, size: [u32; 2]) -> FramePlan<'e> {
    let [red, green, blue] = exercise.background;
    let shown = if setup.mesh.is_some() { 1 } else { usize::MAX };
    let objects = setup
        .objects
        .iter()
        .filter_map(|&index| exercise.objects.get(index))
        .take(shown);
    let passes = exercise.passes.iter().enumerate().map(|(number, pass)| {
        let draw = |object| draw(exercise, setup, size, number, object);
        PassPlan {
            color_attachments: pass.targets.len().max(1),
            clear: if pass.targets.is_empty() {
                [red, green, blue, 1.0]
            } else {
                [0.0; 4]
            },
            depth_test: pass.draw == Draw::Objects,
            draws: match pass.draw {
                Draw::Objects => objects.clone().map(Some).map(draw).collect(),
                Draw::Screen => vec![draw(None)],
            },
        }
    });
    FramePlan {
        files: &exercise.files,
        size,
        passes: passes.collect(),
    }
}

/// The attachment that holds a target, if a pass before `reader` fills it.
pub(super) fn earlier_target(
    exercise: &Exercise,
    name: &str,
    reader: usize,
) -> Option<TextureSource> {
    exercise.passes[..reader]
        .iter()
        .enumerate()
        .find_map(|(pass, each)| {
            let index = each.targets.iter().position(|target| target == name)?;
            Some(TextureSource::Target { pass, index })
        })
}

fn draw(
    exercise: &Exercise,
    setup: &Setup,
    size: [u32; 2],
    pass: usize,
    object: Option<&Object>,
) -> DrawPlan {
    let transforms = Transforms::new(setup, object, size);
    let v_from_top = exercise.v_from_top;
    let value = |name: &str| {
        Some(match exercise.uniform_in(name, setup, object)? {
            Uniform::Texture { path, format } => {
                Value::Texture(TextureSource::Image(ImageDescriptor {
                    path,
                    v_from_top,
                    format,
                }))
            }
            Uniform::Target(target) => Value::Texture(earlier_target(exercise, &target, pass)?),
            Uniform::MaterialTexture => Value::Texture(TextureSource::Material),
            Uniform::MaterialColor => Value::MaterialColor,
            uniform => Value::Numbers(
                transforms
                    .value(&uniform)
                    .as_ref()
                    .map(Mat4::to_cols_array)?,
            ),
        })
    };
    DrawPlan {
        mesh: MeshDescriptor {
            source: object.map_or(MeshSource::Screen, |object| object.mesh.clone()),
            replacement: object.and(setup.mesh.clone()),
            v_from_top: v_from_top && object.is_some(),
            format: if exercise.srgb {
                TextureFormat::Srgb
            } else {
                TextureFormat::Byte
            },
        },
        values: exercise
            .all_uniforms()
            .filter_map(|(name, _)| Some((name.clone(), value(name)?)))
            .collect(),
    }
}
