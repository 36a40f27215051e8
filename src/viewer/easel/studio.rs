//! Draws the layers of one exercise, and remembers the last few.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::layer::color_image;
use super::pace::Pace;
use super::{Channel, Finish, Layer, Mode, Order, Picture, Source};
use crate::course::{Draw, Exercise, Setup};
use crate::gl::Pixels;
use crate::grade::{Difference, Frame, Sheet, Wrong};
use crate::recent::Recent;
use crate::render::{Pipeline, Prepared, Renderer};
use crate::shader::Submission;
use crate::verdict::Attempt;

/// A new program with loops is timed at these sides before it gets a whole frame. The first frame
/// also pays for the driver's compiling.
const SCOUT_SIDES: [u32; 2] = [24, 64];
const SCOUT_BUDGET: Duration = Duration::from_secs(1);
/// The student's, the reference's, and what a draft or an edit has just replaced.
const KEPT: usize = 4;
const TIMING_RUNS: usize = 5;
const TIMING_BUDGET: Duration = Duration::from_millis(60);

pub struct Studio {
    pub exercise: Arc<Exercise>,
    programs: Recent<Arc<Prepared>, Rc<Program>>,
    layers: Recent<(Option<Source>, Sheet, Channel), Arc<Layer>>,
    times: Recent<(Arc<Prepared>, Setup), Duration>,
    surfaces: Option<(Exercise, Pipeline)>,
}

struct Program {
    pipeline: Pipeline,
    /// Of its last frame.
    pace: Cell<Pace>,
}

impl Studio {
    pub fn new(exercise: Arc<Exercise>) -> Studio {
        Studio {
            exercise,
            programs: Recent::new(KEPT),
            layers: Recent::new(KEPT),
            times: Recent::new(KEPT),
            surfaces: None,
        }
    }

    /// Of the layers that the order still lacks at its whole size. It compiles their programs.
    pub fn pace(&mut self, renderer: &mut Renderer, order: &Order) -> Attempt<Pace> {
        let mut pace = Pace::default();
        let runs_them = !matches!(order.channel, Channel::Normals | Channel::Uvs);
        for (source, hidden_in) in [
            (&order.mine, Mode::Reference),
            (&order.reference, Mode::Mine),
        ] {
            let key = (source.clone(), order.sheet.clone(), order.channel);
            if let Some(Source::Program(prepared)) = source
                && runs_them
                && order.mode != hidden_in
                && self.layers.get(&key).is_none()
            {
                let program = attempt!(self.program(renderer, prepared, &order.sheet.setup));
                pace = pace.and(program.pace.get());
            }
        }
        Ok(Ok(pace))
    }

    /// Of the layers that the order's mode shows.
    pub fn picture(
        &mut self,
        renderer: &mut Renderer,
        order: &Order,
        sheet: &Sheet,
    ) -> Attempt<Picture> {
        let (mut mine, mut reference) = (None, None);
        if order.mode != Mode::Reference {
            mine = attempt!(self.layer(renderer, &order.mine, sheet, order.channel));
        }
        if order.mode != Mode::Mine {
            reference = attempt!(self.layer(renderer, &order.reference, sheet, order.channel));
        }
        let frame = |layer: &Option<Arc<Layer>>| layer.as_ref()?.frame.clone();
        let compared = (frame(&mine).zip(frame(&reference)))
            .filter(|_| order.mode == Mode::Difference)
            .map(|(a, b)| {
                color_image(&Difference::new(&a, &b, &Wrong::between(&a, &b)).to_image())
            });
        Ok(Ok(Picture {
            order: order.clone(),
            mine,
            reference,
            difference: compared,
            finish: Finish::Whole,
            took: Duration::ZERO,
        }))
    }

    /// The quickest of a few frames of the graded size.
    pub fn time(
        &mut self,
        renderer: &mut Renderer,
        source: &Option<Source>,
        setup: &Setup,
    ) -> Result<Option<Duration>> {
        let Some(Source::Program(prepared)) = source else {
            return Ok(None);
        };
        let key = (prepared.clone(), setup.clone());
        if let Some(time) = self.times.get(&key) {
            return Ok(Some(time));
        }
        let pipeline = &self.program(renderer, prepared, setup)??.pipeline;
        let (gl, size, start) = (renderer.gl.clone(), [self.exercise.size; 2], Instant::now());
        let mut least = Duration::MAX;
        for _ in (0..TIMING_RUNS).take_while(|run| *run == 0 || start.elapsed() < TIMING_BUDGET) {
            let draw = || (renderer.draw(&self.exercise, pipeline, setup, size)).map(drop);
            least = least.min(gl.time(draw)?);
        }
        Ok(Some(self.times.put(key, least)))
    }

