//! The light over a threshold, at half size, under a Gaussian of 25 by 25 texels; added, and tone mapped.

use std::cell::RefCell;
use std::collections::HashMap;

use glam::{DVec2, DVec3, IVec2};

use crate::oracles::compare::{Oracle, Painter, Shade};
use crate::oracles::raycast::Caster;
use crate::oracles::scene::{Scene, Space::World};

pub const ORACLE: Oracle = paint;

const RADIUS: i32 = 12;
const LUMA: DVec3 = DVec3::new(0.2126, 0.7152, 0.0722);
const SKY: DVec3 = DVec3::new(0.004, 0.006, 0.016);

/// The place and the intensity of each lamp that lights the stone.
const LAMPS: [(DVec3, DVec3); 2] = [
    (DVec3::new(-1.3, 1.5, 1.2), DVec3::new(2.6, 1.3, 0.4)),
    (DVec3::new(1.5, 0.9, 0.9), DVec3::new(0.2, 0.9, 1.7)),
];

fn paint<'a>(scene: &'a Scene) -> Painter<'a> {
    let caster = Caster::new(scene);
    let [threshold, sigma, strength, exposure] =
        ["threshold", "sigma", "strength", "exposure"].map(|name| scene.instances[0].number(name));
    let side = scene.exercise.size as i32 / 2;

    // One kernel in two dimensions, so that the split into two passes is checked too.
    let gaussian = |way: IVec2| (-0.5 * f64::from(way.length_squared()) / sigma.powi(2)).exp();
    let kernel: Vec<_> = square(-RADIUS, RADIUS)
        .map(|way| (way, gaussian(way)))
        .collect();
    let total: f64 = kernel.iter().map(|(_, weight)| weight).sum();
    let inside = move |texel: IVec2| texel.clamp(IVec2::ZERO, IVec2::splat(side - 1));
    let blurred = move |bright: &[DVec3], texel: IVec2| {
        let taps = kernel.iter().map(|&(way, weight)| {
            let tap = inside(inside(texel) + way);
            weight * bright[(tap.y * side + tap.x) as usize]
        });
        taps.sum::<DVec3>() / total
    };

    // A pixel on a lamp's outline may fall either way, and its glow with it. So a nudge of the
    // place moves every pixel of the scene.
    let bright_by_nudge = RefCell::new(HashMap::new());
    Box::new(move |place| {
        let nudge = place.fract() - 0.5;
        let mut known = bright_by_nudge.borrow_mut();
        let bright = known
            .entry(nudge.to_array().map(f64::to_bits))
            .or_insert_with(|| bright_part(&caster, side, threshold, nudge));
        let among = place / 2.0 - 0.5;
        let texels = square(0, 1).map(|corner| among.floor().as_ivec2() + corner);
        let bloom = texels.map(|texel| {
            blurred(bright, texel)
                * (DVec2::ONE - (among - texel.as_dvec2()).abs()).element_product()
        });
        let light = radiance(&caster, place) + strength * bloom.sum::<DVec3>();
        Shade::Drawn((1.0 - (-exposure * light).exp()).powf(1.0 / 2.2))
    })
}

fn bright_part(caster: &Caster, side: i32, threshold: f64, nudge: DVec2) -> Vec<DVec3> {
    let keep = |texel: IVec2| {
        let places = square(0, 1).map(|corner| (2 * texel + corner).as_dvec2() + 0.5 + nudge);
        let color = places.map(|place| radiance(caster, place)).sum::<DVec3>() / 4.0;
        color * (1.0 - threshold / color.dot(LUMA)).max(0.0)
    };
    square(0, side - 1).map(keep).collect()
}

/// Row by row, with both ends.
fn square(low: i32, high: i32) -> impl Iterator<Item = IVec2> {
    (low..=high).flat_map(move |y| (low..=high).map(move |x| IVec2::new(x, y)))
}

fn radiance(caster: &Caster, place: DVec2) -> DVec3 {
    let Some(hit) = caster.cast(place) else {
        return SKY;
    };
    let n = hit.normal(World);
    let lamps = LAMPS.iter().map(|&(lamp, intensity)| {
        let way = lamp - hit.position(World);
        intensity * n.dot(way.normalize()).max(0.0) / (0.3 + way.length_squared())
    });
    let ambient = DVec3::new(0.03, 0.04, 0.08) * (1.2 + n.y);
    hit.part.color * (ambient + lamps.sum::<DVec3>()) + hit.instance.rgb("glow")
}
