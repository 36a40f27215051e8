//! Draws the layers of one exercise, and remembers the last few.

use std::cell::{Cell, RefCell};
use std::num::NonZeroUsize;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use lru::LruCache;

use super::draft_size::Pace;
use super::layer::color_image;
use super::simulation::Simulation;
use super::{Channel, DrawRequest, Finish, Layer, Mode, Picture, Source};
use crate::course::{Draw, Exercise, Setup};
use crate::gl::Pixels;
use crate::grade::{Difference, Frame, FrameSpec, PixelMask};

use crate::render::{LoweredPasses, Pipeline, Renderer};
use crate::shader::Submission;
use crate::verdict::WorkResult;

/// A new program with loops is timed at these sides before it gets a whole frame. The first frame
/// also pays for the driver's compiling.
const PACE_SIDES: [u32; 2] = [24, 64];
const PACE_BUDGET: Duration = Duration::from_secs(1);
/// The student's, the reference's, and what a draft or an edit has just replaced.
const KEPT: NonZeroUsize = NonZeroUsize::new(4).unwrap();
const TIMING_RUNS: usize = 5;
const TIMING_BUDGET: Duration = Duration::from_millis(60);

pub struct LayerCache {
    pub exercise: Arc<Exercise>,
    /// Each by a hash of all that it depends on.
    programs: LruCache<blake3::Hash, Rc<Program>>,
    layers: LruCache<blake3::Hash, Arc<Layer>>,
    times: LruCache<blake3::Hash, Duration>,
    surfaces: Option<(Exercise, Pipeline)>,
}

struct Program {
    pipeline: Pipeline,
    /// Of its last frame.
    pace: Cell<Pace>,
    simulation: RefCell<Simulation>,
}

impl LayerCache {
    pub fn new(exercise: Arc<Exercise>) -> LayerCache {
        LayerCache {
            exercise,
            programs: LruCache::new(KEPT),
            layers: LruCache::new(KEPT),
            times: LruCache::new(KEPT),
            surfaces: None,
        }
    }

    /// Of the layers that the request still lacks at its whole size. It compiles their programs.
    pub fn pace(&mut self, renderer: &mut Renderer, request: &DrawRequest) -> WorkResult<Pace> {
        let mut pace = Pace::default();
        // A draft of a simulation would start it again.
        let runs_them = !matches!(request.channel, Channel::Normals | Channel::Uvs)
            && !self.exercise.has_feedback();
        for (source, hidden_in) in [
            (&request.mine, Mode::Reference),
            (&request.reference, Mode::Mine),
        ] {
            let key = key_of(&(source, &request.spec, request.channel));
            if let Some(Source::Program(lowered)) = source
                && runs_them
                && request.mode != hidden_in
                && self.layers.get(&key).is_none()
            {
                let program = self.program(renderer, lowered, &request.spec.setup)?;
                pace = pace.and(program.pace.get());
            }
        }
        Ok(pace)
    }

    /// Of the layers that the request's mode shows.
    pub fn picture(
        &mut self,
        renderer: &mut Renderer,
        request: &DrawRequest,
        spec: &FrameSpec,
    ) -> WorkResult<Picture> {
        let (mut mine, mut reference) = (None, None);
        if request.mode != Mode::Reference {
            mine = self.layer(renderer, &request.mine, spec, request.channel)?;
        }
        if request.mode != Mode::Mine {
            reference = self.layer(renderer, &request.reference, spec, request.channel)?;
        }
        let frame = |layer: &Option<Arc<Layer>>| layer.as_ref()?.frame.clone();
        let compared = (frame(&mine).zip(frame(&reference)))
            .filter(|_| request.mode == Mode::Difference)
            .map(|(a, b)| {
                color_image(&Difference::new(&a, &b, &PixelMask::between(&a, &b)).to_image())
            });
        Ok(Picture {
            request: request.clone(),
            mine,
            reference,
            difference: compared,
            finish: Finish::Whole,
            took: Duration::ZERO,
        })
    }

    /// The quickest of a few frames of the graded size.
    pub fn time(
        &mut self,
        renderer: &mut Renderer,
        source: &Option<Source>,
        setup: &Setup,
    ) -> Result<Option<Duration>> {
        let Some(Source::Program(lowered)) = source else {
            return Ok(None);
        };
        let key = key_of(&(lowered, setup));
        if let Some(time) = self.times.get(&key) {
            return Ok(Some(*time));
        }
        let pipeline = &self.program(renderer, lowered, setup)?.pipeline;
        let (gl, size, start) = (renderer.gl.clone(), [self.exercise.size; 2], Instant::now());
        let mut least = Duration::MAX;
        for _ in (0..TIMING_RUNS).take_while(|run| *run == 0 || start.elapsed() < TIMING_BUDGET) {
            let draw = || (renderer.draw(&self.exercise, pipeline, setup, size)).map(drop);
            least = least.min(gl.time(draw)?);
        }
        Ok(Some(*self.times.get_or_insert(key, || least)))
    }

