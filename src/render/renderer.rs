//! Runs a pipeline over the plan of a frame.

use std::rc::Rc;

use anyhow::Result;

use super::assets::{Assets, Part};
use super::inputs::Source;
use super::pipeline::LinkedProgram;
use super::plan::{DrawPlan, FramePlan, PassPlan, TextureSource, Value};
use super::targets::Targets;
use super::{Pipeline, plan};
use crate::course::{Exercise, Setup};
use crate::gl::{Gl, Mesh, Numbers, Pixels, Sampling, Target, Texels, Texture};
use crate::shader::{Signal, Submission};
use crate::verdict::WorkResult;

/// The side of the frame that a shader with loops draws first. At full size an endless loop would
/// take minutes to use up every pixel's budget on a software renderer.
const TRIAL_SIDE: u32 = 24;

pub struct Renderer {
    pub gl: Gl,
    assets: Assets,
    targets: Targets,
}

/// The last pass's target, read back.
pub struct Rendered {
    /// Linear where the exercise is sRGB.
    pub color: Pixels,
    /// One for each pixel, or none at all.
    pub signals: Vec<f32>,
}

/// The inputs of a draw that reports values.
#[derive(Clone, Copy)]
pub struct Inspection<'a> {
    /// What `sg_control` holds.
    pub control: &'a Pixels,
    /// What a pixel holds where nothing is drawn.
    pub clear: [f32; 4],
    /// (x, y, width, height) from the bottom left: the only part that is drawn and read.
    pub crop: Option<[u32; 4]>,
}

/// A frame that is being drawn.
struct Progress<'a> {
    plan: FramePlan<'a>,
    control: Option<Texture>,
    /// One for each pass drawn so far.
    targets: Vec<Rc<Target>>,
}

impl<'a> Progress<'a> {
    fn new(plan: FramePlan<'a>) -> Progress<'a> {
        Progress {
            plan,
            control: None,
            targets: Vec::new(),
        }
    }

    fn next_pass(&self) -> &PassPlan {
        &self.plan.passes[self.targets.len()]
    }
}

impl Renderer {
    pub fn new(gl: &Gl) -> Result<Renderer> {
        Ok(Renderer {
            gl: gl.clone(),
            assets: Assets::new(gl)?,
            targets: Targets::default(),
        })
    }

    /// Draws every pass, and gives their targets, which are reused once dropped.
    pub fn draw(
        &mut self,
        exercise: &Exercise,
        pipeline: &Pipeline,
        setup: &Setup,
        size: [u32; 2],
    ) -> Result<Vec<Rc<Target>>> {
        let mut frame = Progress::new(plan(exercise, setup, size));
        for pass in &pipeline.passes {
            self.draw_next(&mut frame, &pass.program, None)?;
        }
        Ok(frame.targets)
    }

    /// For each setup, the targets of every pass before the student's. Any `work` that compiles will do.
    pub fn earlier_targets(
        &mut self,
        exercise: &Exercise,
        work: &Submission,
        setups: &[Setup],
    ) -> Result<Vec<Vec<Vec<Pixels>>>> {
        let passes = exercise.student_pass_index();
        if passes == 0 {
            return Ok(setups.iter().map(|_| Vec::new()).collect());
        }
        let (_, pipeline) = Pipeline::build(&self.gl, exercise, work)?;
        let read = |setup| {
            let mut frame = Progress::new(plan(exercise, setup, [exercise.size; 2]));
            for pass in &pipeline.passes[..passes] {
                self.draw_next(&mut frame, &pass.program, None)?;
            }
            let colors = |target: &Rc<Target>| {
                (0..target.colors.len())
                    .map(|index| target.read(index))
                    .collect()
            };
            Ok(frame.targets.iter().map(colors).collect())
        };
        setups.iter().map(read).collect()
    }

