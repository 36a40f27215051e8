//! Reads textures in memory as a GPU reads them.

use glam::{Vec2, Vec3, Vec4};

use crate::scene::{
    Filter, Level, TextureData, TextureKind, Wrap, cube_direction, cube_face, cube_place,
};

/// Where a texture is read.
#[derive(Clone, Copy)]
pub struct Lookup {
    /// UVs, a place in a volume, or a cube's direction.
    pub at: Vec3,
    /// In texels.
    pub offset: [i32; 2],
    pub level: f32,
    /// What a shadow sampler compares with.
    pub reference: Option<f32>,
}

pub fn sample(texture: &TextureData, lookup: Lookup) -> Vec4 {
    let level = lookup.level.max(0.0).min((texture.levels.len() - 1) as f32);
    let level = if texture.sampler.filter == Filter::Nearest {
        level.round()
    } else {
        level
    };
    let read = |level: usize| filtered(texture, &texture.levels[level], lookup);
    let (finer, share) = (level as usize, level - level as usize as f32);
    if share == 0.0 {
        read(finer)
    } else {
        read(finer).lerp(read(finer + 1), share)
    }
}

/// The level at which one pixel covers one texel, given how `at` changes from pixel to pixel.
pub fn level_of(texture: &TextureData, at: Vec3, changes: [Vec3; 2]) -> f32 {
    let size = Vec2::from(texture.levels[0].size.map(|side| side as f32));
    let place = |way| Vec2::from(cube_place(cube_face(at), way));
    let step = |change: Vec3| {
        if texture.kind == TextureKind::Cube {
            place(at + change) - place(at)
        } else {
            change.truncate()
        }
    };
    let [across, up] = changes.map(|change| (step(change) * size).length());
    across.max(up).log2()
}

/// None outside.
pub fn fetch(texture: &TextureData, [x, y, z]: [i32; 3], level: i32) -> Option<Vec4> {
    let level = texture.levels.get(usize::try_from(level).ok()?)?;
    ((x as u32) < level.size[0]
        && (y as u32) < level.size[1]
        && (z as u32 as usize) < level.layers())
    .then(|| level.texel(z as usize, x as u32, y as u32))
}

#[inline]
fn filtered(texture: &TextureData, level: &Level, lookup: Lookup) -> Vec4 {
    match texture.kind {
        TextureKind::Flat => in_layer(texture, level, 0, [lookup.at.x, lookup.at.y], lookup),
        TextureKind::Cube => {
            let face = cube_face(lookup.at);
            in_layer(texture, level, face, cube_place(face, lookup.at), lookup)
        }
        TextureKind::Volume => {
            let slice = |z| match wrapped(texture.sampler.wrap[1], z, level.layers() as i32) {
                Some(z) => in_layer(
                    texture,
                    level,
                    z as usize,
                    [lookup.at.x, lookup.at.y],
                    lookup,
                ),
                None => texture.sampler.border.into(),
            };
            let z = lookup.at.z * level.layers() as f32;
            let near = floor(z - 0.5);
            match texture.sampler.filter {
                Filter::Nearest => slice(floor(z)),
                Filter::Linear => {
                    slice(near).lerp(slice(near.wrapping_add(1)), z - 0.5 - near as f32)
                }
            }
        }
    }
}

/// `layer` is a cube's face, or a volume's slice.
#[inline]
fn in_layer(
    texture: &TextureData,
    level: &Level,
    layer: usize,
    place: [f32; 2],
    lookup: Lookup,
) -> Vec4 {
    let [x, y] =
        [0, 1].map(|axis| place[axis] * level.size[axis] as f32 + lookup.offset[axis] as f32);
    let texel = |x: i32, y: i32| {
        let value = if texture.kind == TextureKind::Cube {
            cube_texel(level, layer, [x, y])
        } else {
            flat_texel(texture, level, layer, [x, y])
        };
        lookup.reference.map_or(value, |reference| {
            Vec4::splat(f32::from(reference <= value.x))
        })
    };
    if texture.sampler.filter == Filter::Nearest {
        return texel(floor(x), floor(y));
    }
    let (left, bottom) = (floor(x - 0.5), floor(y - 0.5));
    let (across, up) = (x - 0.5 - left as f32, y - 0.5 - bottom as f32);
    let row = |y: i32| texel(left, y).lerp(texel(left.wrapping_add(1), y), across);
    row(bottom).lerp(row(bottom.wrapping_add(1)), up)
}

#[inline]
fn flat_texel(texture: &TextureData, level: &Level, layer: usize, at: [i32; 2]) -> Vec4 {
    match [0, 1].map(|axis| {
        wrapped(
            texture.sampler.wrap[axis],
            at[axis],
            level.size[axis] as i32,
        )
    }) {
        [Some(x), Some(y)] => level.texel(layer, x as u32, y as u32),
        _ => texture.sampler.border.into(),
    }
}

/// None in the border.
#[inline]
fn wrapped(wrap: Wrap, at: i32, side: i32) -> Option<i32> {
    match wrap {
        _ if (0..side).contains(&at) => Some(at),
        Wrap::Repeat => Some(at.rem_euclid(side)),
        Wrap::Mirror => Some(
            at.rem_euclid(2 * side)
                .min(2 * side - 1 - at.rem_euclid(2 * side)),
        ),
        Wrap::Clamp => Some(at.clamp(0, side - 1)),
        Wrap::Border => None,
    }
}

/// A texel past an edge is the next face's, and one past a corner is the mean of the three there.
fn cube_texel(level: &Level, face: usize, at: [i32; 2]) -> Vec4 {
    let side = level.size[0] as i32;
    let inside = at.map(|at| at.clamp(0, side - 1));
    if at[0] != inside[0] && at[1] != inside[1] {
        let three = [inside, [at[0], inside[1]], [inside[0], at[1]]];
        return three
            .into_iter()
            .map(|at| cube_texel(level, face, at))
            .sum::<Vec4>()
            / 3.0;
    }
    let way = cube_direction(
        face,
        at.map(|at| ((at as f32 + 0.5) / side as f32).clamp(-1e-4, 1.0001)),
    );
    let face = cube_face(way);
    let [x, y] =
        cube_place(face, way).map(|place| ((place * side as f32) as u32).min(side as u32 - 1));
    level.texel(face, x, y)
}

/// Without SSE 4.1, `f32::floor` is a call.
fn floor(value: f32) -> i32 {
    let whole = value as i32;
    whole.saturating_sub(i32::from(value < whole as f32))
}
