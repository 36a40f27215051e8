//! Turns a manifest into an exercise, or says which of its rules it breaks.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use anyhow::{Context, Result, bail, ensure};

use super::manifest::{self, Manifest, UvOrigin};
use super::{
    Binding, CourseManifest, Draw, Exercise, Files, MeshSource, Object, PLAYGROUND, Pass, Role,
    Setting, StageFile, Uniform, Variant, View, check_name, parse_toml,
};
use crate::scene::Camera;
use crate::shader::Stage;
use crate::verdict::limits::{IMAGE_SIDE, TARGETS};

const GRID_CELLS: u32 = 2048;
const DEFAULT_FOV_DEGREES: f32 = 40.0;

impl Exercise {
    pub(super) fn load(
        name: &str,
        chapter: &str,
        files: Files,
        course: &CourseManifest,
    ) -> Result<Exercise> {
        let (path, text) = (
            files.own().describe("exercise.toml"),
            files.own().text("exercise.toml")?,
        );
        let mut manifest: Manifest = parse_toml(&path, &text)?;
        let mut definition = parse_toml::<toml::Table>(&path, &text)?.to_string();
        for set in manifest.uses.clone() {
            let shared = course.shared.get(&set).cloned();
            let shared =
                shared.with_context(|| format!("{path}: course.toml has no [shared.{set}]"))?;
            definition += &serde_json::to_string(&shared)?;
            manifest.attributes = shared
                .attributes
                .into_iter()
                .chain(manifest.attributes)
                .collect();
            manifest.uniforms = shared
                .uniforms
                .into_iter()
                .chain(manifest.uniforms)
                .collect();
        }
        let exercise = Exercise {
            name: name.to_owned(),
            chapter: chapter.to_owned(),
            pack_seed: course.pack_seed.filter(|_| name != PLAYGROUND),
            definition,
            ..without_parts(&manifest, files)
        };
        with_parts(exercise, manifest).context(path)
    }

    /// The same objects, drawn by a pass whose targets hold their meshes' own normals and UVs.
    pub fn surfaces(&self) -> Result<Exercise> {
        let path = "shaders/viewer/surfaces.toml";
        let manifest: Manifest = parse_toml(path, &self.files.text(path)?)?;
        let passes = manifest
            .passes
            .into_iter()
            .map(|written| pass(self, written));
        Ok(Exercise {
            passes: passes.collect::<Result<_>>()?,
            attributes: manifest.attributes,
            uniforms: manifest.uniforms,
            bindings: BTreeMap::new(),
            ..self.clone()
        })
    }
}

fn without_parts(manifest: &Manifest, files: Files) -> Exercise {
    Exercise {
        name: String::new(),
        chapter: String::new(),
        files,
        pack_seed: None,
        title: manifest.title.clone(),
        hints: manifest.hints.clone(),
        background: manifest.background,
        size: manifest.size,
        threshold: manifest.threshold,
        srgb: manifest.srgb,
        v_from_top: manifest.uv_origin == UvOrigin::Top,
        passes: Vec::new(),
        attributes: manifest.attributes.clone(),
        uniforms: manifest.uniforms.clone(),
        bindings: BTreeMap::new(),
        objects: Vec::new(),
        views: Vec::new(),
        variants: Vec::new(),
        steps: Vec::new(),
        definition: String::new(),
        hash: OnceLock::new(),
    }
}

