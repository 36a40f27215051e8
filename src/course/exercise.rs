//! One exercise as validated data.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use anyhow::Result;
use glam::Mat4;

use super::manifest::{Edit, Inputs};
use super::{Binding, Estimate, Files, FreeConstant, NamedCamera, Pass, Setting, Stream, Uniform};
use crate::scene::Camera;
use crate::verdict::round_points;

static STANDARD: LazyLock<Inputs> = LazyLock::new(|| {
    toml::from_str(include_str!("../../shaders/standard.toml"))
        .expect("the standard inputs are valid")
});

/// docs/manifest.md says what each value means.
#[derive(Clone, Debug)]
pub struct Exercise {
    pub name: String,
    pub chapter: String,
    pub files: Files,
    /// The one seed at which a pack has reference frames.
    pub pack_seed: Option<u64>,
    pub title: String,
    pub hints: Vec<String>,
    pub background: [f32; 3],
    pub size: u32,
    pub threshold: f64,
    pub srgb: bool,
    pub v_from_top: bool,
    /// At least one. Every pass but the last has targets or a depth target.
    pub passes: Vec<Pass>,
    /// These two hold the course's shared entries too.
    pub attributes: BTreeMap<String, Stream>,
    pub uniforms: BTreeMap<String, Uniform>,
    pub bindings: BTreeMap<u32, Binding>,
    pub cameras: BTreeMap<String, NamedCamera>,
    pub objects: Vec<Object>,
    pub views: Vec<View>,
    pub variants: Vec<Variant>,
    /// Empty where the author names none.
    pub steps: Vec<super::manifest::Step>,
    pub free: Vec<FreeConstant>,
    pub estimate: Option<Estimate>,
    /// The manifest and the shared tables that it uses, without comments or layout.
    pub(super) definition: String,
    pub(super) hash: OnceLock<String>,
}

#[derive(Clone, Debug)]
pub struct Object {
    pub mesh: MeshSource,
    pub world_from_model: Mat4,
    pub set: BTreeMap<String, Setting>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum MeshSource {
    File(String),
    /// With this many cells a side.
    Grid(u32),
    /// With this many cells round it.
    Sphere(u32),
    /// The quad of a screen pass.
    Screen,
}

#[derive(Clone, Debug)]
pub struct View {
    pub name: String,
    pub points: f64,
    pub camera: Camera,
    pub time: f32,
    /// Indices into the exercise's objects.
    pub objects: Vec<usize>,
    pub set: BTreeMap<String, Setting>,
}

#[derive(Clone, Debug)]
pub struct Variant {
    pub name: String,
    pub role: Role,
    /// A pack has none.
    pub(super) edits: Vec<Edit>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    /// Another right reading of the task.
    Accepted,
    /// A right one too. Pixels where it differs from the solution are not graded.
    Mask,
    /// A right one that has to hold in every pixel of every view, or in none.
    Whole,
    Mistake {
        /// Where the author gives none, the steps decide.
        credit: Option<f64>,
        feedback: String,
    },
}

impl Variant {
    pub fn is_accepted(&self) -> bool {
        !matches!(self.role, Role::Mistake { .. })
    }
}

impl Exercise {
    pub fn max_points(&self) -> f64 {
        round_points(self.views.iter().map(|view| view.points).sum())
    }

    /// The indices of the passes that have a file of the student's.
    pub fn student_passes(&self) -> impl Iterator<Item = usize> {
        (0..self.passes.len()).filter(|pass| self.passes[*pass].is_students())
    }

    pub fn last_student_pass(&self) -> usize {
        self.student_passes().last().unwrap_or_default()
    }

    /// Whether a right picture may differ from the solution's in more than its accepted pixels.
    pub fn has_choices(&self) -> bool {
        !self.free.is_empty()
            || self.estimate.is_some()
            || self
                .variants
                .iter()
                .any(|variant| variant.role == Role::Whole)
    }

    /// Whether a pass has a target of this name.
    pub(super) fn fills(&self, target: &str) -> bool {
        self.passes.iter().any(|pass| pass.target(target).is_some())
    }

    /// Each with its index.
    pub fn accepted_variants(&self) -> impl Iterator<Item = (usize, &Variant)> {
        let all = self.variants.iter().enumerate();
        all.filter(|(_, variant)| variant.is_accepted())
    }

    pub fn uniform(&self, name: &str) -> Option<&Uniform> {
        self.uniforms
            .get(name)
            .or_else(|| STANDARD.uniforms.get(name))
    }

    /// Each with its name. An exercise's own comes before a standard one of the same name.
    pub fn all_uniforms(&self) -> impl Iterator<Item = (&String, &Uniform)> {
        let standard = STANDARD
            .uniforms
            .iter()
            .filter(|(name, _)| !self.uniforms.contains_key(*name));
        self.uniforms.iter().chain(standard)
    }

    /// The stream that an attribute gets, by its name or else by its location.
    pub fn stream(&self, name: &str, location: Option<u32>) -> Option<Stream> {
        let named = self
            .attributes
            .get(name)
            .or_else(|| STANDARD.attributes.get(name));
        let placed = location.and_then(|location| self.attributes.get(&location.to_string()));
        if self.bindings.is_empty() {
            named.or(placed)
        } else {
            placed.or(named)
        }
        .copied()
    }

    pub fn lesson(&self) -> Result<String> {
        self.files.own().text("README.md")
    }
}

/// Whether every exercise supplies a uniform or an attribute of this name.
pub fn is_standard(name: &str) -> bool {
    STANDARD.uniforms.contains_key(name) || STANDARD.attributes.contains_key(name)
}
