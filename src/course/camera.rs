//! A camera that an exercise names, such as a light's.

use anyhow::{Result, ensure};
use glam::camera::rh::proj::opengl::{orthographic, perspective};
use glam::{Mat4, Vec3};
use serde::Deserialize;

use super::misuse::require;
use super::{Exercise, Setup, Uniform};
use crate::scene::Camera;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NamedCamera {
    eye: Position,
    #[serde(default)]
    target: Vec3,
    fov: Option<f32>,
    width: Option<f32>,
    aspect: Option<f32>,
    near: f32,
    far: f32,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(
    untagged,
    expecting = "expected a point, or the name of a uniform that is one"
)]
enum Position {
    Fixed(Vec3),
    Of(String),
}

impl NamedCamera {
    /// In world space, once the view and the seed have moved the uniform that it follows.
    pub fn eye(&self, exercise: &Exercise, setup: &Setup) -> Vec3 {
        match &self.eye {
            Position::Fixed(eye) => *eye,
            Position::Of(name) => match exercise.uniform_in(name, setup, None, None) {
                Some(Uniform::Point { in_world, .. }) => in_world,
                _ => Vec3::ZERO,
            },
        }
    }

    pub fn view_from_world(&self, eye: Vec3) -> Mat4 {
        Camera {
            eye,
            target: self.target,
            fov_degrees: 0.0,
            roll_degrees: 0.0,
        }
        .view_from_world()
    }

    pub fn clip_from_view(&self) -> Mat4 {
        let (aspect, x) = (self.aspect.unwrap_or(1.0), self.width.unwrap_or(0.0) / 2.0);
        match self.fov {
            Some(fov) => perspective(fov.to_radians(), aspect, self.near, self.far),
            None => orthographic(-x, x, -x / aspect, x / aspect, self.near, self.far),
        }
    }

    pub(super) fn check(&self, exercise: &Exercise) -> Result<()> {
        ensure!(
            self.fov.is_some() != self.width.is_some(),
            "it needs either `fov`, or `width` to be orthographic"
        );
        self.fov.map_or(Ok(()), check_fov)?;
        for (key, value) in [
            ("width", self.width),
            ("aspect", self.aspect),
            ("near", self.fov.and(Some(self.near))),
        ] {
            require(
                value.is_none_or(|value| value > 0.0 && value.is_finite()),
                key,
                format!("`{key}` must be over 0"),
            )?;
        }
        require(
            self.far > self.near && (self.far - self.near).is_finite(),
            "far",
            "`far` must be over `near`",
        )?;
        match &self.eye {
            Position::Fixed(eye) => check_eye(*eye, self.target),
            Position::Of(name) => {
                let is_point = matches!(exercise.uniform(name), Some(Uniform::Point { .. }));
                require(is_point, "eye", format!("[uniforms] has no point `{name}`"))
            }
        }
    }
}

pub(super) fn check_fov(degrees: f32) -> Result<()> {
    require(
        degrees > 0.0 && degrees < 180.0,
        "fov",
        "`fov` must be between 0 and 180",
    )
}

pub(super) fn check_eye(eye: Vec3, target: Vec3) -> Result<()> {
    require(
        eye.distance(target).is_normal(),
        "eye",
        "`eye` and `target` must differ",
    )
}

impl Exercise {
    pub(super) fn must_have_camera(&self, name: &str) -> Result<()> {
        ensure!(
            self.cameras.contains_key(name),
            "there is no [camera.{name}]"
        );
        Ok(())
    }
}
