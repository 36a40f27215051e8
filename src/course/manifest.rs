//! The keys of `course.toml` and `exercise.toml`, as docs/manifest.md lists them and before any check.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use glam::{EulerRot, Mat4, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::bindings::Member;
use super::{Blend, Count, Estimate, FreeConstant, NamedCamera, Setting, Target, Uniform};
use crate::scene::Vertex;
use crate::shader::Stage;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CourseManifest {
    /// Checked before the other keys are read, since a later format may have new ones.
    #[serde(rename = "format")]
    _format: u32,
    pub title: String,
    pub pack_seed: Option<u64>,
    #[serde(default, rename = "chapter")]
    pub chapters: Vec<Chapter>,
    #[serde(default)]
    pub shared: BTreeMap<String, Inputs>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Chapter {
    pub title: String,
    pub exercises: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Inputs {
    pub attributes: BTreeMap<String, Stream>,
    pub uniforms: BTreeMap<String, Uniform>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Manifest {
    pub title: String,
    pub hints: Vec<String>,
    pub background: [f32; 3],
    pub size: u32,
    pub threshold: f64,
    pub srgb: bool,
    pub frame_rate: f32,
    pub uv_origin: UvOrigin,
    #[serde(rename = "use")]
    pub uses: Vec<String>,
    #[serde(rename = "pass")]
    pub passes: Vec<Pass>,
    pub attributes: BTreeMap<String, Stream>,
    pub uniforms: BTreeMap<String, Uniform>,
    pub bindings: BTreeMap<String, Vec<Member>>,
    #[serde(rename = "object")]
    pub objects: Vec<Object>,
    #[serde(rename = "view")]
    pub views: Vec<View>,
    #[serde(rename = "variant")]
    pub variants: Vec<Variant>,
    #[serde(rename = "step")]
    pub steps: Vec<Step>,
    #[serde(rename = "camera")]
    pub cameras: BTreeMap<String, NamedCamera>,
    pub free: Vec<FreeConstant>,
    pub estimate: Option<Estimate>,
    pub count: Option<Count>,
}

impl Manifest {
    pub fn object_indices(&self, names: &[String]) -> Result<Vec<usize>> {
        let index_of = |name: &String| {
            let found = self.objects.iter().position(|object| object.name == *name);
            found.with_context(|| format!("there is no object `{name}`"))
        };
        names.iter().map(index_of).collect()
    }
}

impl Default for Manifest {
    fn default() -> Manifest {
        Manifest {
            title: String::new(),
            hints: Vec::new(),
            background: [0.16, 0.2, 0.27],
            size: 320,
            threshold: 0.001,
            srgb: false,
            frame_rate: 60.0,
            uv_origin: UvOrigin::Bottom,
            uses: Vec::new(),
            passes: Vec::new(),
            attributes: BTreeMap::new(),
            uniforms: BTreeMap::new(),
            bindings: BTreeMap::new(),
            objects: Vec::new(),
            views: Vec::new(),
            variants: Vec::new(),
            steps: Vec::new(),
            cameras: BTreeMap::new(),
            free: Vec::new(),
            estimate: None,
            count: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum UvOrigin {
    Bottom,
    Top,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stream {
    Position,
    Normal,
    Tangent,
    Binormal,
    Uv,
    Color,
    /// These three have a w of 0.
    NormalDirection,
    TangentDirection,
    BinormalDirection,
}

impl Stream {
    pub fn of(self, vertex: &Vertex) -> &[f32] {
        match self {
            Stream::Position => &vertex.position,
            Stream::Normal | Stream::NormalDirection => &vertex.normal,
            Stream::Tangent | Stream::TangentDirection => &vertex.tangent,
            Stream::Binormal | Stream::BinormalDirection => &vertex.binormal,
            Stream::Uv => &vertex.uv,
            Stream::Color => &vertex.color,
        }
    }

    /// Its fourth component, where the vertex has none.
    pub fn w(self) -> f32 {
        f32::from(!matches!(
            self,
            Stream::NormalDirection | Stream::TangentDirection | Stream::BinormalDirection
        ))
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Pass {
    pub vertex: Option<Paths>,
    pub control: Option<Paths>,
    pub evaluation: Option<Paths>,
    pub geometry: Option<Paths>,
    pub fragment: Option<Paths>,
    pub draw: Draw,
    pub targets: Vec<Target>,
    pub depth: Option<Target>,
    pub depth_from: Option<String>,
    pub blend: Option<Blend>,
    pub size: Option<[u32; 2]>,
    pub scale: Option<f32>,
    pub camera: Option<String>,
    pub objects: Option<Vec<String>>,
    pub set: BTreeMap<String, Setting>,
    pub host: BTreeMap<Stage, String>,
    pub hand_in: BTreeMap<Stage, Vec<String>>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "expected a file, or a list of files")]
pub enum Paths {
    One(String),
    Several(Vec<String>),
}

impl Paths {
    pub fn all(&self) -> &[String] {
        match self {
            Paths::One(path) => std::slice::from_ref(path),
            Paths::Several(paths) => paths,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Draw {
    #[default]
    Objects,
    Screen,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Object {
    pub name: String,
    pub mesh: Option<String>,
    pub grid: Option<u32>,
    pub sphere: Option<u32>,
    pub instances: Option<u32>,
    position: Vec3,
    rotation: Vec3,
    scale: Option<Scale>,
    pub set: BTreeMap<String, Setting>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(untagged, expecting = "expected one number or three")]
enum Scale {
    Even(f32),
    Uneven(Vec3),
}

impl Object {
    pub fn world_from_model(&self) -> Mat4 {
        let scale = match self.scale {
            None => Vec3::ONE,
            Some(Scale::Even(scale)) => Vec3::splat(scale),
            Some(Scale::Uneven(scale)) => scale,
        };
        let [x, y, z] = self.rotation.to_array().map(f32::to_radians);
        let rotation = Quat::from_euler(EulerRot::YXZ, y, x, z);
        Mat4::from_scale_rotation_translation(scale, rotation, self.position)
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct View {
    pub name: String,
    pub points: f64,
    pub eye: Vec3,
    #[serde(default)]
    pub target: Vec3,
    pub fov: Option<f32>,
    #[serde(default)]
    pub roll: f32,
    #[serde(default)]
    pub time: f32,
    pub objects: Option<Vec<String>>,
    #[serde(default)]
    pub set: BTreeMap<String, Setting>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Variant {
    pub name: String,
    pub credit: Option<f64>,
    #[serde(default)]
    pub feedback: String,
    /// A pack has none.
    #[serde(default)]
    pub edits: Vec<Edit>,
    #[serde(default)]
    pub mask: bool,
    #[serde(default)]
    pub whole: bool,
    #[serde(default)]
    pub bound: bool,
}

/// A part of the task that earns its own points.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub name: String,
    /// The variable, function or output of the solution that holds its result.
    pub value: String,
    pub weight: Option<f64>,
    pub hint: Option<String>,
    /// From 1. Without it, the student's last.
    pub pass: Option<usize>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Edit {
    pub file: Option<String>,
    pub find: String,
    pub replace: String,
}
