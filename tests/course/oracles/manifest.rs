//! Reads the keys of the manifests that decide a picture, as docs/manifest.md defines them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use glam::DVec3;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::{Table, Value};

const COURSE: &str = "exercises";

#[derive(Deserialize)]
pub struct Exercise {
    #[serde(skip)]
    pub name: String,
    #[serde(default = "default_background")]
    pub background: DVec3,
    #[serde(default = "default_size")]
    pub size: u32,
    #[serde(default)]
    pub srgb: bool,
    #[serde(default, rename = "use")]
    shared: Vec<String>,
    #[serde(default)]
    pub uniforms: Table,
    #[serde(default)]
    bindings: BTreeMap<String, Vec<String>>,
    #[serde(default)]
    pub camera: BTreeMap<String, LightCamera>,
    #[serde(default)]
    pub object: Vec<Object>,
    pub view: Vec<View>,
}

/// An orthographic one that looks at the origin.
#[derive(Deserialize)]
pub struct LightCamera {
    /// The name of a uniform.
    pub eye: String,
    pub width: f64,
    pub near: f64,
    pub far: f64,
}

#[derive(Deserialize)]
pub struct Object {
    pub name: String,
    pub mesh: Option<String>,
    pub grid: Option<u32>,
    pub sphere: Option<u32>,
    #[serde(default)]
    pub position: DVec3,
    #[serde(default)]
    pub rotation: DVec3,
    pub scale: Option<Value>,
    #[serde(default)]
    pub set: Table,
}

#[derive(Deserialize)]
pub struct View {
    pub name: String,
    pub eye: DVec3,
    #[serde(default)]
    pub target: DVec3,
    #[serde(default = "default_fov")]
    pub fov: f64,
    #[serde(default)]
    pub roll: f64,
    #[serde(default)]
    pub time: f64,
    pub objects: Option<Vec<String>>,
    #[serde(default)]
    pub set: Table,
}

#[derive(Deserialize)]
pub struct Course {
    pub chapter: Vec<Chapter>,
    #[serde(default)]
    shared: BTreeMap<String, Shared>,
}

#[derive(Deserialize)]
pub struct Chapter {
    pub exercises: Vec<String>,
}

#[derive(Deserialize)]
struct Shared {
    #[serde(default)]
    uniforms: Table,
}

impl Exercise {
    pub fn read(name: &str) -> Exercise {
        let mut exercise: Exercise = parse(&Path::new(COURSE).join(name).join("exercise.toml"));
        exercise.name = name.to_owned();
        assert!(!exercise.view.is_empty(), "{name} has no views");
        let course = Course::read();
        for table in &exercise.shared {
            for (uniform, value) in course.shared[table].uniforms.clone() {
                exercise.uniforms.entry(uniform).or_insert(value);
            }
        }
        exercise
    }

    /// Finds a file that the manifest names.
    pub fn locate(&self, path: &str) -> PathBuf {
        let course = Path::new(COURSE);
        let places = [course.join(&self.name), course.into(), PathBuf::new()];
        let found = places.map(|place| place.join(path));
        let found = found.into_iter().find(|file| file.is_file());
        found.unwrap_or_else(|| panic!("{}: there is no file {path}", self.name))
    }

    /// The uniform behind a Vulkan sampler, which the task knows only by its binding number.
    pub fn sampler_at(&self, binding: u32) -> &str {
        let name = self.bindings[&binding.to_string()][0].strip_prefix("sampler2D ");
        name.unwrap_or_else(|| panic!("{}: binding {binding} is no sampler", self.name))
    }
}

impl Course {
    pub fn read() -> Course {
        parse(&Path::new(COURSE).join("course.toml"))
    }
}

/// One number, or a list of them.
pub fn numbers(value: &Value) -> Vec<f64> {
    match value {
        Value::Array(list) => list.iter().flat_map(numbers).collect(),
        Value::Float(number) => vec![*number],
        Value::Integer(number) => vec![*number as f64],
        Value::Boolean(is_set) => vec![f64::from(*is_set)],
        other => panic!("{other:?} is no number"),
    }
}

fn parse<T: DeserializeOwned>(path: &Path) -> T {
    let text = std::fs::read_to_string(path).unwrap_or_else(|cause| {
        panic!(
            "{}: {cause}; run the tests in the repository's root",
            path.display()
        )
    });
    toml::from_str(&text).unwrap_or_else(|cause| panic!("{}: {cause}", path.display()))
}

fn default_background() -> DVec3 {
    DVec3::new(0.16, 0.2, 0.27)
}

fn default_size() -> u32 {
    320
}

fn default_fov() -> f64 {
    40.0
}
