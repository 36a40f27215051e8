//! The split sum, from two cube maps and a table, with each input from its map where that is set.

use glam::{DVec2, DVec3};

use crate::oracles::compare::Oracle;
use crate::oracles::materials::{f0, from_tangent_frame, tone_mapped};
use crate::oracles::raycast::{Caster, Hit};
use crate::oracles::scene::Space::World;
use crate::oracles::terms::cosine;

pub const ORACLE: Oracle = |scene| Caster::new(scene).painter(shade);

fn shade(hit: &Hit) -> DVec3 {
    let instance = hit.instance;
    let mapped = |name: &str| {
        let texel = instance
            .texture(&format!("u_{name}Map"))
            .sample(hit.vertex.uv);
        (instance.number(&format!("u_Use{name}Map")) == 1.0).then_some(texel.truncate())
    };
    let albedo = mapped("Albedo").map_or(instance.rgb("u_Albedo"), |stored| stored.powf(2.2));
    let inputs = [
        ("Metallic", "u_Metallic"),
        ("Roughness", "u_Roughness"),
        ("AO", "u_AmbientOcclusion"),
    ];
    let [metallic, roughness, occlusion] =
        inputs.map(|(map, plain)| mapped(map).map_or(instance.number(plain), |texel| texel.x));
    let n = from_tangent_frame(
        hit,
        mapped("Normal").map_or(DVec3::Z, |texel| 2.0 * texel - 1.0),
    );
    let (v, head_on) = (hit.to_eye(World), f0(albedo, metallic));
    let f = head_on.lerp(
        head_on.max(DVec3::splat(1.0 - roughness)),
        (1.0 - cosine(n, v)).powi(5),
    );

    let table = instance.texture("u_BRDFLookupTexture");
    let margin = 0.5 / table.size();
    let sums = table.sample(DVec2::new(cosine(n, v), roughness).clamp(margin, 1.0 - margin));
    let diffuse = (1.0 - f)
        * (1.0 - metallic)
        * albedo
        * instance.cube("u_DiffuseIrradianceMap").sample(n, 0.0);
    let glossy = instance
        .cube("u_GlossyIrradianceMap")
        .sample((-v).reflect(n), 4.0 * roughness);
    tone_mapped(occlusion * (diffuse + glossy * (f * sums.x + sums.y)))
}
