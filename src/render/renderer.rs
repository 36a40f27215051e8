//! Runs an exercise's passes into float targets.

use std::rc::Rc;

use anyhow::Result;

use super::Pipeline;
use super::assets::{Assets, Uploaded};
use super::bind::{self, Sources};
use super::pipeline::check_budget;
use super::values::Transforms;
use crate::course::{Draw, Exercise, Object, Pass, Setup};
use crate::gl::{Attribute, Gl, Mesh, Pixels, Program, Sampling, Target, Texels, Texture};
use crate::verdict::Attempt;

/// The side of the frame that a shader with loops draws first. At full size an endless loop would
/// take minutes to use up every pixel's budget on a software renderer.
const TRIAL_SIDE: u32 = 24;
/// Targets that are kept for reuse.
const SPARE_TARGETS: usize = 6;

pub struct Renderer {
    pub gl: Gl,
    assets: Assets,
    spare: Vec<Rc<Target>>,
}

/// The inputs of a draw that reports values.
#[derive(Clone, Copy)]
pub struct Inspection<'a> {
    /// What `sg_control` holds.
    pub control: &'a Pixels,
    /// (x, y, width, height) from the bottom left: the only part that is drawn and read.
    pub crop: Option<[u32; 4]>,
}

/// What all draws of one frame share.
struct Scene<'a> {
    exercise: &'a Exercise,
    setup: &'a Setup,
    size: [u32; 2],
    control: Option<Texture>,
    /// One for each pass drawn so far.
    targets: Vec<Rc<Target>>,
}

impl<'a> Scene<'a> {
    fn new(exercise: &'a Exercise, setup: &'a Setup, size: [u32; 2]) -> Scene<'a> {
        Scene {
            exercise,
            setup,
            size,
            control: None,
            targets: Vec::new(),
        }
    }
}

impl Renderer {
    pub fn new(gl: &Gl) -> Result<Renderer> {
        Ok(Renderer {
            gl: gl.clone(),
            assets: Assets::new(gl)?,
            spare: Vec::new(),
        })
    }

    /// Draws every pass, and gives their targets. The last one's is the picture: linear where the
    /// exercise is sRGB, and with alpha -1 on the background. Targets are reused once dropped.
    pub fn draw(
        &mut self,
        exercise: &Exercise,
        pipeline: &Pipeline,
        setup: &Setup,
        size: [u32; 2],
    ) -> Result<Vec<Rc<Target>>> {
        let mut scene = Scene::new(exercise, setup, size);
        let [red, green, blue] = exercise.background;
        self.draw_passes(&mut scene, pipeline, [red, green, blue, -1.0], None)?;
        Ok(scene.targets)
    }

    /// Draws the picture and reads it back, unless a loop in any stage uses up its budget.
    pub fn picture(
        &mut self,
        exercise: &Exercise,
        pipeline: &Pipeline,
        setup: &Setup,
        size: [u32; 2],
    ) -> Attempt<Pixels> {
        let student = exercise.student_pass_index();
        attempt!(self.try_loops(exercise, pipeline, [setup], size));
        let targets = self.draw(exercise, pipeline, setup, size)?;
        let mut pixels = targets[student].read(0);
        if !pipeline.loops.is_empty() {
            attempt!(Ok(check_budget(&pixels.values, &pipeline.loops)));
        }
        if let Some(last) = targets[student + 1..].last() {
            pixels = last.read(0);
        }
        Ok(Ok(pixels))
    }

