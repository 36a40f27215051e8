//! Seamless, trilinear cube maps, each level from a row of six faces.

use std::path::PathBuf;

use glam::{DVec2, DVec3, Vec3};
use image::Rgb32FImage;

pub struct Cube(Vec<Rgb32FImage>);

impl Cube {
    pub fn open(levels: impl Iterator<Item = PathBuf>) -> Cube {
        Cube(
            levels
                .map(|path| image::open(path).unwrap().into_rgb32f())
                .collect(),
        )
    }

    pub fn sample(&self, direction: DVec3, level: f64) -> DVec3 {
        let [low, high] =
            [level.floor(), level.ceil()].map(|level| bilinear(&self.0[level as usize], direction));
        low.lerp(high, level.fract())
    }
}

/// The face and the place on it from -1 to 1, by table 3.19 of the OpenGL 4.1 specification.
fn locate(direction: DVec3) -> (u32, DVec2) {
    let (DVec3 { x, y, z }, major) = (direction, direction.abs().max_element());
    let faces = [
        (x, -z, -y),
        (-x, z, -y),
        (y, x, z),
        (-y, x, -z),
        (z, x, -y),
        (-z, -x, -y),
    ];
    let face = faces.iter().position(|face| face.0 == major).unwrap();
    (
        face as u32,
        DVec2::new(faces[face].1, faces[face].2) / major,
    )
}

fn direction(face: u32, DVec2 { x: s, y: t }: DVec2) -> DVec3 {
    let faces = [
        [1.0, -t, -s],
        [-1.0, -t, s],
        [s, 1.0, t],
        [s, -1.0, -t],
        [s, -t, 1.0],
        [-s, -t, -1.0],
    ];
    faces[face as usize].into()
}

fn bilinear(row: &Rgb32FImage, way: DVec3) -> DVec3 {
    let ((face, place), side) = (locate(way), f64::from(row.height()));
    // A texel beyond an edge is the neighbouring face's.
    let texel = |at: DVec2| {
        let (face, place) = locate(direction(
            face,
            (2.0 * (at + 0.5) / side - 1.0).clamp(DVec2::splat(-1.0001), DVec2::splat(1.0001)),
        ));
        let at = ((place + 1.0) / 2.0 * side)
            .min(DVec2::splat(side - 1.0))
            .as_uvec2();
        Vec3::from(row.get_pixel(face * row.height() + at.x, at.y).0).as_dvec3()
    };
    // One beyond a corner is the mean of the three that meet there.
    let anywhere = |at: DVec2| {
        let own = at.clamp(DVec2::ZERO, DVec2::splat(side - 1.0));
        match at.cmpne(own).all() {
            true => (texel(own) + texel(own.with_x(at.x)) + texel(own.with_y(at.y))) / 3.0,
            false => texel(at),
        }
    };
    let place = (place + 1.0) / 2.0 * side - 0.5;
    let (corner, weight) = (place.floor(), place - place.floor());
    let line = |y| {
        anywhere(corner + DVec2::new(0.0, y)).lerp(anywhere(corner + DVec2::new(1.0, y)), weight.x)
    };
    line(0.0).lerp(line(1.0), weight.y)
}
