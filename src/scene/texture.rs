//! A texture in memory: its levels, its faces and how it is sampled.

use glam::{Vec3, Vec4};
use image::DynamicImage;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug)]
pub struct TextureData {
    pub kind: TextureKind,
    /// At least one. Each has half the side of the one before.
    pub levels: Vec<Level>,
    pub sampler: Sampler,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum TextureKind {
    Flat,
    Cube,
    Volume,
}

#[derive(Clone, Debug)]
pub struct Level {
    /// Of one face, or one slice.
    pub size: [u32; 2],
    /// The row at v = 0 first. A cube's faces follow each other as +x, -x, +y, -y, +z, -z,
    /// and a volume's slices from w = 0.
    pub texels: Texels,
}

#[derive(Clone, Debug)]
pub enum Texels {
    Bytes(Vec<[u8; 4]>),
    Floats(Vec<[f32; 4]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sampler {
    pub filter: Filter,
    /// Along u, and along v and w.
    pub wrap: [Wrap; 2],
    /// What [`Wrap::Border`] reads outside.
    pub border: [f32; 4],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Filter {
    Nearest,
    Linear,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Wrap {
    Repeat,
    Mirror,
    Clamp,
    Border,
}

/// For each face of a cube: its axis, and the ways in which its columns and its rows run.
const FACES: [[Vec3; 3]; 6] = [
    [Vec3::X, Vec3::NEG_Z, Vec3::NEG_Y],
    [Vec3::NEG_X, Vec3::Z, Vec3::NEG_Y],
    [Vec3::Y, Vec3::X, Vec3::Z],
    [Vec3::NEG_Y, Vec3::X, Vec3::NEG_Z],
    [Vec3::Z, Vec3::X, Vec3::NEG_Y],
    [Vec3::NEG_Z, Vec3::NEG_X, Vec3::NEG_Y],
];

impl Sampler {
    pub const SMOOTH: Sampler = Sampler {
        filter: Filter::Linear,
        wrap: [Wrap::Repeat; 2],
        border: [0.0; 4],
    };
}

impl TextureData {
    pub fn flat(level: Level, sampler: Sampler) -> TextureData {
        TextureData {
            kind: TextureKind::Flat,
            levels: vec![level],
            sampler,
        }
    }

    pub fn plain(color: [u8; 4]) -> TextureData {
        TextureData::flat(
            Level {
                size: [1, 1],
                texels: Texels::Bytes(vec![color]),
            },
            Sampler::SMOOTH,
        )
    }

    /// Adds levels down to one texel. Drivers would each filter them in their own way.
    pub fn make_mipmaps(&mut self) {
        while let Some(last) = self.levels.last().filter(|last| last.size != [1, 1]) {
            self.levels.push(last.halved());
        }
    }
}

impl Level {
    /// `image` is RGBA, in bytes or in floats.
    pub fn of(image: &DynamicImage) -> Level {
        Level {
            size: [image.width(), image.height()],
            texels: match image.as_rgba32f() {
                Some(floats) => Texels::Floats(floats.as_chunks().0.to_vec()),
                None => Texels::Bytes(image.as_bytes().as_chunks().0.to_vec()),
            },
        }
    }

    #[inline]
    pub fn texel(&self, face: usize, x: u32, y: u32) -> Vec4 {
        let [width, height] = self.size.map(|side| side as usize);
        let at = (face * height + y as usize) * width + x as usize;
        match &self.texels {
            Texels::Bytes(bytes) => Vec4::from(bytes[at].map(f32::from)) / 255.0,
            Texels::Floats(floats) => floats[at].into(),
        }
    }

    /// How many faces or slices it has.
    pub fn layers(&self) -> usize {
        let count = match &self.texels {
            Texels::Bytes(bytes) => bytes.len(),
            Texels::Floats(floats) => floats.len(),
        };
        count / (self.size[0] * self.size[1]) as usize
    }

    fn halved(&self) -> Level {
        let ([width, height], size) = (self.size, self.size.map(|side| (side / 2).max(1)));
        let mut floats = Vec::new();
        for face in 0..self.layers() {
            for (y, x) in (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| (y, x))) {
                let corner = |at: u32| {
                    self.texel(
                        face,
                        (2 * x + at % 2).min(width - 1),
                        (2 * y + at / 2).min(height - 1),
                    )
                };
                floats.push(((0..4).map(corner).sum::<Vec4>() / 4.0).to_array());
            }
        }
        let byte = |texel: &[f32; 4]| texel.map(|value| (255.0 * value).round() as u8);
        let texels = match self.texels {
            Texels::Bytes(_) => Texels::Bytes(floats.iter().map(byte).collect()),
            Texels::Floats(_) => Texels::Floats(floats),
        };
        Level { size, texels }
    }
}

/// The direction of a place on a face, whose coordinates run from 0 to 1. It is not unit.
pub fn cube_direction(face: usize, [s, t]: [f32; 2]) -> Vec3 {
    let [axis, across, down] = FACES[face];
    axis + (2.0 * s - 1.0) * across + (2.0 * t - 1.0) * down
}

/// The face that a direction points at.
pub fn cube_face(direction: Vec3) -> usize {
    let axis = direction.abs().max_position();
    2 * axis + usize::from(direction[axis] < 0.0)
}

/// Where a direction meets the plane of a face.
pub fn cube_place(face: usize, direction: Vec3) -> [f32; 2] {
    let [axis, across, down] = FACES[face];
    [across, down].map(|way| 0.5 + 0.5 * direction.dot(way) / direction.dot(axis))
}