    /// Draws the picture and reads it back, unless a loop in any stage uses up its budget.
    pub fn picture(
        &mut self,
        exercise: &Exercise,
        pipeline: &Pipeline,
        setup: &Setup,
        size: [u32; 2],
    ) -> WorkResult<Rendered> {
        let target = self.draw_within_budget(exercise, pipeline, setup, size)?;
        let signals = target.read_signals(target.whole());
        for last in pipeline.passes.last().iter() {
            last.program.check_budget(signals.iter().copied())?;
        }
        Ok(Rendered {
            color: target.read(0),
            signals,
        })
    }

    /// The same without reading anything of the last target, whose signals are left to the caller.
    pub fn draw_within_budget(
        &mut self,
        exercise: &Exercise,
        pipeline: &Pipeline,
        setup: &Setup,
        size: [u32; 2],
    ) -> WorkResult<Rc<Target>> {
        if pipeline.has_loops {
            self.draw_checking(plan(exercise, setup, [TRIAL_SIDE; 2]), pipeline, true)?;
        }
        self.draw_checking(plan(exercise, setup, size), pipeline, false)
    }

    /// Runs a pipeline from [`LoweredPasses::reporting`](super::LoweredPasses::reporting). A fragment
    /// stage gives a frame, with NaN where its budget ran out. Another gives one row, with a value for
    /// each vertex or geometry invocation of each object in turn.
    pub fn inspect(
        &mut self,
        exercise: &Exercise,
        pipeline: &Pipeline,
        setup: &Setup,
        size: [u32; 2],
        inspection: Inspection,
    ) -> Result<Pixels> {
        let mut frame = Progress::new(plan(exercise, setup, size));
        let floats = Texels::Floats(inspection.control.values.as_flattened());
        frame.control = Some(Texture::new(
            &self.gl,
            inspection.control.size,
            floats,
            Sampling::Exact,
        )?);
        let last = pipeline.passes.len() - 1;
        for pass in &pipeline.passes[..last] {
            self.draw_next(&mut frame, &pass.program, None)?;
        }
        let (program, pass) = (&pipeline.passes[last].program, &mut frame.plan.passes[last]);
        (pass.color_attachments, pass.clear) = (1, inspection.clear);
        if program.is_captured {
            let values = self.capture(&frame, program)?;
            return Ok(Pixels {
                size: [values.len() as u32, 1],
                values,
            });
        }
        let target = self.draw_next(&mut frame, program, inspection.crop)?;
        let part = inspection.crop.unwrap_or(target.whole());
        let mut pixels = target.read_part(0, part);
        for (pixel, signal) in pixels.values.iter_mut().zip(target.read_signals(part)) {
            if let Signal::Exhausted(_) = signal.into() {
                *pixel = [f32::NAN; 4];
            }
        }
        Ok(pixels)
    }

    /// Loads the models of a setup, and gives their warnings.
    pub fn load(&mut self, exercise: &Exercise, setup: &Setup) -> Result<Vec<String>> {
        let (plan, mut warnings) = (plan(exercise, setup, [1, 1]), Vec::new());
        for draw in plan.passes.iter().flat_map(|pass| &pass.draws) {
            warnings.extend(self.assets.model(plan.files, &draw.mesh)?.warnings.clone());
        }
        warnings.dedup();
        Ok(warnings)
    }

    /// A trial checks every fragment stage. The whole frame checks every stage but the very last.
    fn draw_checking(
        &mut self,
        plan: FramePlan,
        pipeline: &Pipeline,
        is_trial: bool,
    ) -> WorkResult<Rc<Target>> {
        let mut frame = Progress::new(plan);
        for (number, pass) in (1..).zip(&pipeline.passes) {
            for check in &pass.loop_checks {
                if !check.is_captured {
                    let target = self.draw_into(&frame, check, 0, None)?;
                    check.check_budget(target.read_signals(target.whole()))?;
                } else if !is_trial {
                    check
                        .check_budget(self.capture(&frame, check)?.iter().map(|value| value[0]))?;
                }
            }
            let target = self.draw_next(&mut frame, &pass.program, None)?;
            if is_trial || number < pipeline.passes.len() {
                pass.program
                    .check_budget(target.read_signals(target.whole()))?;
            }
        }
        Ok(frame.targets.swap_remove(pipeline.passes.len() - 1))
    }

