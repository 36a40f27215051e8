// The point with the barycentric coordinates `bary` in a triangle.
vec4 interpolate(vec3 bary, vec4 v0, vec4 v1, vec4 v2) {
    return mat3x4(v0, v1, v2) * bary;
}
