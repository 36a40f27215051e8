//! Draws views into frames. A GPU packs them itself, and is waited for once for all of them.
//!
//! Workers take turns on a GPU, so every wait is long, and floats are four times the bytes to move.

use anyhow::{Error, Result};

use super::{Frame, FrameSpec};
use crate::course::Exercise;
use crate::gl::{Gl, Mesh, Numbers, Program, Target, WordReadback};
use crate::render::{History, Pipeline, Renderer};
use crate::verdict::{WorkResult, unless_failed};

const COVER: &str = "void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }";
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
    words: WordReadback,
}

impl Packer {
    pub fn new(gl: &Gl) -> Packer {
        Packer {
            on_device: !gl.is_software(),
            device: None,
        }
    }

    /// `specs` have one size.
    pub fn frames(
        &mut self,
        renderer: &mut Renderer,
        exercise: &Exercise,
        pipeline: &Pipeline,
        specs: &[FrameSpec],
    ) -> WorkResult<Vec<Frame>> {
        // A GPU's `pow` is too loose for sRGB.
        if self.on_device
            && !exercise.srgb
            && let Some(frames) = self.frames_on_device(renderer, exercise, pipeline, specs)?
        {
            return Ok(frames);
        }
        let mut frames = Vec::new();
        for FrameSpec { setup, size } in specs {
            let pixels = renderer.picture(exercise, pipeline, setup, *size)?;
            frames.push(Frame::new(&pixels, exercise));
        }
        Ok(frames)
    }

    /// None if a loop uses up its budget, since only the floats say which.
    fn frames_on_device(
        &mut self,
        renderer: &mut Renderer,
        exercise: &Exercise,
        pipeline: &Pipeline,
        specs: &[FrameSpec],
    ) -> Result<Option<Vec<Frame>>> {
        let Some(&FrameSpec { size, .. }) = specs.first() else {
            return Ok(None);
        };
        let fitting = self.device.take().filter(|d| d.words.size() == size);
        let device = fitting.map_or_else(|| Device::new(&renderer.gl, size), Ok)?;
        let device = self.device.insert(device);
        for (index, spec) in specs.iter().enumerate() {
            let Some(target) = unless_failed(renderer.draw_within_budget(
                &mut History::default(),
                exercise,
                pipeline,
                &spec.setup,
                size,
            ))?
            else {
                return Ok(None);
            };
            device.pack(index, &target, exercise.background)?;
        }
        let frame = |index| {
            let texels = device.words.read(index)?;
            Ok((!texels.contains(&EXHAUSTED)).then_some(Frame { size, texels }))
        };
        (0..specs.len()).map(frame).collect()
    }
}

impl Device {
    fn new(gl: &Gl, size: [u32; 2]) -> Result<Device> {
        let stages = [(glow::VERTEX_SHADER, COVER), (glow::FRAGMENT_SHADER, PACK)];
        Ok(Device {
            program: Program::new(gl, &stages, None).map_err(Error::msg)?,
            triangle: Mesh::new(gl, &[0_u32; 3], &[0, 1, 2])?,
            words: WordReadback::new(gl, size)?,
        })
    }

    fn pack(&mut self, index: usize, target: &Target, background: [f32; 3]) -> Result<()> {
        let has_signals = [i32::from(target.signals.is_some())];
        for (name, numbers) in [
            ("background", Numbers::Floats(&background)),
            ("signals", Numbers::Ints(&[1])),
            ("hasSignals", Numbers::Ints(&has_signals)),
        ] {
            if let Some(location) = self.program.location(name) {
                self.program.set(&location, numbers);
            }
        }
        target.colors[0].bind(0);
        target.signals.as_ref().unwrap_or(&target.colors[0]).bind(1);
        self.program.bind();
        self.words
            .record(index, || self.triangle.draw(&[], false, 1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::course::{Course, PLAYGROUND};
    use crate::gl::Headless;
    use crate::shader::{SourceFile, Stage, Submission};
    use crate::verdict::{Failure, Outcome};

    /// The frames as a GPU packs them, if it does, and as the processor does.
    fn both_ways(
        exercise: &Exercise,
        submission: &Submission,
    ) -> (Option<Vec<Frame>>, Result<Vec<Frame>, Failure>) {
        let context = Headless::new().unwrap();
        let mut renderer = Renderer::new(&context.gl).unwrap();
        let built = Pipeline::build(&context.gl, exercise, submission);
        let (pipeline, specs) = (built.unwrap().1, FrameSpec::all(exercise, 1));
        let mut packer = Packer {
            on_device: false,
            device: None,
        };
        let on_device = packer.frames_on_device(&mut renderer, exercise, &pipeline, &specs);
        let in_floats = packer.frames(&mut renderer, exercise, &pipeline, &specs);
        (
            on_device.unwrap(),
            in_floats.map_err(|error| error.into_failure().unwrap()),
        )
    }

    fn in_playground(body: &str) -> (Option<Vec<Frame>>, Result<Vec<Frame>, Failure>) {
        let exercise = Course::open(None).unwrap().exercise(PLAYGROUND).unwrap();
        let [red, green, blue] = exercise.background;
        let text = format!(
            "#version 330 core
            const vec3 BACKGROUND = vec3({red:?}, {green:?}, {blue:?});
            out vec4 color;
            void main() {{ ivec2 at = ivec2(gl_FragCoord.xy); {body} }}"
        );
        let submission = Submission {
            slots: [(
                exercise.slot(Stage::Fragment),
                SourceFile::new("a.frag", &*text),
            )]
            .into(),
            includes: Vec::new(),
        };
        both_ways(&exercise, &submission)
    }

    #[test]
    fn every_view_of_a_scene_is_packed_alike() {
        let course = Course::open(None).unwrap();
        let exercise = course.exercise(course.names()[0]).unwrap();
        let (on_device, in_floats) = both_ways(&exercise, &exercise.solution().unwrap());
        assert!(on_device.unwrap() == in_floats.unwrap());
    }

    #[test]
    fn odd_numbers_are_packed_alike() {
        let (on_device, in_floats) = in_playground(
            "uint odd[10] = uint[](0u, 0x80000000u, 1u, 0x3f800000u, 0x3f800001u, 0xbf000000u,
                0x7f800000u, 0xff800000u, 0x7fc00000u, 0xffc00000u);
            color = uintBitsToFloat(uvec4(odd[at.x % 10], odd[at.x / 10 % 10], odd[at.y % 10], odd[at.y / 10 % 10]));
            if (at.y > 100) color.rgb = BACKGROUND;
            // Halfway between two steps, and the floats on either side of that.
            uint tie = floatBitsToUint((float((at.x + 400 * at.y) % 1020) + 0.5) / 1020.0);
            if (at.y > 200) color.rgb = uintBitsToFloat(uvec3(tie - 1u, tie, tie + 1u));",
        );
        let frames = in_floats.unwrap();
        assert!(frames[0].nan_pixels() > 0 && frames[0].drawn_pixels() > 0);
        assert!(on_device.unwrap() == frames);
    }

    #[test]
    fn a_budget_spent_in_one_pixel_of_the_full_frame_is_left_to_the_floats() {
        let passes = 2 * crate::verdict::limits::LOOP_BUDGET;
        let (on_device, in_floats) = in_playground(&format!(
            "color = vec4(0.5);
            int passes = at == ivec2(100) ? {passes} : 1;
            for (int i = 0; i < passes; i++) color = sin(color);"
        ));
        assert!(on_device.is_none());
        assert_eq!(in_floats.unwrap_err().outcome, Outcome::Timeout);
    }
}
