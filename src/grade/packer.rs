//! Draws sheets into frames. A GPU packs them itself, and is waited for once for all of them.
//!
//! Workers take turns on a GPU, so every wait is long, and floats are four times the bytes to move.

use anyhow::{Error, Result};
use glam::{Mat4, Vec3, Vec4};

use super::{Frame, Sheet};
use crate::course::Exercise;
use crate::gl::{Gl, Mesh, Program, Texture, Words};
use crate::render::{Pipeline, Renderer};
use crate::shader::MARKER;
use crate::verdict::Attempt;

const COVER: &str = "#version 330 core
    void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }";
const PACK: &str = include_str!("../../shaders/pack.frag");
/// What that shader writes where a loop's budget ran out. No channel of a frame is so high.
const EXHAUSTED: u32 = u32::MAX;

pub(super) struct Packer {
    /// A software renderer would only do the same work more slowly.
    on_device: bool,
    device: Option<Device>,
}

struct Device {
    program: Program,
    triangle: Mesh,
    words: Words,
}

impl Packer {
    pub fn new(gl: &Gl) -> Packer {
        Packer {
            on_device: !gl.is_software(),
            device: None,
        }
    }

    /// `sheets` have one size.
    pub fn frames(
        &mut self,
        renderer: &mut Renderer,
        exercise: &Exercise,
        pipeline: &Pipeline,
        sheets: &[Sheet],
    ) -> Attempt<Vec<Frame>> {
        // A GPU's `pow` is too loose for sRGB, and a later pass would hide a spent budget.
        let is_last = exercise.student_pass_index() + 1 == exercise.passes.len();
        if self.on_device
            && is_last
            && !exercise.srgb
            && let Some(frames) = self.frames_on_device(renderer, exercise, pipeline, sheets)?
        {
            return Ok(Ok(frames));
        }
        let mut frames = Vec::new();
        for Sheet { setup, size } in sheets {
            let pixels = attempt!(renderer.picture(exercise, pipeline, setup, *size));
            frames.push(Frame::new(&pixels, exercise));
        }
        Ok(Ok(frames))
    }

    /// None if a loop uses up its budget, since only the floats say which.
    fn frames_on_device(
        &mut self,
        renderer: &mut Renderer,
        exercise: &Exercise,
        pipeline: &Pipeline,
        sheets: &[Sheet],
    ) -> Result<Option<Vec<Frame>>> {
        let Some(&Sheet { size, .. }) = sheets.first() else {
            return Ok(None);
        };
        let setups = || sheets.iter().map(|sheet| &sheet.setup);
        if renderer
            .try_loops(exercise, pipeline, setups(), size)?
            .is_err()
        {
            return Ok(None);
        }
        let fitting = self.device.take().filter(|d| d.words.size() == size);
        let device = fitting.map_or_else(|| Device::new(&renderer.gl, size), Ok)?;
        let device = self.device.insert(device);
        for (index, setup) in setups().enumerate() {
            let targets = renderer.draw(exercise, pipeline, setup, size)?;
            let picture = &targets[exercise.student_pass_index()].colors[0];
            device.pack(index, picture, exercise.background)?;
        }
        let frame = |index| {
            let texels = device.words.read(index)?;
            Ok((!texels.contains(&EXHAUSTED)).then_some(Frame { size, texels }))
        };
        (0..sheets.len()).map(frame).collect()
    }
}

impl Device {
    fn new(gl: &Gl, size: [u32; 2]) -> Result<Device> {
        let stages = [(glow::VERTEX_SHADER, COVER), (glow::FRAGMENT_SHADER, PACK)];
        Ok(Device {
            program: Program::new(gl, &stages, None).map_err(Error::msg)?,
            triangle: Mesh::new(gl, &[0_u32; 3], &[0, 1, 2])?,
            words: Words::new(gl, size)?,
        })
    }

    fn pack(&mut self, index: usize, picture: &Texture, background: [f32; 3]) -> Result<()> {
        for uniform in &self.program.uniforms {
            let x_axis = match uniform.0.name.as_str() {
                "background" => Vec3::from(background).extend(0.0),
                _ => Vec4::splat(MARKER),
            };
            let value = Mat4 {
                x_axis,
                ..Mat4::ZERO
            };
            self.program.set(uniform, &value);
        }
        picture.bind(0);
        self.program.bind();
        self.words.record(index, || self.triangle.draw(&[]))
    }
}
