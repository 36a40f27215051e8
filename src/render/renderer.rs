//! Runs a pipeline over the plan of a frame.

use std::rc::Rc;

use anyhow::{Result, ensure};

use super::assets::Assets;
use super::binding::bind;
use super::pipeline::{LinkedProgram, PassPrograms};
use super::plan::{Attachment, FramePlan, PassPlan};
use super::targets::{self, Targets};
use super::{History, Pipeline, plan};
use crate::course::{Exercise, Setup};
use crate::gl::{Capture, DrawState, Gl, Layout, Mesh, Pixels, Target, Texture};
use crate::verdict::WorkResult;

/// The side of the frame that a shader with loops draws first. At full size an endless loop would
/// take minutes to use up every pixel's budget on a software renderer.
const TRIAL_SIDE: u32 = 24;

pub struct Renderer {
    pub gl: Gl,
    assets: Assets,
    pub(super) targets: Targets,
}

/// The last pass's target, read back.
pub struct Rendered {
    /// Linear where the exercise is sRGB.
    pub color: Pixels,
    /// One for each pixel, or none at all.
    pub signals: Vec<f32>,
}

/// The stages whose loops are held to their budget.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Checks {
    None,
    Fragments,
    /// The very last stage's signals are left to the caller.
    AllButLast,
    All,
}

/// A frame that is being drawn.
pub(super) struct Progress<'a> {
    pub plan: FramePlan<'a>,
    pub control: Option<Texture>,
    /// One for each pass drawn so far.
    pub targets: Vec<Rc<Target>>,
    /// Those of the frame before.
    pub previous: &'a [Rc<Target>],
}

