//! Works out the numbers that a uniform holds for one object under one camera.

use glam::{Mat4, Vec3, Vec4};

use crate::course::{Exercise, Object, Setup, Space, Uniform};

/// The spaces of one object under one camera, with the time and the size of the pass's targets.
pub(super) struct Transforms {
    /// Model to world, world to view, view to clip.
    steps: [Mat4; 3],
    eye: Vec3,
    time: f32,
    frame: f32,
    size: [u32; 2],
}

impl Transforms {
    /// Without `camera` it is the view's, which has the shape of the `frame`.
    pub fn new(
        exercise: &Exercise,
        setup: &Setup,
        camera: Option<&String>,
        object: Option<&Object>,
        frame: [u32; 2],
        size: [u32; 2],
    ) -> Transforms {
        let (eye, view_from_world, clip_from_view) =
            match camera.and_then(|name| exercise.cameras.get(name)) {
                Some(named) => {
                    let eye = named.eye(exercise, setup);
                    (eye, named.view_from_world(eye), named.clip_from_view())
                }
                None => (
                    setup.camera.eye,
                    setup.camera.view_from_world(),
                    setup
                        .camera
                        .clip_from_view(frame[0] as f32 / frame[1] as f32),
                ),
            };
        Transforms {
            steps: [
                object.map_or(Mat4::IDENTITY, |object| object.world_from_model),
                view_from_world,
                clip_from_view,
            ],
            eye,
            time: setup.time,
            frame: exercise.frame_number(setup),
            size,
        }
    }

    /// A matrix, or a vector in the first column. A texture or a material has none.
    pub fn value(&self, uniform: &Uniform) -> Option<Mat4> {
        let from_world = |space, vector: Vec4| self.matrix(space, Space::World) * vector;
        let vector = match *uniform {
            Uniform::Matrix {
                to,
                from,
                for_normals: false,
                ..
            } => return Some(self.matrix(to, from)),
            Uniform::Matrix { to, from, .. } => return Some(self.matrix(from, to).transpose()),
            Uniform::FixedMatrix(matrix) => return Some(matrix),
            Uniform::Value { ref numbers, .. } | Uniform::Color { ref numbers, .. } => {
                let mut padded = [0.0, 0.0, 0.0, 1.0];
                padded[..numbers.len()].copy_from_slice(numbers);
                padded.into()
            }
            Uniform::Point {
                in_world, space, ..
            } => from_world(space, in_world.extend(1.0)),
            Uniform::Direction {
                in_world,
                space,
                unit,
                ..
            } => {
                let length = if unit { 1.0 } else { in_world.length() };
                from_world(space, in_world.extend(0.0)).normalize_or_zero() * length
            }
            Uniform::Eye(space) => from_world(space, self.eye.extend(1.0)),
            Uniform::Time => Vec4::X * self.time,
            Uniform::Frame => Vec4::X * self.frame,
            Uniform::Resolution => Vec4::new(self.size[0] as f32, self.size[1] as f32, 1.0, 0.0),

            Uniform::Texture(_)
            | Uniform::SizeOf(_)
            | Uniform::Parts(_)
            | Uniform::Target(_)
            | Uniform::MaterialTexture
            | Uniform::MaterialColor => return None,
        };
        Some(Mat4 {
            x_axis: vector,
            ..Mat4::ZERO
        })
    }

    fn matrix(&self, to: Space, from: Space) -> Mat4 {
        if to < from {
            return self.matrix(from, to).as_dmat4().inverse().as_mat4();
        }
        self.steps[from as usize..to as usize]
            .iter()
            .fold(Mat4::IDENTITY, |so_far, step| *step * so_far)
    }
}
