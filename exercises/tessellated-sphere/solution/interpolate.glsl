// The point with the barycentric coordinates `bary` in a triangle.
vec4 interpolate(vec3 bary, vec4 v0, vec4 v1, vec4 v2) {
    return bary.x * v0 + bary.y * v1 + bary.z * v2;
}