    fn draw_next(
        &mut self,
        frame: &mut Progress,
        program: &LinkedProgram,
        crop: Option<[u32; 4]>,
    ) -> Result<Rc<Target>> {
        let target = self.draw_into(frame, program, frame.next_pass().color_attachments, crop)?;
        frame.targets.push(target.clone());
        Ok(target)
    }

    fn draw_into(
        &mut self,
        frame: &Progress,
        program: &LinkedProgram,
        colors: usize,
        crop: Option<[u32; 4]>,
    ) -> Result<Rc<Target>> {
        let target = self
            .targets
            .take(&self.gl, frame.plan.size, colors, program.has_signals)?;
        target.begin(frame.next_pass().clear, frame.next_pass().depth_test, crop);
        self.each_part(frame, program, &mut |mesh| {
            mesh.draw(&program.attributes);
            Ok(())
        })?;
        self.gl.check("drawing").map(|()| target)
    }

    fn capture(&mut self, frame: &Progress, program: &LinkedProgram) -> Result<Vec<[f32; 4]>> {
        // A draw needs a target even when it fills no pixel.
        self.targets
            .take(&self.gl, [1, 1], 1, false)?
            .begin([0.0; 4], false, None);
        let mut values = Vec::new();
        self.each_part(frame, program, &mut |mesh| {
            values.extend(mesh.capture(&program.attributes, program.geometry_invocations)?);
            Ok(())
        })?;
        Ok(values)
    }

    fn each_part(
        &mut self,
        frame: &Progress,
        program: &LinkedProgram,
        run: &mut dyn FnMut(&Mesh) -> Result<()>,
    ) -> Result<()> {
        for draw in &frame.next_pass().draws {
            for part in &self.assets.model(frame.plan.files, &draw.mesh)?.parts {
                self.bind(frame, program, draw, part)?;
                run(&part.mesh)?;
            }
        }
        Ok(())
    }

    /// Every sampler is bound on every draw, so none can read what an earlier submission left.
    fn bind(
        &mut self,
        frame: &Progress,
        program: &LinkedProgram,
        draw: &DrawPlan,
        part: &Part,
    ) -> Result<()> {
        // Uploading a texture binds it, so all are loaded before any is bound.
        let mut textures = Vec::new();
        for uniform @ (input, location) in &program.uniforms {
            if input.ty.is_some() {
                input
                    .words(draw, part.color)
                    .inspect(|words| program.set(uniform, words));
                continue;
            }
            // Two kinds of sampler may not share a unit, so each has its own.
            program
                .program
                .set(location, Numbers::Ints(&[textures.len() as i32]));
            let black = self.assets.black.clone();
            textures.push(match &input.source {
                Source::Named(name)
                    if let Some(Value::Texture(source)) = draw.values.get(name.as_str()) =>
                {
                    match source {
                        TextureSource::Image(image) => {
                            (None, self.assets.texture(frame.plan.files, image)?)
                        }
                        TextureSource::Material => (
                            None,
                            part.texture.as_ref().unwrap_or(&self.assets.white).clone(),
                        ),
                        &TextureSource::Target { pass, index } => {
                            (Some(&frame.targets[pass].colors[index]), black)
                        }
                    }
                }
                Source::Control => (frame.control.as_ref(), black),
                _ => (None, black),
            });
        }
        for (unit, (lent, loaded)) in (0..).zip(&textures) {
            lent.unwrap_or(loaded).bind(unit);
        }
        program.program.bind();
        Ok(())
    }
}
