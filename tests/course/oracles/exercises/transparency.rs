//! The opaque scene times the product of all `1 - a`; the rest is the layers' mean, weighted by `w a`.

use std::f64::consts::TAU;

use glam::{DAffine3, DMat3, DVec2, DVec3, DVec4};

use crate::oracles::compare::{Oracle, Painter, Shade};
use crate::oracles::mesh::Vertex;
use crate::oracles::raycast::{Caster, Hit};
use crate::oracles::scene::{Instance, Scene, Space::View, Space::World};

pub const ORACLE: Oracle = paint;

const EGGS: u32 = 9;
const RING_RADIUS: f64 = 1.3;

/// A triangle of glass, which is lit at its corners.
struct Pane {
    /// Writes a view-space ray as a sum of the corners.
    weights_from_view: DMat3,
    colors: [DVec4; 3],
}

/// One copy of the glass, with the box that it covers on the screen.
struct Egg {
    panes: Vec<Pane>,
    low: DVec2,
    high: DVec2,
}

fn paint<'a>(scene: &'a Scene) -> Painter<'a> {
    let mut objects = scene.exercise.object.iter();
    let glass = &scene.instances[objects.position(|object| object.name == "glass").unwrap()];
    let opaque = Caster::reshaped(scene, |instance, triangle| {
        Vec::from_iter((!std::ptr::eq(instance, glass)).then_some(triangle))
    });
    let eggs: Vec<_> = (0..EGGS).map(|index| egg(scene, glass, index)).collect();
    let depth_scale = glass.number("depthScale");
    Box::new(move |place| {
        let hit = opaque.cast(place);
        let behind = hit.as_ref().map_or(scene.exercise.background, stone);
        let limit = (hit.as_ref()).map_or(f64::INFINITY, |hit| -hit.position(View).z);
        let ray = scene.camera.view_ray(place);
        let is_near = |egg: &&Egg| place.clamp(egg.low, egg.high) == place;
        let (mut sum, mut total, mut revealed) = (DVec3::ZERO, 0.0, 1.0);
        for pane in eggs.iter().filter(is_near).flat_map(|egg| &egg.panes) {
            let weights = pane.weights_from_view * ray;
            let depth = weights.element_sum().recip();
            if weights.min_element() >= 0.0 && depth > 0.0 && depth < limit {
                let [a, b, c] = pane.colors;
                let layer = depth * (weights.x * a + weights.y * b + weights.z * c);
                let share = layer.w * (depth_scale / depth).powi(4).clamp(0.1, 100.0);
                sum += share * layer.truncate();
                total += share;
                revealed *= 1.0 - layer.w;
            }
        }
        match hit {
            _ if total > 0.0 => Shade::Drawn((sum / total).lerp(behind, revealed)),
            Some(_) => Shade::Drawn(behind),
            None => Shade::Backdrop(behind),
        }
    })
}

fn egg(scene: &Scene, glass: &Instance, index: u32) -> Egg {
    let round = f64::from(4 * index % EGGS) / f64::from(EGGS);
    let view_from_model = scene.camera.world_from_view.inverse()
        * DAffine3::from_rotation_y(TAU * round)
        * DAffine3::from_translation(RING_RADIUS * DVec3::X)
        * glass.model_to(World);
    let normals = view_from_model.matrix3.inverse().transpose();
    let hue = DVec3::new(0.0, 0.33, 0.67).map(|phase| 0.55 + 0.45 * (TAU * (round + phase)).cos());
    let opacity = glass.number("opacity") * (0.6 + 0.2 * f64::from(index % 3));
    let point = |vertex: Vertex| view_from_model.transform_point3(vertex.position);
    let color = |vertex: Vertex| {
        let n = (normals * vertex.normal).normalize();
        let rim = (1.0 - n.dot(point(vertex).normalize()).abs()).powi(2);
        let facing = n.dot(DVec3::new(-0.4, 0.5, 0.8).normalize());
        let ramp = ((facing - 0.93) / 0.07).max(0.0);
        let highlight = ramp * ramp * (3.0 - 2.0 * ramp);
        let alpha = opacity + (0.9 - opacity) * f64::max(0.7 * rim, 0.6 * highlight);
        hue.lerp(DVec3::ONE, highlight).extend(alpha)
    };

    let (mut panes, mut low, mut high) = (Vec::new(), DVec2::INFINITY, DVec2::NEG_INFINITY);
    for triangle in &glass.parts[0].triangles {
        let [a, b, c] = triangle.map(point);
        for corner in [a, b, c] {
            assert!(corner.z < 0.0, "an egg reaches behind the camera");
            let place = scene.camera.project(corner);
            (low, high) = (low.min(place), high.max(place));
        }
        // Half the triangles at a pole have no area.
        if (b - a).cross(c - a).length() > 1e-12 {
            panes.push(Pane {
                weights_from_view: DMat3::from_cols(a, b, c).inverse(),
                colors: triangle.map(color),
            });
        }
    }
    Egg { panes, low, high }
}

fn stone(hit: &Hit) -> DVec3 {
    let l = DVec3::new(0.4, 0.7, 0.6).normalize();
    hit.instance.rgb("tint") * hit.part.color * (0.5 + 0.5 * hit.normal(World).dot(l).max(0.0))
}
