//! Turns a manifest into an exercise, or says which of its rules it breaks, and where.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use anyhow::{Context, Result, bail, ensure};

use super::camera::{check_eye, check_fov};
use super::manifest::{self, Manifest, UvOrigin};
use super::misuse::{Document, Under, located, require};
use super::uniform_table::by_path;
use super::{
    Binding, CourseManifest, Draw, Exercise, Files, FreeConstant, MeshSource, Object, Pass, Role,
    Setting, Uniform, Variant, View, check_name, free, parse_toml,
};
use crate::scene::Camera;
use crate::verdict::limits::{IMAGE_SIDE, INSTANCES};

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
        let mut documents = vec![Document {
            path,
            text,
            within: Vec::new(),
        }];
        manifest.uniforms = by_path(manifest.uniforms);
        for set in manifest.uses.clone() {
            let shared = course
                .shared
                .get(&set)
                .cloned()
                .with_context(|| format!("course.toml has no [shared.{set}]"));
            let shared = shared
                .under("use")
                .map_err(|error| located(error, &documents))?;
            definition += &serde_json::to_string(&shared)?;
            manifest.attributes = shared
                .attributes
                .into_iter()
                .chain(manifest.attributes)
                .collect();
            manifest.uniforms = by_path(shared.uniforms)
                .into_iter()
                .chain(manifest.uniforms)
                .collect();
            documents.push(Document {
                path: files.describe("course.toml"),
                text: files.text("course.toml")?,
                within: vec!["shared".to_owned(), set],
            });
        }
        let exercise = Exercise {
            name: name.to_owned(),
            chapter: chapter.to_owned(),
            pack_seed: course.pack_seed,
            definition,
            ..without_parts(&manifest, files)
        };
        with_parts(exercise, &manifest).map_err(|error| located(error, &documents))
    }

    /// The same objects, drawn by a pass whose targets hold their meshes' own normals and UVs.
    pub fn surfaces(&self) -> Result<Exercise> {
        let path = "shaders/viewer/surfaces.toml";
        let manifest: Manifest = parse_toml(path, &self.files.text(path)?)?;
        let passes = manifest
            .passes
            .iter()
            .map(|written| Pass::load(self, &manifest, written.clone()));
        Ok(Exercise {
            passes: passes.collect::<Result<_>>()?,
            wiring: None,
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
        frame_rate: manifest.frame_rate,
        passes: Vec::new(),
        attributes: manifest.attributes.clone(),
        uniforms: manifest.uniforms.clone(),
        bindings: BTreeMap::new(),
        cameras: manifest.cameras.clone(),
        objects: Vec::new(),
        views: Vec::new(),
        variants: Vec::new(),
        steps: Vec::new(),
        free: Vec::new(),
        estimate: manifest.estimate,
        count: None,
        wiring: None,
        definition: String::new(),
        hash: OnceLock::new(),
    }
}

/// Reads each table of an array. An error names the table by `subject`.
fn each<W, T>(
    key: &str,
    tables: &[W],
    subject: impl Fn(usize, &W) -> String,
    mut read: impl FnMut(usize, &W) -> Result<T>,
) -> Result<Vec<T>> {
    let one = |(at, table)| {
        read(at, table)
            .under(at)
            .under(key)
            .with_context(|| subject(at, table))
    };
    tables.iter().enumerate().map(one).collect()
}

/// Each part is checked against those before it.
fn with_parts(mut exercise: Exercise, manifest: &Manifest) -> Result<Exercise> {
    require(!exercise.title.is_empty(), "title", "`title` is missing")?;
    require(
        (16..=IMAGE_SIDE).contains(&exercise.size),
        "size",
        format!("`size` must be from 16 to {IMAGE_SIDE}"),
    )?;
    require(
        exercise.threshold > 0.0 && exercise.threshold < 1.0,
        "threshold",
        "`threshold` must be between 0 and 1",
    )?;
    require(
        exercise.frame_rate > 0.0 && exercise.frame_rate.is_finite(),
        "frame_rate",
        "`frame_rate` must be over 0",
    )?;
    for (name, camera) in &exercise.cameras {
        camera
            .check(&exercise)
            .under(name)
            .under("camera")
            .with_context(|| format!("camera `{name}`"))?;
    }
    let numbered = |at: usize, _: &_| format!("pass {}", at + 1);
    each("pass", &manifest.passes, numbered, |at, written| {
        add_pass(&mut exercise, manifest, at, written)
    })?;
    require(
        exercise.passes.iter().any(Pass::is_students),
        "pass",
        "no [[pass]] has a file under starter/",
    )?;
    for (name, written) in &exercise.uniforms {
        uniform(&exercise, name, written)
            .under(name)
            .under("uniforms")?;
    }
    each("pass", &manifest.passes, numbered, |_, written| {
        settings(&exercise, &written.set)
    })?;
    for (number, members) in &manifest.bindings {
        let binding = binding(
            &exercise,
            number,
            Binding {
                members: members.clone(),
            },
        );
        exercise
            .bindings
            .extend([binding.under(number).under("bindings")?]);
    }
    exercise.objects = each(
        "object",
        &manifest.objects,
        |_, written| format!("object `{}`", written.name),
        |_, written| object(&exercise, written),
    )?;
    ensure!(
        !manifest.views.is_empty(),
        "there is no [[view]], so nothing could be graded"
    );
    distinct(
        "view",
        "a view",
        manifest.views.iter().map(|view| &view.name),
    )?;
    exercise.views = each(
        "view",
        &manifest.views,
        |_, written| format!("view `{}`", written.name),
        |_, written| view(&exercise, written, manifest),
    )?;
    exercise.steps = each(
        "step",
        &manifest.steps,
        |_, written| format!("step `{}`", written.name),
        |at, _| step(&exercise, &manifest.steps[..=at]),
    )?;
    exercise.free = each(
        "free",
        &manifest.free,
        |_, written| format!("free constant `{}`", written.name),
        |_, written| free_constant(&exercise, written),
    )?;
    estimate(&exercise).under("estimate")?;
    exercise.count = manifest
        .count
        .as_ref()
        .map(|count| count.checked(&exercise))
        .transpose()
        .under("count")?;
    distinct(
        "variant",
        "a variant",
        manifest.variants.iter().map(|variant| &variant.name),
    )?;
    each(
        "variant",
        &manifest.variants,
        |_, written| format!("variant `{}`", written.name),
        |_, written| add_variant(&mut exercise, written.clone()),
    )?;
    Ok(exercise)
}

fn add_pass(
    exercise: &mut Exercise,
    manifest: &Manifest,
    at: usize,
    written: &manifest::Pass,
) -> Result<()> {
    let pass = Pass::load(exercise, manifest, written.clone())?;
    let message = "every pass but the last needs `targets` or `depth`, and the last has none";
    require(
        pass.draws_picture() == (at + 1 == manifest.passes.len()),
        "targets",
        message,
    )?;
    ensure!(
        pass.draw == Draw::Screen || !manifest.objects.is_empty(),
        "it draws objects, and there is no [[object]]"
    );
    exercise.passes.push(pass);
    let files = exercise.student_files();
    for (at, file) in files.iter().enumerate() {
        let is_first = files[..at].iter().all(|other| other.name != file.name);
        require(
            is_first,
            file.slot.stage.name(),
            format!(
                "starter/{} is named twice; only a pass with all the same stages can run it again",
                file.name
            ),
        )?;
    }
    Ok(())
}

fn uniform(exercise: &Exercise, name: &str, uniform: &Uniform) -> Result<()> {
    match uniform {
        Uniform::Texture(texture) => _ = exercise.files.texture_size(texture)?,
        Uniform::Target(read) => {
            let target = &read.name;
            let writer = exercise.writer_of(target).with_context(|| {
                format!("`{name}` reads the target `{target}`, which no pass fills")
            })?;
            let is_depth = matches!(exercise.passes[writer].target(target), Some((_, None)));
            ensure!(
                !(is_depth && read.has_mipmaps),
                "a depth target has no `mipmaps`"
            );
        }
        Uniform::SizeOf(other) => ensure!(
            matches!(
                exercise.uniform(other),
                Some(Uniform::Texture(_) | Uniform::Target(_))
            ),
            "`{name}` is the size of `{other}`, and [uniforms] has no such texture or target"
        ),
        Uniform::Matrix {
            camera: Some(camera),
            ..
        } => exercise.must_have_camera(camera)?,
        _ => {}
    }
    Ok(())
}

fn binding(exercise: &Exercise, number: &str, binding: Binding) -> Result<(u32, Binding)> {
    let parsed = number
        .parse()
        .ok()
        .with_context(|| format!("`{number}` in [bindings] is not a number"))?;
    for member in &binding.members {
        let (name, ty) = (&member.name, &member.ty);
        let uniform = exercise
            .uniform(name)
            .with_context(|| format!("binding {number}: [uniforms] has no `{name}`"))?;
        ensure!(
            uniform.types().contains(&ty.as_str()),
            "binding {number}: `{name}` cannot be a {ty}"
        );
    }
    Ok((parsed, binding))
}

fn object(exercise: &Exercise, written: &manifest::Object) -> Result<Object> {
    let mesh = match (&written.mesh, written.grid, written.sphere) {
        (Some(path), None, None) => {
            exercise.files.must_have(path).under("mesh")?;
            MeshSource::File(path.clone())
        }
        (None, Some(cells), None) => {
            require(
                cells <= GRID_CELLS,
                "grid",
                format!("`grid` is over {GRID_CELLS}"),
            )?;
            MeshSource::Grid(cells)
        }
        (None, None, Some(cells)) => {
            require(
                (4..=GRID_CELLS).contains(&cells),
                "sphere",
                format!("`sphere` must be from 4 to {GRID_CELLS}"),
            )?;
            MeshSource::Sphere(cells)
        }
        _ => bail!("it needs either `mesh`, `grid` or `sphere`"),
    };
    let world_from_model = written.world_from_model();
    require(
        world_from_model.determinant().is_normal(),
        "scale",
        "`scale` must not be 0",
    )?;
    let instances = written.instances.unwrap_or(1);
    require(
        (1..=INSTANCES).contains(&instances),
        "instances",
        format!("`instances` must be from 1 to {INSTANCES}"),
    )?;
    Ok(Object {
        mesh,
        world_from_model,
        instances,
        set: settings(exercise, &written.set)?,
    })
}

fn view(exercise: &Exercise, written: &manifest::View, manifest: &Manifest) -> Result<View> {
    require(
        written.points > 0.0 && written.points.is_finite(),
        "points",
        "`points` must be over 0",
    )?;
    check_eye(written.eye, written.target)?;
    exercise.check_time(written.time).under("time")?;
    let fov_degrees = written.fov.unwrap_or(DEFAULT_FOV_DEGREES);
    check_fov(fov_degrees)?;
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
            Some(names) => manifest.object_indices(names).under("objects")?,
            None => (0..manifest.objects.len()).collect(),
        },
        set: settings(exercise, &written.set)?,
    })
}

