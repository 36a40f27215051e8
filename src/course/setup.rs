//! Everything besides shaders and size that decides a frame, and how a seed perturbs it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};

use super::{Exercise, Object, Pass, Uniform};
use crate::scene::{Camera, Keys, TextureKind};
use crate::verdict::limits::FRAMES;
use crate::verdict::nearest;

const TURN_DEGREES: f32 = 3.0;
const ZOOM: f32 = 0.03;
const DELAY_SECONDS: f32 = 0.25;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub view: String,
    /// Perturbs the uniforms. The camera and the time already have their share.
    pub seed: u64,
    pub camera: Camera,
    pub time: f32,
    /// Indices into the exercise's objects.
    pub objects: Vec<usize>,
    pub set: BTreeMap<String, Setting>,
    /// A user's model, drawn alone in place of the first object.
    pub mesh: Option<PathBuf>,
    /// The number of the frame, where it does not follow from the time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub frame: Option<u32>,
    #[serde(default, skip_serializing_if = "Keys::is_empty")]
    pub keys: Keys,
}

impl Setup {
    /// The same with no frame before it, and so quick to draw.
    pub fn first_frame(&self) -> Setup {
        Setup {
            frame: Some(0),
            ..self.clone()
        }
    }
}

/// A value that replaces a uniform's own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a number, a list of numbers or a path")]
pub enum Setting {
    Number(f32),
    List(Vec<f32>),
    /// Or the name of a target.
    Path(String),
    Switch(bool),
}

impl Setting {
    pub fn numbers(&self) -> &[f32] {
        match self {
            Setting::Number(number) => std::slice::from_ref(number),
            Setting::List(numbers) => numbers,
            Setting::Path(_) => &[],
            Setting::Switch(true) => &[1.0],
            Setting::Switch(false) => &[0.0],
        }
    }
}

impl Exercise {
    /// Seed 0 gives the view as it is written.
    pub fn setup(&self, view: usize, seed: u64) -> Setup {
        let view = &self.views[view];
        let (mut camera, mut time) = (view.camera, view.time);
        if seed != 0 {
            let [yaw, pitch, zoom, delay] = noise(seed, &view.name, "the camera");
            camera.orbit(TURN_DEGREES * yaw, TURN_DEGREES * pitch, 1.0 + ZOOM * zoom);
            time += DELAY_SECONDS * delay.abs();
        }

        Setup {
            view: view.name.clone(),
            seed,
            camera,
            time,
            objects: view.objects.clone(),
            set: view.set.clone(),
            mesh: None,
            frame: None,
            keys: Keys::default(),
        }
    }

    pub fn setups(&self, seed: u64) -> Vec<Setup> {
        (0..self.views.len())
            .map(|view| self.setup(view, seed))
            .collect()
    }

    /// It is negative before the time 0.
    pub fn frame_number(&self, setup: &Setup) -> f32 {
        setup
            .frame
            .map_or((setup.time * self.frame_rate).floor(), |frame| frame as f32)
    }

    /// Refuses a time that takes too many frames to reach.
    pub fn check_time(&self, time: f32) -> Result<()> {
        ensure!(
            !self.has_feedback() || time * self.frame_rate < FRAMES as f32,
            "each frame reads the one before, and {time} s is over the limit of {FRAMES} frames"
        );
        Ok(())
    }

    pub fn view_index(&self, name: &str) -> Result<usize> {
        let names: Vec<_> = self.views.iter().map(|view| view.name.as_str()).collect();
        let found = names.iter().position(|view| *view == name);
        found.with_context(|| {
            format!(
                "{} has no view `{name}`; it has {}",
                self.name,
                names.join(", ")
            )
        })
    }

    /// The uniform as `setup` has it, in one pass and for one object.
    pub fn uniform_in(
        &self,
        name: &str,
        setup: &Setup,
        pass: Option<&Pass>,
        object: Option<&Object>,
    ) -> Option<Uniform> {
        let declared = self.uniform_of(pass, name)?;
        let setting = pass
            .and_then(|pass| pass.set.get(name))
            .or(setup.set.get(name))
            .or_else(|| object?.set.get(name));
        let mut uniform = setting
            .and_then(|s| declared.with(s).ok())
            .unwrap_or_else(|| declared.clone());
        if setup.seed != 0 {
            uniform.perturb(noise(setup.seed, &setup.view, name));
        }
        Some(uniform)
    }

    /// Refuses a setting that the uniform cannot take.
    pub fn check_setting(&self, name: &str, setting: &Setting) -> Result<()> {
        let Some(uniform) = self.uniform(name) else {
            let known = self.uniforms.keys().map(String::as_str);
            let hint = nearest(name, known).map(|other| format!("; did you mean `{other}`?"));
            bail!(
                "{} has no uniform `{name}`{}",
                self.name,
                hint.unwrap_or_default()
            );
        };
        match uniform
            .with(setting)
            .map_err(|why| anyhow!("cannot set `{name}`: {why}"))?
        {
            Uniform::Texture(ref texture)
                if let Some(path) = texture.paths().find(|path| !self.files.has(path)) =>
            {
                bail!("cannot set `{name}`: {path} does not exist")
            }
            Uniform::Texture(texture) if texture.kind != TextureKind::Flat => {
                self.files
                    .texture_size(&texture)
                    .with_context(|| format!("cannot set `{name}`"))?;
            }
            Uniform::Target(read) if self.writer_of(&read.name).is_none() => {
                bail!("cannot set `{name}`: no pass fills `{}`", read.name)
            }
            _ => {}
        }
        Ok(())
    }
}

/// Four numbers from -1 to 1. A hash, unlike a library's generator, is the same in every release.
fn noise(seed: u64, view: &str, subject: &str) -> [f32; 4] {
    let hash = blake3::hash(format!("{seed} {view} {subject}").as_bytes());
    let (pairs, _) = hash.as_bytes().as_chunks();
    std::array::from_fn(|index| f32::from(i16::from_le_bytes(pairs[index])) / 32768.0)
}
