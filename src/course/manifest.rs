//! The keys of `course.toml` and `exercise.toml`, as docs/manifest.md lists them and before any check.

use std::collections::BTreeMap;

use glam::{EulerRot, Mat4, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::bindings::Member;
use super::{Setting, Uniform};
use crate::shader::Stage;

#[derive(Clone, Debug, Deserialize)]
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
#[serde(rename_all = "lowercase")]
pub enum Stream {
    Position,
    Normal,
    Tangent,
    Binormal,
    Uv,
    Color,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Pass {
    pub vertex: Option<String>,
    pub geometry: Option<String>,
    pub fragment: Option<String>,
    pub draw: Draw,
    pub targets: Vec<String>,
    pub host: BTreeMap<Stage, String>,
    pub hand_in: BTreeMap<Stage, Vec<String>>,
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
}

/// A part of the task that earns its own points.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub name: String,
    /// The variable, function or output of the solution that holds its result.
    pub value: String,
    pub weight: Option<f64>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Edit {
    pub file: Option<String>,
    pub find: String,
    pub replace: String,
}
