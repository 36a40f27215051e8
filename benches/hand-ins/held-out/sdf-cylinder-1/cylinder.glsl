// A spinning cylinder, as a signed distance field.
// The host supplies iTime (seconds), rotateX/Y/Z, sphereSDF, boxSDF and cylinderSDF.

float cappedTube(vec3 pt, float h, float r) {
    vec2 d = vec2(length(pt.xy) - r, abs(pt.z) - h);
    return min(max(d.x, d.y), 0.0) + length(max(d, 0.0));
}

// The distance from p, in world space, to the surface: negative inside.
float f(vec3 p) {
    float c = cos(0.5 * iTime), s = sin(0.5 * iTime);
    vec3 local = vec3(c * p.x + s * p.z, p.y, c * p.z - s * p.x);
    return cappedTube(local, 4.0, 0.5);
}
