//! Moves the camera as keys and the mouse ask.

use glam::{Quat, Vec3};

use crate::scene::Camera;

/// In distances to the target, so that it suits a scene of any size.
const SPEED_PER_SECOND: f32 = 0.8;
const TURN_DEGREES_PER_SECOND: f32 = 50.0;
const ORBIT_DEGREES_PER_POINT: f32 = 0.35;
const ZOOM_PER_POINT: f32 = 0.003;
/// Within the near and far planes.
const DISTANCES: (f32, f32) = (0.1, 150.0);

/// What one held key does. Directions are the camera's own: x right, y up, and -z ahead.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Motion {
    Move(Vec3),
    Roll(f32),
    Look { left: f32, up: f32 },
}

pub fn fly(camera: &mut Camera, motion: Motion, seconds: f32) {
    let degrees = TURN_DEGREES_PER_SECOND * seconds;
    match motion {
        Motion::Move(direction) => slide(camera, direction * SPEED_PER_SECOND * seconds),
        Motion::Roll(sign) => camera.roll_degrees += sign * degrees,
        Motion::Look { left, up } => {
            // Looking round is orbiting with the eye and the target exchanged.
            let turn = unrolled(camera, -left * degrees, up * degrees);
            std::mem::swap(&mut camera.eye, &mut camera.target);
            camera.orbit(-turn.x, turn.y, 1.0);
            std::mem::swap(&mut camera.eye, &mut camera.target);
        }
    }
}

/// The scene follows the pointer, whose `drag` is in points, rightward and downward.
pub fn orbit(camera: &mut Camera, drag: egui::Vec2) {
    let turn = unrolled(camera, drag.x, -drag.y) * ORBIT_DEGREES_PER_POINT;
    camera.orbit(-turn.x, -turn.y, 1.0);
}

/// `drag` is in heights of the picture.
pub fn pan(camera: &mut Camera, drag: egui::Vec2) {
    let height = 2.0 * (camera.fov_degrees / 2.0).to_radians().tan();
    slide(camera, Vec3::new(-drag.x, drag.y, 0.0) * height);
}

pub fn zoom(camera: &mut Camera, scrolled_points: f32) {
    let distance = camera.eye.distance(camera.target);
    let wanted = distance * (-ZOOM_PER_POINT * scrolled_points).exp();
    camera.orbit(0.0, 0.0, wanted.clamp(DISTANCES.0, DISTANCES.1) / distance);
}

fn slide(camera: &mut Camera, in_view: Vec3) {
    let world_from_view = camera.view_from_world().inverse();
    let step = world_from_view.transform_vector3(in_view) * camera.eye.distance(camera.target);
    camera.eye += step;
    camera.target += step;
}

/// A direction on the screen, rightward and upward, as a camera without roll has it.
fn unrolled(camera: &Camera, right: f32, up: f32) -> Vec3 {
    Quat::from_rotation_z(camera.roll_degrees.to_radians()) * Vec3::new(right, up, 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Where a point just before the target is in view space, after `change`.
    fn seen_after(roll_degrees: f32, change: impl Fn(&mut Camera)) -> Vec3 {
        let mut camera = Camera {
            eye: Vec3::Z * 5.0,
            target: Vec3::ZERO,
            fov_degrees: 40.0,
            roll_degrees,
        };
        change(&mut camera);
        camera.view_from_world().transform_point3(Vec3::Z)
    }

    #[test]
    fn directions_are_the_screens_whatever_the_roll() {
        for roll in [0.0, 70.0, 180.0] {
            let look = |left, up| seen_after(roll, |c| fly(c, Motion::Look { left, up }, 0.1));
            assert!(look(1.0, 0.0).x > 0.3 && look(0.0, 1.0).y < -0.3);
            let dragged = |x, y| seen_after(roll, |c| orbit(c, egui::vec2(x, y)));
            assert!(dragged(30.0, 0.0).x > 0.15 && dragged(0.0, 30.0).y < -0.15);
            assert!(seen_after(roll, |c| fly(c, Motion::Move(Vec3::X), 0.1)).x < -0.3);
            assert!(seen_after(roll, |c| pan(c, egui::vec2(0.1, 0.0))).x > 0.3);
        }
    }

    #[test]
    fn zooming_never_reaches_the_target() {
        let seen = seen_after(0.0, |camera| (0..99).for_each(|_| zoom(camera, 1e4)));
        assert!((seen.z - 0.9).abs() < 1e-4, "{seen}");
    }
}
