//! Runs a pipeline over the plan of a frame.

use std::rc::Rc;

use anyhow::Result;

use super::assets::Assets;
use super::binding::bind;
use super::pipeline::LinkedProgram;
use super::plan::{FramePlan, PassPlan, cleared_to};
use super::targets::{self, Targets};
use super::{Pipeline, plan};
use crate::course::{Exercise, Setup, TargetFormat};
use crate::gl::{Capture, Gl, Layout, Mesh, Pixels, Sampling, Target, Texels, Texture};
use crate::scene::{self, Level, TextureData};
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
pub(super) struct Progress<'a> {
    pub plan: FramePlan<'a>,
    pub control: Option<Texture>,
    /// One for each pass drawn so far.
    pub targets: Vec<Rc<Target>>,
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

    /// For each setup, the targets of every pass before the one of this number: its colours, and
    /// then its depth if that is one.
    pub fn earlier_targets(
        &mut self,
        exercise: &Exercise,
        work: &Submission,
        passes: usize,
        setups: &[Setup],
        size: [u32; 2],
    ) -> Result<Vec<Vec<Vec<TextureData>>>> {
        if passes == 0 {
            return Ok(setups.iter().map(|_| Vec::new()).collect());
        }
        let (_, pipeline) = Pipeline::build(&self.gl, exercise, work)?;
        let read = |setup| {
            let mut frame = Progress::new(plan(exercise, setup, size));
            for pass in &pipeline.passes[..passes] {
                self.draw_next(&mut frame, &pass.program, None)?;
            }
            Ok(frame
                .plan
                .passes
                .iter()
                .zip(&frame.targets)
                .map(|(pass, target)| read_textures(pass, target))
                .collect())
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
            let mut trial = plan(exercise, setup, [TRIAL_SIDE; 2]);
            trial
                .passes
                .iter_mut()
                .for_each(|pass| pass.size = pass.size.map(|side| side.min(TRIAL_SIDE)));
            self.draw_checking(trial, pipeline, true)?;
        }
        self.draw_checking(plan(exercise, setup, size), pipeline, false)
    }

    /// Runs a pipeline from [`LoweredPasses::reporting`](super::LoweredPasses::reporting). A fragment
    /// stage gives a frame, with NaN where its budget ran out. Another gives one row, with a value for
    /// each invocation for each object in turn. The frame has this `size`, whatever its pass's own.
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
            false,
            &[(inspection.control.size, floats)],
            Sampling::EXACT,
        )?);
        let last = pipeline.passes.len() - 1;
        for pass in &pipeline.passes[..last] {
            self.draw_next(&mut frame, &pass.program, None)?;
        }
        let (program, pass) = (&pipeline.passes[last].program, &mut frame.plan.passes[last]);
        (pass.size, pass.colors) = (size, vec![cleared_to(inspection.clear)]);
        if let Some(what) = program.capture {
            let values = self.capture(&frame, program, what)?;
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
                match check.capture {
                    None => {
                        let layout = Layout {
                            colors: Vec::new(),
                            ..targets::layout(frame.next_pass(), true)
                        };
                        let target = self.draw_into(&frame, check, layout, None)?;
                        check.check_budget(target.read_signals(target.whole()))?;
                    }
                    Some(_) if is_trial => {}
                    Some(what) => check.check_budget(
                        self.capture(&frame, check, what)?
                            .iter()
                            .map(|value| value[0]),
                    )?,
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
        let target = self.draw_into(
            frame,
            program,
            targets::layout(frame.next_pass(), program.has_signals),
            crop,
        )?;
        frame.targets.push(target.clone());
        Ok(target)
    }

    fn draw_into(
        &mut self,
        frame: &Progress,
        program: &LinkedProgram,
        layout: Layout,
        crop: Option<[u32; 4]>,
    ) -> Result<Rc<Target>> {
        let target = self.targets.take(&self.gl, layout)?;
        target.begin(frame.next_pass().depth_test, crop);
        self.each_part(frame, program, &mut |mesh| {
            mesh.draw(&program.attributes, program.tessellates);
            Ok(())
        })?;
        self.gl.check("drawing").map(|()| target)
    }

    fn capture(
        &mut self,
        frame: &Progress,
        program: &LinkedProgram,
        what: Capture,
    ) -> Result<Vec<[f32; 4]>> {
        // A draw needs a target even when it fills no pixel.
        let layout = Layout {
            size: [1, 1],
            ..targets::layout(frame.next_pass(), false)
        };
        self.targets.take(&self.gl, layout)?.begin(false, None);
        let mut values = Vec::new();
        self.each_part(frame, program, &mut |mesh| {
            values.extend(mesh.capture(&program.attributes, program.tessellates, what)?);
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
                bind(&mut self.assets, frame, program, draw, part)?;
                run(&part.mesh)?;
            }
        }
        Ok(())
    }
}

fn read_textures(pass: &PassPlan, target: &Target) -> Vec<TextureData> {
    let texture = |texels, sampler| {
        TextureData::flat(
            Level {
                size: pass.size,
                texels,
            },
            sampler,
        )
    };
    let colors = pass
        .colors
        .iter()
        .enumerate()
        .map(|(index, color)| match color.format {
            TargetFormat::Rgba8 => texture(
                scene::Texels::Bytes(target.read_bytes(index)),
                color.sampler,
            ),
            _ => texture(
                scene::Texels::Floats(target.read(index).values),
                color.sampler,
            ),
        });
    let depths = || {
        target
            .read_depth()
            .values
            .iter()
            .map(|depth| [depth[0], 0.0, 0.0, 1.0])
            .collect()
    };
    colors
        .chain(
            pass.depth
                .map(|sampler| texture(scene::Texels::Floats(depths()), sampler)),
        )
        .collect()
}
