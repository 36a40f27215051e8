//! A shadow map, made by casting a ray through each texel that is asked for, and the shading under it.

use std::collections::HashMap;

use glam::{DMat3, DVec2, DVec3, IVec2, Vec3Swizzles};

use super::raycast::Hit;
use super::scene::{Scene, Space::World};
use super::terms::{blinn, cosine};

const TEXELS: f64 = 2048.0;
/// Along a side of the map.
const BINS: f64 = 128.0;

pub struct ShadowMap {
    eye: DVec3,
    /// It takes the way from the eye to the light's own space, scaled to the map's box.
    axes: DMat3,
    origin: DVec3,
    /// The triangles that may cover each bin, in the map's space.
    bins: HashMap<IVec2, Vec<[DVec3; 3]>>,
}

impl ShadowMap {
    pub fn new(scene: &Scene) -> ShadowMap {
        let light = &scene.exercise.camera["light"];
        let eye = scene.instances[0].placed(&light.eye, World);
        let (back, depth) = (eye.normalize(), light.far - light.near);
        let right = DVec3::Y.cross(back).try_normalize().unwrap_or(DVec3::X);
        let mut map = ShadowMap {
            eye,
            axes: DMat3::from_cols(
                right / light.width,
                back.cross(right) / light.width,
                -back / depth,
            )
            .transpose(),
            origin: DVec3::new(0.5, 0.5, -light.near / depth),
            bins: HashMap::new(),
        };
        for instance in &scene.instances {
            for triangle in instance.parts.iter().flat_map(|part| &part.triangles) {
                let [a, b, c] = triangle.map(|vertex| {
                    map.place(instance.model_to(World).transform_point3(vertex.position))
                });
                let (low, high) = (bin(a.min(b).min(c).xy()), bin(a.max(b).max(c).xy()));
                for (x, y) in (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |y| (x, y))) {
                    map.bins
                        .entry(IVec2::new(x, y))
                        .or_default()
                        .push([a, b, c]);
                }
            }
        }
        map
    }

    /// Where a point of the world lies in the map, and its depth: each from 0 to 1.
    pub fn place(&self, point: DVec3) -> DVec3 {
        self.origin + self.axes * (point - self.eye)
    }

    /// What unpacking the texel there gives. Digits of base 256 come back from bytes as 255ths.
    /// The texel's ray is moved by `nudge`, in texels, as a driver's snapping of vertices may move it.
    pub fn depth(&self, uv: DVec2, nudge: DVec2) -> f64 {
        let centre = ((uv * TEXELS)
            .floor()
            .clamp(DVec2::ZERO, DVec2::splat(TEXELS - 1.0))
            + 0.5
            + nudge)
            / TEXELS;
        let depth_of = |corners: &[DVec3; 3]| {
            let [a, b, c] = corners.map(|corner| corner.xy() - centre);
            let areas = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
            let weights = areas / areas.element_sum();
            (weights.is_finite() && weights.min_element() >= 0.0)
                .then(|| weights.dot(corners.map(|corner| corner.z).into()))
        };
        let triangles = self.bins.get(&bin(centre)).into_iter().flatten();
        triangles.filter_map(depth_of).fold(1.0, f64::min) * 256.0 / 255.0
    }
}

fn bin(uv: DVec2) -> IVec2 {
    (uv * BINS).floor().as_ivec2()
}

/// The given colour in full light, whose direction is the same everywhere.
pub fn shading(hit: &Hit) -> DVec3 {
    let albedo = hit
        .instance
        .texture("uSampler")
        .sample(hit.vertex.uv)
        .truncate()
        .powf(2.2);
    // The given vertex stage takes normals through the model matrix.
    let n = (hit.instance.model_to(World).matrix3 * hit.vertex.normal).normalize();
    let l = hit.direction("uLightPos", World);
    let reflected =
        albedo * cosine(n, l) + hit.instance.rgb("uKs") * blinn(n, l, hit.to_eye(World), 32.0);
    let arriving =
        hit.instance.rgb("uLightIntensity") / hit.way_to("uLightPos", World).length_squared();
    (0.05 * albedo + arriving * reflected).powf(1.0 / 2.2)
}
