//! Draws a frame up to one pass, for what that pass reads or for a value that it reports.

use std::rc::Rc;

use anyhow::Result;

use super::plan::{Attachment, TextureSource, Value, cleared_to};
use super::renderer::{Checks, Progress};
use super::{History, Pipeline, Renderer, plan};
use crate::course::{Exercise, Setup};
use crate::gl::{Pixels, Sampling, Target, Texels, Texture};
use crate::scene::{self, Level, Sampler, TextureData, TextureKind};
use crate::shader::{Signal, Submission};

/// The inputs of a draw that reports values.
#[derive(Clone, Copy)]
pub struct Inspection<'a> {
    /// What `sg_control` holds.
    pub control: &'a Pixels,
    /// It has caught up with the frame.
    pub history: &'a History,
    /// From the bottom left: the only pixel that is drawn and read.
    pub pixel: Option<[u32; 2]>,
}

/// The targets that one pass can read in one view.
#[derive(Default)]
pub struct TargetsRead {
    pub textures: Vec<(Attachment, Rc<TextureData>)>,
    /// The depths that it starts with.
    pub depths: Option<Rc<TextureData>>,
}

impl Renderer {
    /// For each setup, and for each of the passes of these indices, which rise.
    pub fn targets_read(
        &mut self,
        exercise: &Exercise,
        work: &Submission,
        passes: &[usize],
        setups: &[Setup],
        size: [u32; 2],
    ) -> Result<Vec<Vec<TargetsRead>>> {
        let last = passes.last().copied().unwrap_or(0);
        if last == 0 && !exercise.has_feedback() {
            return Ok(setups
                .iter()
                .map(|_| vec![TargetsRead::default()])
                .collect());
        }
        let (_, pipeline) = Pipeline::build(&self.gl, exercise, work)?;
        let read = |setup| {
            let mut history = History::default();
            self.catch_up(&mut history, exercise, &pipeline, setup, size)?;
            let mut frame = Progress::new(plan(exercise, setup, size), &history.previous);
            self.draw_passes(&mut frame, &pipeline.passes[..last], Checks::None)?;
            Ok(passes.iter().map(|pass| read_by(&frame, *pass)).collect())
        };
        setups.iter().map(read).collect()
    }

    /// Runs a pipeline from [`LoweredPasses::reporting`](super::LoweredPasses::reporting). A fragment
    /// stage gives a frame of this `size`, whatever its pass's own, with NaN where its budget ran out.
    /// Another gives one row, with a value for each invocation for each object in turn.
    pub fn inspect(
        &mut self,
        exercise: &Exercise,
        pipeline: &Pipeline,
        setup: &Setup,
        size: [u32; 2],
        inspection: Inspection,
    ) -> Result<Pixels> {
        let mut frame = Progress::new(plan(exercise, setup, size), &inspection.history.previous);
        let floats = Texels::Floats(inspection.control.values.as_flattened());
        frame.control = Some(Texture::new(
            &self.gl,
            glow::TEXTURE_2D,
            &[(inspection.control.size, floats)],
            Sampling::EXACT,
        )?);
        let last = pipeline.passes.len() - 1;
        self.draw_passes(&mut frame, &pipeline.passes[..last], Checks::None)?;
        let (program, pass) = (&pipeline.passes[last].program, &mut frame.plan.passes[last]);
        pass.colors = vec![cleared_to([0.0; 4])];
        // A light's map is large, and its meshes look the same at any size.
        if pass.depth_test && pass.depth_from.is_none() && pass.size[0] > size[0] {
            pass.size = size;
        }
        let own = pass.size;
        if let Some(what) = program.capture {
            let values = self.capture(&frame, program, what)?;
            return Ok(Pixels {
                size: [values.len() as u32, 1],
                values,
            });
        }
        let crop = inspection.pixel.map(|pixel| {
            let [x, y] = pixel_in(own, pixel, size);
            [x, y, 1, 1]
        });
        let target = self.draw_next(&mut frame, program, crop)?;
        let part = crop.unwrap_or(target.whole());
        let mut pixels = target.read_part(0, part);
        for (pixel, signal) in pixels.values.iter_mut().zip(target.read_signals(part)) {
            if let Signal::Exhausted(_) = signal.into() {
                *pixel = [f32::NAN; 4];
            }
        }
        if crop.is_none() && own != size {
            let value = |at: u32| {
                let [x, y] = pixel_in(own, [at % size[0], at / size[0]], size);
                pixels.values[(y * own[0] + x) as usize]
            };
            pixels = Pixels {
                size,
                values: (0..size[0] * size[1]).map(value).collect(),
            };
        }
        Ok(pixels)
    }
}

/// The pixel of a pass of the size `own` that lies under one of the frame.
pub fn pixel_in(own: [u32; 2], pixel: [u32; 2], frame: [u32; 2]) -> [u32; 2] {
    [0, 1].map(|axis| (2 * pixel[axis] + 1) * own[axis] / (2 * frame[axis]))
}

fn read_by(frame: &Progress, pass: usize) -> TargetsRead {
    let (own, mut read) = (&frame.plan.passes[pass], TargetsRead::default());
    for value in own.draws.iter().flat_map(|draw| draw.values.values()) {
        if let Value::Texture(TextureSource::Target(attachment)) = value
            && read.textures.iter().all(|(known, _)| known != attachment)
        {
            let target = frame.target_of(attachment);
            let mut texture =
                TextureData::flat(level(target, attachment.color), attachment.sampler);
            if attachment.is_cube {
                (texture.kind, texture.levels[0].size) =
                    (TextureKind::Cube, [target.layout.size[0]; 2]);
            }
            if attachment.has_mipmaps {
                texture.make_mipmaps();
            }
            read.textures.push((*attachment, Rc::new(texture)));
        }
    }
    let depths = |earlier: usize| {
        Rc::new(TextureData::flat(
            level(&frame.targets[earlier], None),
            Sampler::SMOOTH,
        ))
    };
    TargetsRead {
        depths: own.depth_from.map(depths),
        ..read
    }
}

fn level(target: &Target, color: Option<usize>) -> Level {
    let texels = match color {
        Some(index) if target.layout.colors[index].0 == glow::RGBA8 => {
            scene::Texels::Bytes(target.read_bytes(index))
        }
        Some(index) => scene::Texels::Floats(target.read(index).values),
        None => scene::Texels::Floats(
            target
                .read_depth()
                .values
                .iter()
                .map(|depth| [depth[0], 0.0, 0.0, 1.0])
                .collect(),
        ),
    };
    Level {
        size: target.layout.size,
        texels,
    }
}