impl<'a> Progress<'a> {
    pub fn new(plan: FramePlan<'a>, previous: &'a [Rc<Target>]) -> Progress<'a> {
        Progress {
            plan,
            control: None,
            targets: Vec::new(),
            previous,
        }
    }

    /// The target that holds what is read, in this frame or in the one before.
    pub fn target_of(&self, read: &Attachment) -> &Target {
        if read.is_previous {
            &self.previous[read.pass]
        } else {
            &self.targets[read.pass]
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

    /// Draws every pass once, with no frame before it, and gives their targets, which are reused once dropped.
    pub fn draw(
        &mut self,
        exercise: &Exercise,
        pipeline: &Pipeline,
        setup: &Setup,
        size: [u32; 2],
    ) -> Result<Vec<Rc<Target>>> {
        Ok(self.draw_alone(
            exercise,
            plan(exercise, setup, size),
            pipeline,
            Checks::None,
        )?)
    }

    /// Draws the picture and reads it back, unless a loop in any stage uses up its budget.
    pub fn picture(
        &mut self,
        exercise: &Exercise,
        pipeline: &Pipeline,
        setup: &Setup,
        size: [u32; 2],
    ) -> WorkResult<Rendered> {
        self.picture_after(&mut History::default(), exercise, pipeline, setup, size)
    }

    /// The same, going on from the frames that are drawn already.
    pub fn picture_after(
        &mut self,
        history: &mut History,
        exercise: &Exercise,
        pipeline: &Pipeline,
        setup: &Setup,
        size: [u32; 2],
    ) -> WorkResult<Rendered> {
        let target = self.draw_within_budget(history, exercise, pipeline, setup, size)?;
        let signals = target.read_signals(target.whole());
        if let Some(last) = pipeline.passes.last() {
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
        history: &mut History,
        exercise: &Exercise,
        pipeline: &Pipeline,
        setup: &Setup,
        size: [u32; 2],
    ) -> WorkResult<Rc<Target>> {
        if pipeline.has_loops && history.frames == 0 {
            let first = if exercise.has_feedback() {
                &setup.first_frame()
            } else {
                setup
            };
            let mut trial = plan(exercise, first, [TRIAL_SIDE; 2]);
            for pass in &mut trial.passes {
                pass.size = pass.size.map(|side| side.min(TRIAL_SIDE));
            }
            self.draw_alone(exercise, trial, pipeline, Checks::Fragments)?;
        }
        self.catch_up(history, exercise, pipeline, setup, size)?;
        let mut frame = Progress::new(plan(exercise, setup, size), &history.previous);
        self.draw_passes(&mut frame, &pipeline.passes, Checks::AllButLast)?;
        history.latest = frame.targets;
        Ok(history.latest[pipeline.passes.len() - 1].clone())
    }

    /// Loads the models of a setup, and gives their warnings.
    pub fn load(
        &mut self,
        exercise: &Exercise,
        setup: &Setup,
        size: [u32; 2],
    ) -> Result<Vec<String>> {
        let (plan, mut warnings) = (plan(exercise, setup, size), Vec::new());
        for draw in plan.passes.iter().flat_map(|pass| &pass.draws) {
            warnings.extend(self.assets.model(plan.files, &draw.mesh)?.warnings.clone());
        }
        warnings.dedup();
        Ok(warnings)
    }

    fn draw_alone(
        &mut self,
        exercise: &Exercise,
        plan: FramePlan,
        pipeline: &Pipeline,
        checks: Checks,
    ) -> WorkResult<Vec<Rc<Target>>> {
        let previous = self.cleared(&plan.passes[..exercise.fed_back_passes()])?;
        let mut frame = Progress::new(plan, &previous);
        self.draw_passes(&mut frame, &pipeline.passes, checks)?;
        Ok(frame.targets)
    }

    /// `passes` start with the first.
    pub(super) fn draw_passes(
        &mut self,
        frame: &mut Progress,
        passes: &[PassPrograms],
        checks: Checks,
    ) -> WorkResult<()> {
        for (number, pass) in (1..).zip(passes) {
            for check in pass.loop_checks.iter().filter(|_| checks != Checks::None) {
                match check.capture {
                    None => {
                        let layout = Layout {
                            colors: Vec::new(),
                            ..targets::layout(frame.next_pass(), true)
                        };
                        let target = self.draw_into(frame, check, layout, None)?;
                        check.check_budget(target.read_signals(target.whole()))?;
                    }
                    Some(_) if checks == Checks::Fragments => {}
                    Some(what) => check.check_budget(
                        self.capture(frame, check, what)?
                            .iter()
                            .map(|value| value[0]),
                    )?,
                }
            }
            let target = self.draw_next(frame, &pass.program, None)?;
            if checks != Checks::None && (checks != Checks::AllButLast || number < passes.len()) {
                pass.program
                    .check_budget(target.read_signals(target.whole()))?;
            }
        }
        Ok(())
    }

    pub(super) fn draw_next(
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
        let (target, pass) = (self.targets.take(&self.gl, layout)?, frame.next_pass());
        let state = DrawState {
            depth_test: pass.depth_test,
            depth_from: pass.depth_from.map(|earlier| &*frame.targets[earlier]),
            blends: targets::blends(pass),
            crop,
        };
        let blends = state.blends.iter().any(Option::is_some);
        ensure!(
            !blends || self.gl.has_4_1(),
            "blending needs OpenGL 4.1, and the driver is {}",
            self.gl.renderer()
        );
        target.begin(&state);
        self.each_part(frame, program, &mut |mesh, instances| {
            mesh.draw(&program.attributes, program.tessellates, instances);
            Ok(())
        })?;
        self.gl.check("drawing").map(|()| target)
    }

    pub(super) fn capture(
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
        self.targets
            .take(&self.gl, layout)?
            .begin(&DrawState::default());
        let mut values = Vec::new();
        self.each_part(frame, program, &mut |mesh, instances| {
            values.extend(mesh.capture(
                &program.attributes,
                program.tessellates,
                instances,
                what,
            )?);
            Ok(())
        })?;
        Ok(values)
    }

    fn each_part(
        &mut self,
        frame: &Progress,
        program: &LinkedProgram,
        run: &mut dyn FnMut(&Mesh, u32) -> Result<()>,
    ) -> Result<()> {
        for draw in &frame.next_pass().draws {
            for part in &self.assets.model(frame.plan.files, &draw.mesh)?.parts {
                bind(&mut self.assets, frame, program, draw, part)?;
                run(&part.mesh, draw.instances)?;
            }
        }
        Ok(())
    }
}
