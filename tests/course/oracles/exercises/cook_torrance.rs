//! GGX, Smith-Schlick and Schlick's Fresnel under four inverse-square lights, tone mapped.

use std::f64::consts::PI;

use glam::DVec3;

use crate::oracles::compare::Oracle;
use crate::oracles::materials::{f0, tone_mapped};
use crate::oracles::raycast::{Caster, Hit};
use crate::oracles::scene::Space::World;
use crate::oracles::terms::cosine;

pub const ORACLE: Oracle = |scene| Caster::new(scene).painter(shade);

fn shade(hit: &Hit) -> DVec3 {
    let (n, v, albedo) = (
        hit.normal(World),
        hit.to_eye(World),
        hit.instance.rgb("u_Albedo"),
    );
    let [metallic, roughness, occlusion] =
        ["u_Metallic", "u_Roughness", "u_AmbientOcclusion"].map(|name| hit.instance.number(name));
    let (alpha_squared, k) = (roughness.powi(4), (roughness + 1.0).powi(2) / 8.0);
    let from_light = |number| {
        let way = hit.way_to(&format!("lights[{number}].position"), World);
        let l = way.normalize();
        let h = (l + v).normalize();
        let d = alpha_squared / (PI * (1.0 + cosine(n, h).powi(2) * (alpha_squared - 1.0)).powi(2));
        // Smith's term over the two cosines that it holds.
        let visibility = 0.25 / ((k + (1.0 - k) * cosine(n, l)) * (k + (1.0 - k) * cosine(n, v)));
        let f = f0(albedo, metallic).lerp(DVec3::ONE, (1.0 - h.dot(v)).powi(5));
        let brdf = (1.0 - f) * (1.0 - metallic) * albedo / PI
            + d * visibility * f * f64::from(n.dot(v) > 0.0);
        brdf * hit.instance.rgb(&format!("lights[{number}].color")) * cosine(n, l)
            / way.length_squared()
    };
    tone_mapped(0.03 * albedo * occlusion + (0..4).map(from_light).sum::<DVec3>())
}
