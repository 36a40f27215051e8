//! What the exercises on materials and on physically based shading share.

use glam::DVec3;

use super::raycast::Hit;
use super::scene::Space::World;
use super::terms::{blinn, cosine};

/// Blinn-Phong under the inverse-square light, with the free constants as the solutions choose them.
pub fn lit(hit: &Hit, n: DVec3) -> DVec3 {
    let (way, v) = (hit.way_to("u_light_pos", World), hit.to_eye(World));
    let l = way.normalize();
    let reflected = 0.7 * cosine(n, l) + 0.6 * blinn(n, l, v, 64.0);
    DVec3::new(0.05, 0.08, 0.14)
        + hit.instance.rgb("u_light_intensity") / way.length_squared() * reflected
}

/// A direction in the surface's tangent frame, in world space and made unit.
pub fn from_tangent_frame(hit: &Hit, direction: DVec3) -> DVec3 {
    let (n, t) = (
        hit.normal(World),
        (hit.instance.model_to(World).matrix3 * hit.vertex.tangent).normalize(),
    );
    (direction.x * t + direction.y * n.cross(t) + direction.z * n).normalize()
}

/// The reflectance head on.
pub fn f0(albedo: DVec3, metallic: f64) -> DVec3 {
    DVec3::splat(0.04).lerp(albedo, metallic)
}

/// Reinhard's curve, and then a gamma of 2.2.
pub fn tone_mapped(radiance: DVec3) -> DVec3 {
    (radiance / (1.0 + radiance)).powf(1.0 / 2.2)
}
