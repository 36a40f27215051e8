//! The thread that draws pictures, with a context of its own.
//!
//! It reads each frame back and turns it into the grader's own [`Frame`](crate::grade::Frame), so
//! the window, a screenshot and a mark all come from the same numbers.

mod draft_size;
mod layer;
mod layer_cache;
mod request;
mod shot;
mod simulation;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::events::{Event, EventSender, ExerciseEvent};
use super::playground_input::MOUSE_IN_PIXELS;
use crate::course::{Exercise, Setting};
use crate::gl::Headless;
use crate::grade::FrameSpec;
use crate::render::Renderer;
use crate::verdict::{Failure, WorkResult};
pub use layer::{Layer, pixel_at};
use layer_cache::LayerCache;
pub use request::{Channel, DrawRequest, Finish, Mode, Picture, Source, Timing};
pub use shot::Shot;

/// How long a scene must stay still before work starts on what nobody is waiting for.
const REST: Duration = Duration::from_millis(150);

pub struct RenderThread(Sender<Job>);

pub struct Job {
    pub sender: EventSender,
    pub exercise: Arc<Exercise>,
    pub request: DrawRequest,
    /// No later job replaces one that saves a screenshot.
    pub shot: Option<Shot>,
}

struct RenderLoop {
    renderer: Renderer,
    jobs: Receiver<Job>,
    waiting: VecDeque<Job>,
    /// The user's model whose warnings have been told.
    model: Option<PathBuf>,
    counts_objects: bool,
}

impl RenderThread {
    pub fn start(
        open: impl FnOnce() -> Result<Headless> + Send + 'static,
        sender: EventSender,
        counts_objects: bool,
    ) -> RenderThread {
        let (queue, jobs) = channel();
        let serve = move || {
            let context = open()?;
            let render_loop = RenderLoop {
                renderer: Renderer::new(&context.gl)?,
                jobs,
                waiting: VecDeque::new(),
                model: None,
                counts_objects,
            };
            render_loop.serve();
            Ok(())
        };
        std::thread::spawn(move || {
            serve().unwrap_or_else(|error| sender.send(Event::Fatal(error)))
        });
        RenderThread(queue)
    }

    pub fn draw(&self, job: Job) {
        _ = self.0.send(job);
    }
}

impl RenderLoop {
    fn serve(mut self) {
        let mut current: Option<LayerCache> = None;
        while let Some(job) = self.next_job() {
            current.take_if(|layers| !Arc::ptr_eq(&layers.exercise, &job.exercise));
            let layers = current.get_or_insert_with(|| LayerCache::new(job.exercise.clone()));
            let Job {
                sender, request, ..
            } = &job;
            if let Some(shot) = &job.shot {
                let mut save = || {
                    let size = layers
                        .pace(&mut self.renderer, request)?
                        .largest(request.spec.size);
                    let picture =
                        layers.picture(&mut self.renderer, request, &resized(request, size))?;
                    shot.save(&job.exercise, &picture)
                };
                sender.send(Event::Shot(save()));
            } else if self.has_model(&job) {
                let painted = self.paint(layers, &job);
                if let Err(error) = painted {
                    sender.tell(ExerciseEvent::Undrawn(Failure::from_any(error)));
                }
            }
        }
    }

    /// From what is wanted at once to what can wait, for as long as no other job comes.
    fn paint(
        &mut self,
        layers: &mut LayerCache,
        Job {
            sender, request, ..
        }: &Job,
    ) -> WorkResult<()> {
        let (start, whole) = (Instant::now(), request.spec.size);
        let mut size = layers
            .pace(&mut self.renderer, request)?
            .first(whole, request.moving);
        let picture = loop {
            let spec = resized(request, size);
            let mut picture = layers.picture(&mut self.renderer, request, &spec)?;
            size = layers.pace(&mut self.renderer, request)?.largest(whole);
            picture.took = start.elapsed();
            picture.finish = match spec.size {
                drawn if drawn == whole => Finish::Whole,
                // A picture that is only a little larger is not worth the wait.
                [width, _] if size == whole || 3 * width < 2 * size[0] => Finish::Draft,
                _ => Finish::Reduced,
            };
            sender.tell(ExerciseEvent::Drawn(picture.clone().into()));
            if request.moving
                || picture.finish == Finish::Reduced
                || self.job_arrives(Duration::ZERO)
            {
                return Ok(());
            }
            if picture.finish == Finish::Whole {
                break picture;
            }
        };
        if self.job_arrives(REST) {
            return Ok(());
        }
        self.finish(layers, sender, picture)
    }

