//! One pass as validated data, and the rules that its table in a manifest must keep.

use std::collections::BTreeMap;

use anyhow::{Context, Result};

use super::manifest::{self, Manifest};
use super::misuse::{Under, require};
use super::{Blend, Draw, Exercise, Setting, Target, TargetFormat, Uniform};
use crate::shader::{Slot, Stage};
use crate::verdict::limits::{IMAGE_SIDE, TARGETS};

#[derive(Clone, Debug)]
pub struct Pass {
    /// The files of each stage, in order. There is always a vertex and a fragment stage.
    pub stages: BTreeMap<Stage, Vec<StageFile>>,
    pub hosts: BTreeMap<Stage, String>,
    pub draw: Draw,
    pub targets: Vec<Target>,
    pub depth: Option<Target>,
    /// An earlier pass's depth target, which this one starts from.
    pub depth_from: Option<String>,
    /// For the picture, and for targets that have none of their own.
    pub blend: Option<Blend>,
    /// The earlier pass whose files it runs again.
    pub repeats: Option<usize>,
    pub(super) size: Option<[u32; 2]>,
    scale: f32,
    /// One of the exercise's cameras, in place of the view's.
    pub camera: Option<String>,
    /// Indices into the exercise's objects, if it draws only some.
    pub objects: Option<Vec<usize>>,
    pub set: BTreeMap<String, Setting>,
    /// In place of the exercise's own of the same names.
    pub uniforms: BTreeMap<String, Uniform>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum StageFile {
    /// With its path.
    Given(String),
    Students {
        /// The starter's file name.
        name: String,
        /// Other names that students give the file start with one of these.
        hand_in: Vec<String>,
    },
}

impl Pass {
    pub fn is_students(&self) -> bool {
        Stage::ALL.into_iter().any(|stage| self.asks_for(stage))
    }

    /// Whether the student writes any file of the stage.
    pub fn asks_for(&self, stage: Stage) -> bool {
        let mut files = self.stages.get(&stage).into_iter().flatten();
        files.any(|file| matches!(file, StageFile::Students { .. }))
    }

    /// The path of a file that is not the student's to write.
    pub fn given(&self, Slot { stage, part, .. }: Slot) -> Option<&str> {
        self.stages.get(&stage)?.get(part)?.given()
    }

    pub fn given_paths(&self) -> impl Iterator<Item = &str> {
        self.stages.values().flatten().filter_map(StageFile::given)
    }

    /// Only the last pass does.
    pub fn draws_picture(&self) -> bool {
        self.targets.is_empty() && self.depth.is_none()
    }

    pub fn blends(&self) -> bool {
        self.blend.is_some() || self.targets.iter().any(|target| target.blend.is_some())
    }

    /// The target of this name, and its place among the colours unless it is the depth.
    pub fn target(&self, name: &str) -> Option<(&Target, Option<usize>)> {
        let colors = self.targets.iter().zip((0..).map(Some));
        colors
            .chain(self.depth.iter().zip([None]))
            .find(|(target, _)| target.name == name)
    }

    /// Of its targets, in a frame of this size.
    pub fn size(&self, frame: [u32; 2]) -> [u32; 2] {
        let scaled = |side: u32| ((side as f32 * self.scale).round() as u32).clamp(1, IMAGE_SIDE);
        self.size.unwrap_or(frame.map(scaled))
    }

