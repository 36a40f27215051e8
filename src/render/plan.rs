//! What one frame draws, as plain data: no OpenGL, and no shader.

use std::collections::BTreeMap;

use glam::Mat4;

use super::replacement::Replacement;
use super::transforms::Transforms;
use crate::course::{
    Draw, Exercise, Files, MeshSource, Object, Setup, Target, TargetRead, TextureFile,
    TextureFormat, Uniform,
};
use crate::scene::{Generated, Sampler};

pub struct FramePlan<'e> {
    /// Where the meshes and images are.
    pub files: &'e Files,
    pub passes: Vec<PassPlan>,
}

pub struct PassPlan {
    pub size: [u32; 2],
    /// At least one.
    pub colors: Vec<Target>,
    /// How its depth is sampled, if that is a target.
    pub depth: Option<Sampler>,
    pub depth_test: bool,
    /// The earlier pass whose depths it starts with.
    pub depth_from: Option<usize>,
    pub draws: Vec<DrawPlan>,
}

/// Each part of the mesh is drawn with these values.
pub struct DrawPlan {
    pub mesh: MeshDescriptor,
    pub instances: u32,
    /// By the uniform's name in the exercise.
    pub values: BTreeMap<String, Value>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MeshDescriptor {
    pub source: MeshSource,
    /// A user's model, to be fitted into the place of the source's.
    pub replacement: Option<Replacement>,
    pub v_from_top: bool,
    /// That of its materials' images.
    pub format: TextureFormat,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ImageDescriptor {
    pub file: TextureFile,
    pub v_from_top: bool,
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
    Target(Attachment),
    /// That of the part being drawn, or white.
    Material,
}

/// A target of an earlier pass, or of any pass of the frame before, and how it is read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Attachment {
    pub pass: usize,
    /// None for the depth.
    pub color: Option<usize>,
    pub is_previous: bool,
    pub sampler: Sampler,
    pub has_mipmaps: bool,
    pub is_cube: bool,
}

pub fn plan<'e>(exercise: &'e Exercise, setup: &Setup, size: [u32; 2]) -> FramePlan<'e> {
    let [red, green, blue] = exercise.background;
    let shown = if setup.mesh.is_some() { 1 } else { usize::MAX };
    let passes = exercise.passes.iter().enumerate().map(|(number, pass)| {
        let draw = |object| draw(exercise, setup, size, number, object);
        let is_drawn = |index: &&usize| pass.objects.as_ref().is_none_or(|own| own.contains(index));
        let objects = setup
            .objects
            .iter()
            .take(shown)
            .filter(is_drawn)
            .filter_map(|&index| exercise.objects.get(index));
        let picture = pass
            .targets
            .is_empty()
            .then(|| cleared_to([red, green, blue, 1.0]));
        let blended = |target: &Target| Target {
            blend: target.blend.or(pass.blend),
            ..target.clone()
        };
        PassPlan {
            size: pass.size(size),
            colors: pass.targets.iter().chain(&picture).map(blended).collect(),
            depth_from: pass
                .depth_from
                .as_ref()
                .and_then(|name| exercise.writer_of(name)),
            depth: pass.depth.as_ref().map(|depth| depth.sampler),
            depth_test: pass.draw == Draw::Objects,
            draws: match pass.draw {
                Draw::Objects => objects.map(Some).map(draw).collect(),
                Draw::Screen => vec![draw(None)],
            },
        }
    });
    FramePlan {
        files: &exercise.files,
        passes: passes.collect(),
    }
}

/// A float target that no pass reads.
pub(super) fn cleared_to(color: [f32; 4]) -> Target {
    let mut target = Target::named("");
    target.sampler.border = color;
    target
}

/// None if the pass of the index `reader` comes too early for it.
fn attachment(exercise: &Exercise, read: &TargetRead, reader: usize) -> Option<Attachment> {
    let pass = exercise
        .writer_of(&read.name)
        .filter(|writer| read.is_previous || *writer < reader)?;
    let (target, color) = exercise.passes[pass].target(&read.name)?;
    Some(Attachment {
        pass,
        color,
        is_previous: read.is_previous,
        sampler: Sampler {
            filter: read.filter.unwrap_or(target.sampler.filter),
            wrap: read.wrap.map_or(target.sampler.wrap, |wrap| [wrap; 2]),
            ..target.sampler
        },
        has_mipmaps: read.has_mipmaps,
        is_cube: read.is_cube,
    })
}

fn draw(
    exercise: &Exercise,
    setup: &Setup,
    size: [u32; 2],
    pass: usize,
    object: Option<&Object>,
) -> DrawPlan {
    let (own, v_from_top) = (&exercise.passes[pass], exercise.v_from_top);
    let under = |camera: Option<&String>| {
        Transforms::new(exercise, setup, camera, object, size, own.size(size))
    };
    let (transforms, uniform) = (under(own.camera.as_ref()), |name: &str| {
        exercise.uniform_in(name, setup, Some(own), object)
    });
    let size_of = |name: &str| match uniform(name)? {
        Uniform::Texture(file) => exercise.files.texture_size(&file).ok(),
        Uniform::Target(read) => {
            let [width, height] = exercise.passes[exercise.writer_of(&read.name)?].size(size);
            Some([width, if read.is_cube { width } else { height }])
        }
        _ => None,
    };
    let numbers = |matrix: Mat4| Value::Numbers(matrix.to_cols_array());
    let value = |name: &str| {
        Some(match uniform(name)? {
            Uniform::Texture(mut file) => {
                if let Some(Generated::Keyboard(keys)) = &mut file.generated {
                    keys.clone_from(&setup.keys);
                }
                let v_from_top = v_from_top != file.is_flipped;
                Value::Texture(TextureSource::Image(ImageDescriptor { file, v_from_top }))
            }
            Uniform::Target(read) => {
                Value::Texture(TextureSource::Target(attachment(exercise, &read, pass)?))
            }
            Uniform::MaterialTexture => Value::Texture(TextureSource::Material),
            Uniform::MaterialColor => Value::MaterialColor,
            Uniform::SizeOf(other) => {
                let [width, height] = size_of(&other)?.map(|side| side as f32);
                numbers(Mat4 {
                    x_axis: [width, height, 1.0, 0.0].into(),
                    ..Mat4::ZERO
                })
            }
            ref matrix @ Uniform::Matrix {
                camera: Some(ref camera),
                ..
            } => numbers(under(Some(camera)).value(matrix)?),
            other => numbers(transforms.value(&other)?),
        })
    };
    DrawPlan {
        instances: object.map_or(1, |object| object.instances),
        mesh: MeshDescriptor {
            source: object.map_or(MeshSource::Screen, |object| object.mesh.clone()),
            replacement: object.and_then(|object| Replacement::new(exercise, setup, object, size)),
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
