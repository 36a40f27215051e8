//! The look that the distance field hosts give a surface and its backdrop.
//! No task asks for it, so it follows exercises/shared/sdf-studio.glsl and changes with that file.

use glam::{DVec2, DVec3, Vec3Swizzles, dvec3};

use super::camera::Camera;
use super::compare::{Painter, Shade};
use super::field::{Field, Trace, trace};
use super::scene::Scene;

/// The picture of a field, as a marcher that may take `steps` half steps finds it.
pub fn painter<'a>(scene: &'a Scene, field: Field, steps: u32) -> Painter<'a> {
    let camera = &scene.camera;
    let f = move |p| field(p, scene.view.time);
    Box::new(move |place| {
        let ray = camera.world_ray(place);
        match trace(f, camera.eye(), ray, steps) {
            Trace::Lands { travel } => {
                let point = camera.eye() + travel * ray;
                let slopes =
                    DVec3::AXES.map(|axis| f(point + 0.001 * axis) - f(point - 0.001 * axis));
                Shade::Drawn(ceramic(
                    camera,
                    glaze(point),
                    DVec3::from(slopes).normalize(),
                    ray,
                ))
            }
            Trace::Misses => Shade::Backdrop(backdrop(camera, ray)),
            Trace::RunsOutOfSteps => Shade::Undecided,
        }
    })
}

fn backdrop(camera: &Camera, ray: DVec3) -> DVec3 {
    const FLOOR_HEIGHT: f64 = -1.7;
    let eye = camera.eye();
    let centred = ray.dot(-camera.world_from_view.matrix3.z_axis).max(0.0);
    let dusk = dvec3(0.06, 0.08, 0.14).lerp(dvec3(0.16, 0.21, 0.31), centred.powi(14));
    if ray.y >= -0.001 || eye.y <= FLOOR_HEIGHT {
        return dusk;
    }
    let travel = (FLOOR_HEIGHT - eye.y) / ray.y;
    let on_floor = (eye + travel * ray).xz();
    let blur = 0.01 + travel / (camera.focal_length * (-ray.y).sqrt());
    let stroke = |off: DVec2, width| off.map(|off| 1.0 - smoothstep(0.0, width, off.abs()));
    let lines = stroke(on_floor - on_floor.round(), blur);
    let axes = stroke(on_floor, 1.5 * blur);
    let ink = dvec3(0.07, 0.09, 0.11) * lines.max_element()
        + dvec3(0.22, 0.0, -0.03) * axes.y
        + dvec3(0.0, 0.09, 0.28) * axes.x;
    dusk + (ink + dvec3(0.02, 0.03, 0.04)) * (-0.05 * on_floor.length_squared()).exp()
}

fn glaze(point: DVec3) -> DVec3 {
    let warmth = 0.2 + 0.26 * point.y + 0.13 * point.xz().length_squared();
    dvec3(0.5, 0.02, 0.1)
        .lerp(dvec3(0.95, 0.17, 0.04), smoothstep(-0.25, 0.45, warmth))
        .lerp(dvec3(1.0, 0.58, 0.08), smoothstep(0.3, 1.05, warmth))
}

fn ceramic(camera: &Camera, albedo: DVec3, normal: DVec3, ray: DVec3) -> DVec3 {
    let lamp = |in_view: DVec3| camera.world_from_view.matrix3 * in_view.normalize();
    let (to_key, to_rim) = (lamp(dvec3(-0.55, 0.7, 0.5)), lamp(dvec3(0.85, 0.1, -0.5)));

    let ambient = dvec3(0.07, 0.05, 0.12).lerp(dvec3(0.15, 0.17, 0.24), 0.5 + 0.5 * normal.y);
    let key = dvec3(0.85, 0.8, 0.7) * smoothstep(-0.25, 1.15, normal.dot(to_key));

    let glint = |to_lamp, focus: f64| (focus * (ray.reflect(normal).dot(to_lamp) - 1.0)).exp();
    let grazing = 1.0 - normal.dot(ray).abs();
    let gloss = dvec3(1.0, 0.95, 0.85) * 0.55 * glint(to_key, 16.0)
        + dvec3(0.3, 0.55, 1.0) * (0.05 + 0.6 * grazing * grazing) * glint(to_rim, 3.0);
    (albedo * (ambient + key) + gloss).powf(1.0 / 2.2)
}

pub fn smoothstep(from: f64, to: f64, value: f64) -> f64 {
    let along = ((value - from) / (to - from)).clamp(0.0, 1.0);
    along * along * (3.0 - 2.0 * along)
}
