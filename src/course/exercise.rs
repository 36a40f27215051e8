//! One exercise as validated data.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use anyhow::{Context, Result};
use glam::Mat4;

use super::manifest::{Edit, Inputs};
use super::uniform_table::by_path;
use super::{
    Binding, Count, Estimate, Files, FreeConstant, NamedCamera, PLAYGROUND, Pass, Setting, Stream,
    Uniform, Wiring,
};
use crate::scene::Camera;
use crate::verdict::round_points;

static STANDARD: LazyLock<Inputs> = LazyLock::new(|| {
    let inputs: Inputs = toml::from_str(include_str!("../../shaders/standard.toml"))
        .expect("the standard inputs are valid");
    Inputs {
        uniforms: by_path(inputs.uniforms),
        ..inputs
    }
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
    pub frame_rate: f32,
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
    pub count: Option<Count>,
    /// That of the project that the playground runs.
    pub wiring: Option<Wiring>,
    /// The manifest and the shared tables that it uses, without comments or layout.
    pub(super) definition: String,
    pub(super) hash: OnceLock<String>,
}

#[derive(Clone, Debug)]
pub struct Object {
    pub mesh: MeshSource,
    pub world_from_model: Mat4,
    pub instances: u32,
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
    /// A right one at an end of what the student may choose. So is all that lies between such ones.
    Bound,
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

    pub fn is_playground(&self) -> bool {
        self.name == PLAYGROUND
    }

    /// How many passes, from the first, it takes to fill every target that the next frame reads.
    pub fn fed_back_passes(&self) -> usize {
        let all = self
            .uniforms
            .values()
            .chain(self.passes.iter().flat_map(|pass| pass.uniforms.values()));
        let writers = all.filter_map(|uniform| match uniform {
            Uniform::Target(read) if read.is_previous => self.writer_of(&read.name),
            _ => None,
        });
        writers.max().map_or(0, |last| last + 1)
    }

    pub fn has_feedback(&self) -> bool {
        self.fed_back_passes() > 0
    }

    /// The pass of this index, and the later ones that run the same files.
    pub fn uses_of(&self, first: usize) -> impl Iterator<Item = usize> {
        (first..self.passes.len()).filter(move |pass| self.first_use(*pass) == first)
    }

    /// The index of the first pass that runs the same files as this one. The slots are that pass's.
    pub fn first_use(&self, pass: usize) -> usize {
        self.passes[pass].repeats.unwrap_or(pass)
    }

    /// The indices of the passes that have a file of the student's, and are the first to run it.
    pub fn student_passes(&self) -> impl Iterator<Item = usize> {
        (0..self.passes.len())
            .filter(|pass| self.passes[*pass].is_students() && self.first_use(*pass) == *pass)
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

    /// The index of the first pass that has a target of this name.
    pub fn writer_of(&self, target: &str) -> Option<usize> {
        self.passes
            .iter()
            .position(|pass| pass.target(target).is_some())
    }

    /// `name` is a pass's number from 1, a target's name, or a project's name for it.
    pub fn pass_index(&self, name: &str) -> Result<usize> {
        let numbered = name
            .parse::<usize>()
            .ok()
            .and_then(|number| number.checked_sub(1));
        let found = numbered
            .or_else(|| self.writer_of(name))
            .or_else(|| self.wiring.as_ref()?.find(name));
        let count = self.passes.len();
        found.filter(|index| *index < count).with_context(|| {
            format!(
                "there is no pass `{name}`; give a target's name, or a number from 1 to {count}"
            )
        })
    }

    /// Each with its index.
    pub fn accepted_variants(&self) -> impl Iterator<Item = (usize, &Variant)> {
        let all = self.variants.iter().enumerate();
        all.filter(|(_, variant)| variant.is_accepted())
    }

    /// The known mistakes, each with its index.
    pub fn mistaken_variants(&self) -> impl Iterator<Item = (usize, &Variant)> {
        let all = self.variants.iter().enumerate();
        all.filter(|(_, variant)| !variant.is_accepted())
    }

    /// The indices of the accepted variants that have this role.
    pub fn accepted_as(&self, role: Role) -> impl Iterator<Item = usize> {
        self.accepted_variants()
            .filter(move |(_, variant)| variant.role == role)
            .map(|(index, _)| index)
    }

    pub fn uniform(&self, name: &str) -> Option<&Uniform> {
        self.uniforms
            .get(name)
            .or_else(|| STANDARD.uniforms.get(name))
    }

    /// As one pass has it.
    pub fn uniform_of<'a>(&'a self, pass: Option<&'a Pass>, name: &str) -> Option<&'a Uniform> {
        pass.and_then(|pass| pass.uniforms.get(name))
            .or_else(|| self.uniform(name))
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
}

/// Whether every exercise supplies a uniform or an attribute of this name.
pub fn is_standard(name: &str) -> bool {
    STANDARD.uniforms.contains_key(name) || STANDARD.attributes.contains_key(name)
}