fn settings(
    exercise: &Exercise,
    set: &BTreeMap<String, Setting>,
) -> Result<BTreeMap<String, Setting>> {
    for (name, value) in set {
        exercise
            .check_setting(name, value)
            .under(name)
            .under("set")?;
    }
    Ok(set.clone())
}

/// The last of `so_far`.
fn step(exercise: &Exercise, so_far: &[manifest::Step]) -> Result<manifest::Step> {
    let (step, earlier) = so_far.split_last().context("there is no step")?;
    require(!step.name.trim().is_empty(), "name", "a step has no `name`")?;
    require(
        earlier.iter().all(|other| other.name != step.name),
        "name",
        format!("two steps are named `{}`", step.name),
    )?;
    require(
        step.weight
            .is_none_or(|weight| weight > 0.0 && weight.is_finite()),
        "weight",
        "`weight` must be above 0",
    )?;
    let is_students = |number: usize| exercise.student_passes().any(|pass| pass + 1 == number);
    require(
        step.pass.is_none_or(is_students),
        "pass",
        "`pass` must be the number, from 1, of a pass that the student writes",
    )?;
    Ok(step.clone())
}

fn free_constant(exercise: &Exercise, written: &FreeConstant) -> Result<FreeConstant> {
    let ([low, high], mut free) = (written.range, written.clone());
    require(
        low < high && (high - low).is_finite(),
        "range",
        "`range` must be the least value, and then a greater one",
    )?;
    require(
        exercise.estimate.is_none() || low > 0.0,
        "range",
        "with [estimate], a free constant is a size, and must be over 0",
    )?;
    ensure!(
        exercise.passes.last().is_some_and(Pass::is_students),
        "only the last pass can have free constants, and it is not the student's"
    );
    if exercise.pack_seed.is_none() {
        require(
            free.value.is_empty(),
            "value",
            "`value` is taken from the solution",
        )?;
        let mut solution = exercise.solution()?;
        solution
            .slots
            .retain(|slot, _| slot.pass + 1 == exercise.passes.len());
        free.value = free::value_in(&solution, &free.constant)
            .context("in the last pass")
            .under("constant")?;
    }
    let is_inside =
        !free.value.is_empty() && free.value.iter().all(|value| (low..=high).contains(value));
    require(
        is_inside,
        "range",
        format!(
            "the solution's own value, {:?}, lies outside `range`",
            free.value
        ),
    )?;
    Ok(free)
}