    fn layer(
        &mut self,
        renderer: &mut Renderer,
        source: &Option<Source>,
        sheet: &Sheet,
        channel: Channel,
    ) -> Attempt<Option<Arc<Layer>>> {
        let key = (source.clone(), sheet.clone(), channel);
        if let Some(layer) = self.layers.get(&key) {
            return Ok(Ok(Some(layer)));
        }
        let layer = match (channel, source) {
            (Channel::Normals, _) => Layer::normals(self.surface(renderer, sheet, 0)?),
            (Channel::Uvs, _) => Layer::uvs(self.surface(renderer, sheet, 1)?),
            (_, None) => return Ok(Ok(None)),
            (_, Some(Source::Stored(frame))) => Layer::color(frame.clone(), None),
            (_, Some(Source::Program(prepared))) => {
                let program = attempt!(self.program(renderer, prepared, &sheet.setup));
                let start = Instant::now();
                let layer = attempt!(self.run(renderer, &program.pipeline, sheet, channel));
                program.pace.set(Pace::of(sheet.size, start.elapsed()));
                layer
            }
        };
        Ok(Ok(Some(self.layers.put(key, Arc::new(layer)))))
    }

    fn run(
        &self,
        renderer: &mut Renderer,
        pipeline: &Pipeline,
        Sheet { setup, size }: &Sheet,
        channel: Channel,
    ) -> Attempt<Layer> {
        let exercise = &*self.exercise;
        // Every channel draws this first, because only this notices a loop that does not end.
        let pixels = attempt!(renderer.picture(exercise, pipeline, setup, *size));
        let mut targets = || renderer.draw(exercise, pipeline, setup, *size);
        Ok(Ok(match channel {
            Channel::Nan => Layer::nan(pixels),
            Channel::Target { pass, index } => Layer::target(targets()?[pass].read(index)),
            Channel::Depth => {
                let pass = (exercise.passes.iter()).rposition(|pass| pass.draw == Draw::Objects);
                let pass = pass.context("no pass has a depth buffer")?;
                Layer::depth(targets()?[pass].read_depth(), &setup.camera)
            }
            _ => Layer::color(Arc::new(Frame::new(&pixels, exercise)), Some(pixels)),
        }))
    }

    fn surface(&mut self, renderer: &mut Renderer, sheet: &Sheet, target: usize) -> Result<Pixels> {
        let built = match self.surfaces.take() {
            Some(built) => built,
            None => {
                let exercise = self.exercise.surfaces()?;
                let (_, pipeline) =
                    Pipeline::build(&renderer.gl, &exercise, &Submission::default())??;
                (exercise, pipeline)
            }
        };
        let (exercise, pipeline) = self.surfaces.insert(built);
        Ok(renderer.draw(exercise, pipeline, &sheet.setup, sheet.size)?[0].read(target))
    }

    fn program(
        &mut self,
        renderer: &mut Renderer,
        prepared: &Arc<Prepared>,
        setup: &Setup,
    ) -> Attempt<Rc<Program>> {
        if let Some(program) = self.programs.get(prepared) {
            return Ok(Ok(program));
        }
        let pipeline = attempt!(Ok(Pipeline::new(&renderer.gl, prepared)));
        let pace = Cell::default();
        for side in SCOUT_SIDES
            .into_iter()
            .filter(|_| !prepared.loops.is_empty())
        {
            let start = Instant::now();
            renderer.draw(&self.exercise, &pipeline, setup, [side; 2])?;
            renderer.gl.finish();
            pace.set(Pace::of([side; 2], start.elapsed()));
            if start.elapsed() > SCOUT_BUDGET {
                break;
            }
        }
        Ok(Ok(self.programs.put(
            prepared.clone(),
            Rc::new(Program { pipeline, pace }),
        )))
    }
}
