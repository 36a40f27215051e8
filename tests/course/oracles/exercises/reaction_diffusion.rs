//! The Gray-Scott model on a torus, by Euler steps of 1, with `b` shown as coral in water.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, IVec2};

use crate::oracles::compare::{Oracle, Painter, Shade};
use crate::oracles::scene::Scene;
use crate::oracles::settings::setting;
use crate::oracles::studio::smoothstep;

pub const ORACLE: Oracle = paint;

const SIDE: i32 = 96;
const STEPS_A_SECOND: f64 = 120.0;
const KERNEL: [[f64; 3]; 3] = [[0.05, 0.2, 0.05], [0.2, -1.0, 0.2], [0.05, 0.2, 0.05]];

/// The amounts of `a` and `b`, row by row from the bottom.
struct Dish(Vec<DVec2>);

fn paint<'a>(scene: &'a Scene) -> Painter<'a> {
    let diffusion = DVec2::from_slice(&setting(scene, "diffusion"));
    let [feed, kill] = ["feed", "kill"].map(|name| setting(scene, name)[0]);
    let mut dish = Dish::new(drops);
    for _ in 0..(scene.view.time * STEPS_A_SECOND) as u32 {
        dish = Dish::new(|cell| {
            let DVec2 { x: a, y: b } = dish.at(cell);
            let rates = DVec2::new(feed * (1.0 - a) - a * b * b, a * b * b - (feed + kill) * b);
            dish.at(cell) + diffusion * dish.laplacian(cell) + rates
        });
    }
    Box::new(move |place| Shade::Drawn(dish.color(place / scene.camera.size * f64::from(SIDE))))
}

fn drops(cell: IVec2) -> DVec2 {
    let DVec2 { x, y } = TAU * (cell.as_dvec2() + 0.5) / f64::from(SIDE);
    let waves = (3.0 * x + 2.0 * y.sin()).sin() * (4.0 * y + 1.5 * (2.0 * x + 1.0).sin()).sin();
    DVec2::X.lerp(DVec2::new(0.5, 0.6), smoothstep(0.7, 0.9, waves))
}

impl Dish {
    fn new(amounts: impl Fn(IVec2) -> DVec2) -> Dish {
        let cells = (0..SIDE * SIDE).map(|index| IVec2::new(index % SIDE, index / SIDE));
        Dish(cells.map(amounts).collect())
    }

    fn at(&self, cell: IVec2) -> DVec2 {
        self.0[(cell.y.rem_euclid(SIDE) * SIDE + cell.x.rem_euclid(SIDE)) as usize]
    }

    fn laplacian(&self, cell: IVec2) -> DVec2 {
        let mut sum = DVec2::ZERO;
        for (y, row) in (-1..).zip(KERNEL) {
            for (x, weight) in (-1..).zip(row) {
                sum += weight * self.at(cell + IVec2::new(x, y));
            }
        }
        sum
    }

    /// Bilinear. `place` is in cells.
    fn sample(&self, place: DVec2) -> DVec2 {
        let corner = (place - 0.5).floor();
        let weight = place - 0.5 - corner;
        let at = |x, y| self.at(corner.as_ivec2() + IVec2::new(x, y));
        let row = |y| at(0, y).lerp(at(1, y), weight.x);
        row(0).lerp(row(1), weight.y)
    }

    fn color(&self, place: DVec2) -> DVec3 {
        let DVec2 { x: a, y: b } = self.sample(place);
        let from_light = DVec2::new(0.5, -0.5);
        let slope = self.sample(place + from_light).y - self.sample(place - from_light).y;
        let water = DVec3::new(0.02, 0.3, 0.42).lerp(DVec3::new(0.03, 0.08, 0.2), a);
        let tip = smoothstep(0.2, 0.45, b);
        let coral = DVec3::new(0.95, 0.35, 0.35).lerp(DVec3::new(1.0, 0.85, 0.6), tip);
        water.lerp(coral, smoothstep(0.05, 0.25, b)) * (1.0 + 1.5 * slope)
    }
}
