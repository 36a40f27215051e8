//! Cuts a triangular patch into triangles, as equal spacing does.
//!
//! OpenGL fixes the vertices, and leaves to the driver how two rings of them are joined.

use glam::Vec3;

/// Each corner is a value of `gl_TessCoord`.
pub(super) fn triangles(outer: [f32; 3], inner: f32) -> Vec<[Vec3; 3]> {
    if !outer.iter().all(|level| *level > 0.0) {
        return Vec::new();
    }
    let whole = |level: f32| level.ceil().clamp(1.0, 64.0) as usize;
    let (outer, inner) = (
        outer.map(whole),
        if inner.is_nan() { 1 } else { whole(inner) },
    );
    let corners = [Vec3::X, Vec3::Y, Vec3::Z];
    if outer == [1; 3] && inner == 1 {
        return vec![corners];
    }
    let inner = inner.max(2);
    let corner = |ring: usize, at: usize| {
        corners[at % 3].lerp(Vec3::splat(1.0 / 3.0), 2.0 * ring as f32 / inner as f32)
    };
    let edge = |ring: usize, side: usize| -> Vec<Vec3> {
        let cuts = if ring == 0 {
            outer[(side + 2) % 3]
        } else {
            inner - 2 * ring
        };
        (0..=cuts)
            .map(|at| {
                corner(ring, side).lerp(corner(ring, side + 1), at as f32 / cuts.max(1) as f32)
            })
            .collect()
    };
    let mut found = Vec::new();
    for (ring, side) in (0..inner / 2).flat_map(|ring| (0..3).map(move |side| (ring, side))) {
        let (long, short) = (edge(ring, side), edge(ring + 1, side));
        let (mut long, mut short) = (&long[..], &short[..]);
        while long.len() > 1 || short.len() > 1 {
            if short.len() == 1
                || long.len() > 1 && long[1].distance(short[0]) <= long[0].distance(short[1])
            {
                found.push([long[0], long[1], short[0]]);
                long = &long[1..];
            } else {
                found.push([long[0], short[1], short[0]]);
                short = &short[1..];
            }
        }
    }
    found.extend((inner % 2 == 1).then(|| [0, 1, 2].map(|at| corner(inner / 2, at))));
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_triangles_cover_the_patch_once() {
        for (outer, inner, count) in [
            ([1.0; 3], 1.0, 1),
            ([2.0; 3], 2.0, 6),
            ([5.0; 3], 5.0, 37),
            ([1.0, 2.0, 3.0], 4.0, 18),
        ] {
            let all = triangles(outer, inner);
            let area: f32 = all.iter().map(|[a, b, c]| a.cross(*b).dot(*c).abs()).sum();
            assert!(
                all.len() == count && (area - 1.0).abs() < 1e-5,
                "{outer:?}: {} of area {area}",
                all.len()
            );
        }
        assert!(triangles([5.0, 0.0, 5.0], 5.0).is_empty());
    }
}