    fn layer(
        &mut self,
        renderer: &mut Renderer,
        source: &Option<Source>,
        spec: &FrameSpec,
        channel: Channel,
    ) -> WorkResult<Option<Arc<Layer>>> {
        let key = key_of(&(source, spec, channel));
        if let Some(layer) = self.layers.get(&key) {
            return Ok(Some(layer.clone()));
        }
        let layer = match (channel, source) {
            (Channel::Normals, _) => Layer::normals(self.surface(renderer, spec, 0)?),
            (Channel::Uvs, _) => Layer::uvs(self.surface(renderer, spec, 1)?),
            (_, None) => return Ok(None),
            (_, Some(Source::Stored(frame))) => Layer::color(frame.clone(), None),
            (_, Some(Source::Program(lowered))) => {
                let program = self.program(renderer, lowered, &spec.setup)?;
                let start = Instant::now();
                let layer = self.run(renderer, &program, spec, channel)?;
                program.pace.set(Pace::of(spec.size, start.elapsed()));
                layer
            }
        };
        Ok(Some(
            self.layers.get_or_insert(key, || Arc::new(layer)).clone(),
        ))
    }

    fn run(
        &self,
        renderer: &mut Renderer,
        program: &Program,
        spec: &FrameSpec,
        channel: Channel,
    ) -> WorkResult<Layer> {
        let (exercise, setup, mut simulation) = (
            &*self.exercise,
            &spec.setup,
            program.simulation.borrow_mut(),
        );
        let history = simulation.history_for(exercise, spec);
        let rendered =
            renderer.picture_after(history, exercise, &program.pipeline, setup, spec.size)?;
        Ok(match channel {
            Channel::Nan => Layer::nan(rendered.color),
            Channel::Target { pass, index } => {
                let target = &history.latest[pass];
                Layer::target(index.map_or_else(|| target.read_depth(), |index| target.read(index)))
            }
            Channel::Depth => {
                let pass = (exercise.passes.iter())
                    .rposition(|pass| pass.draw == Draw::Objects && pass.camera.is_none());
                let pass = pass.context("no pass has a depth buffer")?;
                Layer::depth(history.latest[pass].read_depth(), &setup.camera)
            }
            _ => Layer::color(
                Arc::new(Frame::new(&rendered, exercise)),
                Some(rendered.color),
            ),
        })
    }

    fn surface(
        &mut self,
        renderer: &mut Renderer,
        spec: &FrameSpec,
        target: usize,
    ) -> Result<Pixels> {
        let built = match self.surfaces.take() {
            Some(built) => built,
            None => {
                let exercise = self.exercise.surfaces()?;
                let (_, pipeline) =
                    Pipeline::build(&renderer.gl, &exercise, &Submission::default())?;
                (exercise, pipeline)
            }
        };
        let (exercise, pipeline) = self.surfaces.insert(built);
        Ok(renderer.draw(exercise, pipeline, &spec.setup, spec.size)?[0].read(target))
    }

    fn program(
        &mut self,
        renderer: &mut Renderer,
        lowered: &Arc<LoweredPasses>,
        setup: &Setup,
    ) -> WorkResult<Rc<Program>> {
        let key = key_of(lowered);
        if let Some(program) = self.programs.get(&key) {
            return Ok(program.clone());
        }
        let pipeline = Pipeline::new(&renderer.gl, lowered)?;
        let pace = Cell::default();
        for side in PACE_SIDES.into_iter().filter(|_| lowered.has_loops()) {
            let start = Instant::now();
            renderer.draw(&self.exercise, &pipeline, setup, [side; 2])?;
            renderer.gl.finish();
            pace.set(Pace::of([side; 2], start.elapsed()));
            if start.elapsed() > PACE_BUDGET {
                break;
            }
        }
        Ok(self
            .programs
            .get_or_insert(key, || {
                Rc::new(Program {
                    pipeline,
                    pace,
                    simulation: RefCell::default(),
                })
            })
            .clone())
    }
}

/// Floats have no `Hash`.
fn key_of(value: &impl serde::Serialize) -> blake3::Hash {
    blake3::hash(&rmp_serde::to_vec(value).expect("plain data"))
}
