//! Runs the nodes that read a texture.

use glam::Vec3;

use super::program::{Detail, Sampling};
use super::texture::{self, Lookup};
use super::{Cells, Machine, Node, Operation, cell, int};
use crate::scene::TextureData;

impl Machine {
    pub fn texture(&self, sampler: Cells, lane: usize) -> &TextureData {
        &self.textures[(self.cells[sampler.start as usize][lane].to_bits() as usize)
            .min(self.textures.len() - 1)]
    }

    /// The texel that a `Fetch` asks for, and its value unless that lies outside.
    pub fn fetched(&self, node: &Node, lane: usize) -> ([i32; 3], Option<[f32; 4]>) {
        let whole = |argument, at| int(self.component(node, argument, at, lane));
        let at = [0, 1, 2].map(|axis| whole(1, axis).wrapping_add(whole(3, axis)));
        (
            at,
            texture::fetch(self.texture(node.arguments[0], lane), at, whole(2, 0)).map(Into::into),
        )
    }

    pub(super) fn read_texture(&self, node: &Node, lane: usize) -> [f32; 4] {
        let texture = self.texture(node.arguments[0], lane);
        match node.operation {
            Operation::Sample(sampling) => {
                texture::sample(texture, self.lookup(node, sampling, lane)).into()
            }
            Operation::Fetch => self.fetched(node, lane).1.unwrap_or_default(),
            _ => {
                let level = texture
                    .levels
                    .get(int(self.component(node, 1, 0, lane)) as usize);
                let [width, height] = level.map_or([0; 2], |level| level.size);
                [
                    width,
                    height,
                    level.map_or(0, |level| level.layers() as u32),
                    1,
                ]
                .map(|side| cell(side as i32))
            }
        }
    }

    fn lookup(
        &self,
        node: &Node,
        Sampling {
            projects,
            compares,
            detail,
        }: Sampling,
        lane: usize,
    ) -> Lookup {
        let vector = |argument, lane| {
            Vec3::from([0, 1, 2].map(|at| self.component(node, argument, at, lane)))
        };
        let divisor = |lane| {
            if projects {
                self.component(node, 1, node.arguments[1].len - 1, lane)
            } else {
                1.0
            }
        };
        let at = |lane| vector(1, lane) / divisor(lane);
        let (texture, further) = (
            self.texture(node.arguments[0], lane),
            2 + usize::from(compares),
        );
        let of_quad = || {
            texture::level_of(
                texture,
                at(lane),
                [1, 2].map(|step| at(lane & !3 | step) - at(lane & !3)),
            )
        };
        let level = match detail {
            _ if texture.levels.len() == 1 => 0.0,
            Detail::Implicit => of_quad(),
            Detail::Biased => of_quad() + vector(further, lane).x,
            Detail::Level => vector(further, lane).x,
            Detail::Gradients => texture::level_of(
                texture,
                at(lane),
                [vector(further, lane), vector(further + 1, lane)],
            ),
        };
        let offset = further + [0, 1, 1, 2][detail as usize];
        Lookup {
            at: at(lane),
            offset: [0, 1].map(|axis| int(self.component(node, offset, axis, lane))),
            level,
            reference: compares.then(|| vector(2, lane).x / divisor(lane)),
        }
    }

    /// 0 where there is none.
    #[inline]
    fn component(&self, node: &Node, argument: usize, at: u32, lane: usize) -> f32 {
        let cells = node.arguments.get(argument).filter(|cells| at < cells.len);
        cells.map_or(0.0, |cells| self.cells[(cells.start + at) as usize][lane])
    }
}