/// Each part is checked against those before it.
fn with_parts(mut exercise: Exercise, manifest: Manifest) -> Result<Exercise> {
    ensure!(!exercise.title.is_empty(), "`title` is missing");
    ensure!(
        (16..=IMAGE_SIDE).contains(&exercise.size),
        "`size` must be from 16 to {IMAGE_SIDE}"
    );
    let threshold = exercise.threshold;
    ensure!(
        threshold > 0.0 && threshold < 1.0,
        "`threshold` must be between 0 and 1"
    );
    let count = manifest.passes.len();
    for (number, written) in (1..).zip(manifest.passes) {
        let pass = pass(&exercise, written).with_context(|| format!("pass {number}"))?;
        ensure!(
            pass.targets.is_empty() == (number == count),
            "every pass but the last needs `targets`, and the last has none"
        );
        let has_objects = pass.draw == Draw::Screen || !manifest.objects.is_empty();
        ensure!(
            has_objects,
            "pass {number} draws objects, and there is no [[object]]"
        );
        exercise.passes.push(pass);
    }
    let students = exercise
        .passes
        .iter()
        .filter(|pass| pass.is_students())
        .count();
    ensure!(
        students == 1,
        "exactly one [[pass]] must have files under starter/, and {students} do"
    );
    uniforms(&exercise)?;
    for (number, members) in manifest.bindings {
        let parsed = number
            .parse()
            .ok()
            .with_context(|| format!("`{number}` in [bindings] is not a number"))?;
        let binding =
            binding(&exercise, Binding { members }).with_context(|| format!("binding {number}"))?;
        exercise.bindings.insert(parsed, binding);
    }
    for written in &manifest.objects {
        let object =
            object(&exercise, written).with_context(|| format!("object `{}`", written.name))?;
        exercise.objects.push(object);
    }
    ensure!(
        !manifest.views.is_empty(),
        "there is no [[view]], so nothing could be graded"
    );
    distinct("a view", manifest.views.iter().map(|view| &view.name))?;
    for written in &manifest.views {
        let view = view(&exercise, written, &manifest.objects)
            .with_context(|| format!("view `{}`", written.name))?;
        exercise.views.push(view);
    }
    distinct(
        "a variant",
        manifest.variants.iter().map(|variant| &variant.name),
    )?;
    for (at, step) in manifest.steps.iter().enumerate() {
        let name = &step.name;
        ensure!(!name.trim().is_empty(), "a step has no `name`");
        ensure!(
            manifest.steps[..at].iter().all(|other| other.name != *name),
            "two steps are named `{name}`"
        );
        ensure!(
            step.weight
                .is_none_or(|weight| weight > 0.0 && weight.is_finite()),
            "step `{name}`: `weight` must be above 0"
        );
    }
    exercise.steps = manifest.steps;
    for written in manifest.variants {
        let subject = format!("variant `{}`", written.name);
        add_variant(&mut exercise, written).context(subject)?;
    }
    Ok(exercise)
}

fn pass(exercise: &Exercise, mut written: manifest::Pass) -> Result<Pass> {
    if written.draw == Draw::Screen {
        written
            .vertex
            .get_or_insert("shaders/screen.vert".to_owned());
    }
    let mut stages = BTreeMap::new();
    for (stage, path) in
        Stage::ALL
            .into_iter()
            .zip([written.vertex, written.geometry, written.fragment])
    {
        let Some(path) = path else {
            ensure!(stage == Stage::Geometry, "it has no `{}`", stage.name());
            continue;
        };
        exists(exercise, &path)?;
        let file = match path.strip_prefix("starter/") {
            Some(name) => StageFile::Students {
                name: name.to_owned(),
                hand_in: written.hand_in.remove(&stage).unwrap_or_default(),
            },
            None => StageFile::Given(path),
        };
        stages.insert(stage, file);
    }
    written
        .host
        .values()
        .try_for_each(|path| exists(exercise, path))?;
    ensure!(
        written.targets.len() <= TARGETS as usize,
        "it has over {TARGETS} targets"
    );
    Ok(Pass {
        stages,
        hosts: written.host,
        draw: written.draw,
        targets: written.targets,
    })
}

fn uniforms(exercise: &Exercise) -> Result<()> {
    for (name, uniform) in &exercise.uniforms {
        match uniform {
            Uniform::Texture { path, .. } => exists(exercise, path)?,
            Uniform::Target(target) => {
                let filled = exercise
                    .passes
                    .iter()
                    .any(|pass| pass.targets.contains(target));
                ensure!(
                    filled,
                    "`{name}` reads the target `{target}`, which no pass fills"
                );
            }
            _ => {}
        }
    }
    Ok(())
}