    /// Adds the hidden reference for the inspector, and then the times.
    fn finish(
        &mut self,
        layers: &mut LayerCache,
        sender: &EventSender,
        picture: Picture,
    ) -> WorkResult<()> {
        let (request, whole) = (&picture.request, picture.request.spec.size);
        let split = DrawRequest {
            mode: Mode::Split,
            ..request.clone()
        };
        if request.channel == Channel::Color
            && (picture.mine.is_none() || picture.reference.is_none())
        {
            // Unasked, it must not be so slow that the next drag would wait for it.
            let pace = layers.pace(&mut self.renderer, &split)?;
            let size = if request.pinned {
                pace.largest(whole)
            } else {
                pace.first(whole, false)
            };
            if size == whole {
                let both = layers.picture(&mut self.renderer, &split, &request.spec)?;
                sender.tell(ExerciseEvent::Drawn(Box::new(Picture {
                    mine: both.mine,
                    reference: both.reference,
                    ..picture.clone()
                })));
            }
        }
        let Some(view) = request
            .timed
            .as_ref()
            .filter(|_| picture.mine.is_some() && request.channel == Channel::Color)
        else {
            return Ok(());
        };
        let mut times = [None; 2];
        for (time, source) in times.iter_mut().zip([&request.mine, &request.reference]) {
            if self.job_arrives(Duration::ZERO) {
                return Ok(());
            }
            *time = layers.time(&mut self.renderer, source, view)?;
        }
        sender.tell(ExerciseEvent::Timed(Timing {
            mine: times[0],
            reference: times[1],
            live_objects: self.counts_objects.then(|| self.renderer.gl.live_objects()),
        }));
        Ok(())
    }

    /// Loads the user's model, if the job has a new one, and tells how that went.
    fn has_model(&mut self, job: &Job) -> bool {
        let setup = &job.request.spec.setup;
        let Some(path) = setup.mesh.clone().filter(|_| setup.mesh != self.model) else {
            self.model = setup.mesh.clone();
            return true;
        };
        let loaded = self
            .renderer
            .load(&job.exercise, setup, job.request.spec.size);
        self.model = loaded.is_ok().then(|| path.clone());
        job.sender.tell(ExerciseEvent::Model(path, loaded));
        self.model.is_some()
    }

    fn job_arrives(&mut self, within: Duration) -> bool {
        if self.waiting.is_empty() {
            self.waiting.extend(self.jobs.recv_timeout(within));
        }
        !self.waiting.is_empty()
    }

    /// Screenshots in their order, then the newest picture.
    fn next_job(&mut self) -> Option<Job> {
        if self.waiting.is_empty() {
            self.waiting.push_back(self.jobs.recv().ok()?);
        }
        self.waiting.extend(self.jobs.try_iter());
        match self.waiting.iter().position(|job| job.shot.is_some()) {
            Some(index) => self.waiting.remove(index),
            None => std::mem::take(&mut self.waiting).pop_back(),
        }
    }
}

/// A pack's frame has one size, which its partner must keep.
fn resized(
    DrawRequest {
        spec, reference, ..
    }: &DrawRequest,
    size: [u32; 2],
) -> FrameSpec {
    if matches!(reference, Some(Source::Stored(_))) {
        return spec.clone();
    }
    let mut setup = spec.setup.clone();
    let scale = size[0] as f32 / spec.size[0] as f32;
    for name in MOUSE_IN_PIXELS {
        if let Some(Setting::List(mouse)) = setup.set.get_mut(name) {
            mouse.iter_mut().for_each(|place| *place *= scale);
        }
    }
    FrameSpec { setup, size }
}