    /// Fails if a loop uses up its budget in an earlier stage, or in a small frame.
    pub fn try_loops<'a>(
        &mut self,
        exercise: &Exercise,
        pipeline: &Pipeline,
        setups: impl IntoIterator<Item = &'a Setup>,
        size: [u32; 2],
    ) -> Attempt<()> {
        if pipeline.loops.is_empty() && pipeline.taps.is_empty() {
            return Ok(Ok(()));
        }
        let student = exercise.student_pass_index();
        for setup in setups {
            let mut trial = Scene::new(exercise, setup, [TRIAL_SIDE; 2]);
            self.draw_passes(&mut trial, pipeline, [0.0; 4], None)?;
            for (program, loops) in &pipeline.taps {
                let mut scene = Scene::new(exercise, setup, size);
                scene.targets = trial.targets[..student].to_vec();
                attempt!(Ok(check_budget(&self.tap(&scene, program)?, loops)));
            }
            if !pipeline.loops.is_empty() {
                let pixels = trial.targets[student].read(0);
                attempt!(Ok(check_budget(&pixels.values, &pipeline.loops)));
            }
        }
        Ok(Ok(()))
    }

    /// Runs a pipeline from [`Prepared::reporting`](super::Prepared::reporting). A fragment stage
    /// gives a frame, zero where nothing is drawn. Another gives one row, with a value for each
    /// vertex or geometry invocation of each object in turn.
    pub fn inspect(
        &mut self,
        exercise: &Exercise,
        pipeline: &Pipeline,
        setup: &Setup,
        size: [u32; 2],
        inspection: Inspection,
    ) -> Result<Pixels> {
        let floats = Texels::Floats(inspection.control.values.as_flattened());
        let control = Texture::new(&self.gl, inspection.control.size, floats, Sampling::Exact)?;
        let mut scene = Scene::new(exercise, setup, size);
        scene.control = Some(control);
        self.draw_passes(&mut scene, pipeline, [0.0; 4], inspection.crop)?;
        if let Some((program, _)) = pipeline.taps.first() {
            let values = self.tap(&scene, program)?;
            return Ok(Pixels {
                size: [values.len() as u32, 1],
                values,
            });
        }
        let part = inspection.crop.unwrap_or([0, 0, size[0], size[1]]);
        Ok(scene.targets[exercise.student_pass_index()].read_part(0, part))
    }

    /// Whether any pass of a reporting pipeline keeps a fragment in any of these setups. It reads
    /// nothing back, which on a GPU is most of the cost of a frame.
    pub fn keeps_any<'a>(
        &mut self,
        exercise: &Exercise,
        pipeline: &Pipeline,
        mut setups: impl Iterator<Item = &'a Setup>,
    ) -> Result<bool> {
        self.gl.clone().any_fragment(|| {
            setups.try_for_each(|setup| {
                let mut scene = Scene::new(exercise, setup, [exercise.size; 2]);
                self.draw_passes(&mut scene, pipeline, [0.0; 4], None)
            })
        })
    }

    /// Loads the models of a setup, and gives their warnings.
    pub fn load(&mut self, exercise: &Exercise, setup: &Setup) -> Result<Vec<String>> {
        let models = self.models(exercise, setup, Draw::Objects)?;
        Ok(models
            .iter()
            .flat_map(|(_, model)| model.warnings.clone())
            .collect())
    }

    fn draw_passes(
        &mut self,
        scene: &mut Scene,
        pipeline: &Pipeline,
        background: [f32; 4],
        crop: Option<[u32; 4]>,
    ) -> Result<()> {
        for (pass, program) in scene.exercise.passes.iter().zip(&pipeline.passes) {
            let target = self.target(scene.size, pass.targets.len().max(1))?;
            let clear = if pass.targets.is_empty() {
                background
            } else {
                [0.0; 4]
            };
            target.begin(
                clear,
                pass.draw == Draw::Objects,
                crop.filter(|_| pass.is_students()),
            );
            self.each_part(scene, pass, program, &mut |mesh, attributes| {
                mesh.draw(attributes);
                Ok(())
            })?;
            scene.targets.push(target);
        }
        self.gl.check("drawing")
    }

    fn tap(&mut self, scene: &Scene, program: &Program) -> Result<Vec<[f32; 4]>> {
        // A draw needs a target even when it fills no pixel.
        let unused = self.target([1, 1], 1)?;
        unused.begin([0.0; 4], false, None);
        let mut values = Vec::new();
        self.each_part(
            scene,
            scene.exercise.student_pass(),
            program,
            &mut |mesh, attributes| {
                values.extend(mesh.tap(attributes, program.geometry_invocations)?);
                Ok(())
            },
        )?;
        Ok(values)
    }

    fn each_part(
        &mut self,
        scene: &Scene,
        pass: &Pass,
        program: &Program,
        run: &mut dyn FnMut(&Mesh, &[Attribute]) -> Result<()>,
    ) -> Result<()> {
        let Scene {
            exercise,
            setup,
            size,
            ..
        } = *scene;
        let earlier = exercise.passes.iter().zip(&scene.targets);
        let targets: Vec<_> = earlier
            .flat_map(|(p, t)| p.targets.iter().map(String::as_str).zip(&t.colors))
            .collect();
        let attributes = bind::attributes(exercise, program);
        for (object, model) in self.models(exercise, setup, pass.draw)? {
            let transforms = &Transforms::new(setup, object, size);
            for part in &model.parts {
                let control = scene.control.as_ref();
                let sources = Sources {
                    exercise,
                    setup,
                    object,
                    part,
                    transforms,
                    targets: &targets,
                    control,
                };
                sources.bind(program, &mut self.assets)?;
                program.bind();
                run(&part.mesh, &attributes)?;
            }
        }
        Ok(())
    }

    fn models<'e>(
        &mut self,
        exercise: &'e Exercise,
        setup: &Setup,
        draw: Draw,
    ) -> Result<Vec<(Option<&'e Object>, Rc<Uploaded>)>> {
        if draw == Draw::Screen {
            return Ok(vec![(None, self.assets.screen.clone())]);
        }
        let shown = if setup.mesh.is_some() { 1 } else { usize::MAX };
        let objects = setup
            .objects
            .iter()
            .filter_map(|&index| exercise.objects.get(index));
        let load = |object| {
            Ok((
                Some(object),
                self.assets.model(exercise, object, setup.mesh.as_ref())?,
            ))
        };
        objects.take(shown).map(load).collect()
    }

    fn target(&mut self, size: [u32; 2], count: usize) -> Result<Rc<Target>> {
        let fits =
            |t: &Rc<Target>| Rc::strong_count(t) == 1 && t.size == size && t.colors.len() == count;
        let target = match self.spare.iter().position(fits) {
            Some(index) => self.spare.remove(index),
            None => Rc::new(Target::new(&self.gl, size, count)?),
        };
        self.spare.truncate(SPARE_TARGETS - 1);
        self.spare.insert(0, target.clone());
        Ok(target)
    }
}