fn estimate(exercise: &Exercise) -> Result<()> {
    let Some(estimate) = exercise.estimate else {
        return Ok(());
    };
    require(
        (1..=exercise.size / 4).contains(&estimate.scale),
        "scale",
        "`scale` must be from 1 to a quarter of `size`",
    )?;
    require(
        estimate.tolerance > 0.0 && estimate.tolerance < 1.0,
        "tolerance",
        "`tolerance` must be between 0 and 1",
    )?;
    require(
        estimate.slack > 1.0 && estimate.slack <= 4.0,
        "slack",
        "`slack` must be over 1, and at most 4",
    )
}

fn add_variant(exercise: &mut Exercise, written: manifest::Variant) -> Result<()> {
    let manifest::Variant {
        name,
        credit,
        feedback,
        edits,
        mask,
        whole,
        bound,
    } = written;
    require(
        !(mask && whole),
        "whole",
        "it takes `mask` or `whole`, and not both",
    )?;
    require(
        !(bound && (mask || whole)),
        "bound",
        "`bound` does not go with `mask` or `whole`",
    )?;
    let role = match credit {
        Some(1.0) if mask => Role::Mask,
        Some(1.0) if whole => Role::Whole,
        Some(1.0) if bound => Role::Bound,
        Some(1.0) => Role::Accepted,
        Some(credit) if !(0.0..1.0).contains(&credit) => bail!("`credit` must be from 0 to 1"),
        _ if feedback.is_empty() => {
            bail!("a mistake needs `feedback`, and a right variant `credit = 1`")
        }
        _ if mask => bail!("`mask` needs a credit of 1"),
        _ if bound => bail!("`bound` needs a credit of 1"),
        _ if whole => bail!("`whole` needs a credit of 1"),
        _ => Role::Mistake { credit, feedback },
    };
    let is_packed = exercise.pack_seed.is_some();
    ensure!(is_packed || !edits.is_empty(), "`edits` is missing");
    exercise.variants.push(Variant { name, role, edits });
    if !is_packed {
        exercise
            .variant(&[exercise.variants.len() - 1])
            .under("edits")?;
    }
    Ok(())
}

fn distinct<'a>(key: &str, what: &str, names: impl Iterator<Item = &'a String>) -> Result<()> {
    let mut seen = Vec::new();
    for (at, name) in names.enumerate() {
        let is_new = require(
            !seen.contains(&name),
            "name",
            format!("`{name}` is the name of {what} twice"),
        );
        check_name(what, name).and(is_new).under(at).under(key)?;
        seen.push(name);
    }
    Ok(())
}