fn binding(exercise: &Exercise, binding: Binding) -> Result<Binding> {
    for member in &binding.members {
        let uniform = exercise.uniform(&member.name);
        let uniform = uniform.with_context(|| format!("[uniforms] has no `{}`", member.name))?;
        ensure!(
            uniform.types().contains(&member.ty.as_str()),
            "`{}` cannot be a {}",
            member.name,
            member.ty
        );
    }
    Ok(binding)
}

fn object(exercise: &Exercise, written: &manifest::Object) -> Result<Object> {
    let mesh = match (&written.mesh, written.grid) {
        (Some(path), None) => exists(exercise, path).map(|()| MeshSource::File(path.clone()))?,
        (None, Some(cells @ ..=GRID_CELLS)) => MeshSource::Grid(cells),
        (None, Some(_)) => bail!("`grid` is over {GRID_CELLS}"),
        _ => bail!("it needs either `mesh` or `grid`"),
    };
    let world_from_model = written.world_from_model();
    ensure!(
        world_from_model.determinant().is_normal(),
        "`scale` must not be 0"
    );
    Ok(Object {
        mesh,
        world_from_model,
        set: settings(exercise, &written.set)?,
    })
}

fn view(
    exercise: &Exercise,
    written: &manifest::View,
    objects: &[manifest::Object],
) -> Result<View> {
    ensure!(
        written.points > 0.0 && written.points.is_finite(),
        "`points` must be over 0"
    );
    ensure!(
        written.eye.distance(written.target).is_normal(),
        "`eye` and `target` must differ"
    );
    let fov_degrees = written.fov.unwrap_or(DEFAULT_FOV_DEGREES);
    ensure!(
        fov_degrees > 0.0 && fov_degrees < 180.0,
        "`fov` must be between 0 and 180"
    );
    let index_of = |name: &String| {
        let found = objects.iter().position(|object| object.name == *name);
        found.with_context(|| format!("there is no object `{name}`"))
    };
    Ok(View {
        name: written.name.clone(),
        points: written.points,
        camera: Camera {
            eye: written.eye,
            target: written.target,
            fov_degrees,
            roll_degrees: written.roll,
        },
        time: written.time,
        objects: match &written.objects {
            Some(names) => names.iter().map(index_of).collect::<Result<_>>()?,
            None => (0..objects.len()).collect(),
        },
        set: settings(exercise, &written.set)?,
    })
}

fn settings(
    exercise: &Exercise,
    set: &BTreeMap<String, Setting>,
) -> Result<BTreeMap<String, Setting>> {
    set.iter()
        .try_for_each(|(name, value)| exercise.check_setting(name, value))?;
    Ok(set.clone())
}

fn add_variant(exercise: &mut Exercise, written: manifest::Variant) -> Result<()> {
    let manifest::Variant {
        name,
        credit,
        feedback,
        edits,
        mask,
    } = written;
    let role = match credit {
        Some(1.0) if mask => Role::Mask,
        Some(1.0) => Role::Accepted,
        Some(credit) if !(0.0..1.0).contains(&credit) => bail!("`credit` must be from 0 to 1"),
        _ if feedback.is_empty() => {
            bail!("a mistake needs `feedback`, and a right variant `credit = 1`")
        }
        _ if mask => bail!("`mask` needs a credit of 1"),
        _ => Role::Mistake { credit, feedback },
    };
    let is_packed = exercise.pack_seed.is_some();
    ensure!(is_packed || !edits.is_empty(), "`edits` is missing");
    exercise.variants.push(Variant { name, role, edits });
    if !is_packed {
        exercise.variant(&[exercise.variants.len() - 1])?;
    }
    Ok(())
}

fn exists(exercise: &Exercise, path: &str) -> Result<()> {
    ensure!(
        exercise.files.has(path),
        "{} does not exist",
        exercise.files.describe(path)
    );
    Ok(())
}

fn distinct<'a>(what: &str, names: impl Iterator<Item = &'a String>) -> Result<()> {
    let mut seen = Vec::new();
    for name in names {
        check_name(what, name)?;
        ensure!(
            !seen.contains(&name),
            "`{name}` is the name of {what} twice"
        );
        seen.push(name);
    }
    Ok(())
}
