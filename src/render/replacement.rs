//! Where a user's model goes: into the place of the object that it replaces, if the view shows all of that.

use std::path::PathBuf;

use glam::Vec3;

use crate::course::{Exercise, Object, Setup};
use crate::scene::Bounds;

/// Of the frame, so that a shader may move the vertices a little.
const MOST_FILLED: f32 = 0.9;
/// The same for a model that is placed anew, as nobody has seen the exercise's shaders at work there.
const FILLED: f32 = 0.7;
/// A window's shape counts in these steps, or each resize would load the model again.
const ASPECT_STEPS: f32 = 8.0;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Replacement {
    pub path: PathBuf,
    /// The bits of floats, in the object's own space: the eye and the target of the view as it is
    /// written, so that the model stays when the user moves.
    sight: [[u32; 3]; 2],
    /// Those of the object's scales, and of the tangent of half the narrower angle of view.
    scales: [u32; 3],
    tangent: u32,
}

impl Replacement {
    pub(super) fn new(
        exercise: &Exercise,
        setup: &Setup,
        object: &Object,
        [width, height]: [u32; 2],
    ) -> Option<Replacement> {
        let path = setup.mesh.clone()?;
        let camera = exercise.views[exercise.view_index(&setup.view).ok()?].camera;
        let narrowing = (width as f32 / height as f32).min(1.0);
        let narrowing = Some((narrowing * ASPECT_STEPS).floor() / ASPECT_STEPS)
            .filter(|steps| *steps > 0.0)
            .unwrap_or(narrowing);
        let (model_from_world, bits) = (object.world_from_model.inverse(), |vector: Vec3| {
            vector.to_array().map(f32::to_bits)
        });
        Some(Replacement {
            path,
            sight: [camera.eye, camera.target]
                .map(|point| bits(model_from_world.transform_point3(point))),
            scales: bits(
                object
                    .world_from_model
                    .to_scale_rotation_translation()
                    .0
                    .abs(),
            ),
            tangent: (narrowing * (camera.fov_degrees / 2.0).to_radians().tan()).to_bits(),
        })
    }

    /// `own` are those of the object's mesh.
    pub(super) fn bounds(&self, own: Bounds) -> Bounds {
        let vector = |bits: [u32; 3]| Vec3::from(bits.map(f32::from_bits));
        let ([eye, target], scales) = (self.sight.map(vector), vector(self.scales));
        // The radius of the largest sphere about a point that fills this share of the view.
        let room = |centre: Vec3, filled: f32| {
            let (way, sight) = ((centre - eye) * scales, (target - eye) * scales);
            let angle = (filled * f32::from_bits(self.tangent)).atan() - way.angle_between(sight);
            way.length() * angle.max(0.0).sin() / scales.max_element()
        };
        if own.radius <= room(own.centre, MOST_FILLED) {
            return own;
        }
        Bounds {
            centre: target,
            radius: room(target, FILLED),
        }
    }
}