    pub(super) fn load(
        exercise: &Exercise,
        manifest: &Manifest,
        mut written: manifest::Pass,
    ) -> Result<Pass> {
        if written.draw == Draw::Screen {
            written
                .vertex
                .get_or_insert(manifest::Paths::One("shaders/screen.vert".to_owned()));
        }
        let stages = stages(exercise, &mut written)?;
        for path in written.host.values() {
            exercise.files.must_have(path).under("host")?;
        }
        require(
            written.targets.len() <= TARGETS as usize,
            "targets",
            format!("it has over {TARGETS} targets"),
        )?;
        if let Some(depth) = &mut written.depth {
            require(
                written.draw == Draw::Objects,
                "depth",
                "a screen pass has no depth",
            )?;
            let is_plain =
                depth.format == TargetFormat::Rgba32f && depth.sampler.border == [0.0; 4];
            require(
                is_plain,
                "depth",
                "a depth target takes no `format` or `clear`",
            )?;
            depth.sampler.border = [1.0; 4];
        }
        let sides = written
            .size
            .into_iter()
            .flatten()
            .all(|side| (1..=IMAGE_SIDE).contains(&side));
        require(
            sides,
            "size",
            format!("each side of `size` must be from 1 to {IMAGE_SIDE}"),
        )?;
        let scale = written.scale.unwrap_or(1.0);
        require(
            scale > 0.0 && scale <= 4.0,
            "scale",
            "`scale` must be over 0, and at most 4",
        )?;
        require(
            written.scale.is_none() || written.size.is_none(),
            "scale",
            "it takes `size` or `scale`, and not both",
        )?;
        written
            .camera
            .iter()
            .try_for_each(|name| exercise.must_have_camera(name))
            .under("camera")?;
        let objects = written
            .objects
            .as_deref()
            .map(|names| manifest.object_indices(names));
        let is_same = |earlier: &Pass| {
            earlier.is_students() && earlier.stages == stages && earlier.hosts == written.host
        };
        let repeats = exercise.passes.iter().position(is_same);
        let pass = Pass {
            stages,
            repeats,
            depth_from: written.depth_from,
            blend: written.blend,
            uniforms: BTreeMap::new(),
            objects: objects.transpose().under("objects")?,
            hosts: written.host,
            draw: written.draw,
            targets: written.targets,
            depth: written.depth,
            size: written.size,
            scale,
            camera: written.camera,
            set: written.set,
        };
        let key = if pass.size.is_some() { "size" } else { "scale" };
        require(
            !pass.draws_picture() || pass.size.is_none() && scale == 1.0,
            key,
            "only a pass with targets has a size of its own",
        )?;
        pass.check_against(&exercise.passes)?;
        Ok(pass)
    }

    fn check_against(&self, earlier: &[Pass]) -> Result<()> {
        let is_as_large = |other: &Pass| (other.size, other.scale) == (self.size, self.scale);
        if let Some(name) = &self.depth_from {
            let has_it =
                |pass: &&Pass| pass.depth.as_ref().is_some_and(|depth| depth.name == *name);
            let source = earlier.iter().find(has_it);
            require(
                self.draw == Draw::Objects,
                "depth_from",
                "a screen pass has no depth",
            )?;
            require(
                source.is_some(),
                "depth_from",
                format!("no earlier pass has the `depth` `{name}`"),
            )?;
            require(
                source.is_some_and(is_as_large),
                "depth_from",
                format!("`{name}` has another size than this pass"),
            )?;
        }
        let is_alike = |first: &Pass| {
            is_as_large(first)
                && (first.draw, first.targets.len(), first.blends())
                    == (self.draw, self.targets.len(), self.blends())
        };
        require(
            self.repeats.is_none_or(|first| is_alike(&earlier[first])),
            "fragment",
            "a pass that runs an earlier one's files needs its `draw`, its size, its blending and as many targets",
        )
    }
}

impl StageFile {
    fn given(&self) -> Option<&str> {
        match self {
            StageFile::Given(path) => Some(path),
            StageFile::Students { .. } => None,
        }
    }
}

fn stages(
    exercise: &Exercise,
    written: &mut manifest::Pass,
) -> Result<BTreeMap<Stage, Vec<StageFile>>> {
    let listed = [
        &written.vertex,
        &written.control,
        &written.evaluation,
        &written.geometry,
        &written.fragment,
    ];
    let mut stages = BTreeMap::new();
    for (stage, paths) in Stage::ALL.into_iter().zip(listed) {
        let (key, paths) = (
            stage.name(),
            paths.as_ref().map_or(&[][..], manifest::Paths::all),
        );
        let mut files = Vec::new();
        for path in paths {
            exercise.files.must_have(path).under(key)?;
            files.push(match path.strip_prefix("starter/") {
                Some(name) => StageFile::Students {
                    name: name.to_owned(),
                    hand_in: Vec::new(),
                },
                None => StageFile::Given(path.clone()),
            });
        }
        if let Some(StageFile::Students { hand_in, .. }) =
            files.iter_mut().rfind(|file| file.given().is_none())
        {
            *hand_in = written.hand_in.remove(&stage).unwrap_or_default();
        }
        stages.extend((!files.is_empty()).then_some((stage, files)));
    }
    for stage in [Stage::Vertex, Stage::Fragment] {
        stages
            .get(&stage)
            .with_context(|| format!("it has no `{}`", stage.name()))?;
    }
    let is_whole = stages.contains_key(&Stage::Evaluation) || !stages.contains_key(&Stage::Control);
    require(
        is_whole,
        "control",
        "a control stage needs an `evaluation` stage after it",
    )?;
    Ok(stages)
}
