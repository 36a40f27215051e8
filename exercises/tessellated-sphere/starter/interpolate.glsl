// The point with the barycentric coordinates `bary` in a triangle.
vec4 interpolate(vec3 bary, vec4 v0, vec4 v1, vec4 v2) {
    // TODO: blend the three corners. This only picks the nearest.
    return bary.x > 0.5 ? v0 : bary.y > 0.5 ? v1 : v2;
}
