// The point with the barycentric coordinates `bary` in a triangle.
vec4 interpolate(vec3 bary, vec4 v0, vec4 v1, vec4 v2) {
    vec4 sum = v0 * bary[0];
    sum += v1 * bary[1];
    sum += v2 * bary[2];
    return sum;
}
