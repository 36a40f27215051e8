// A spinning cylinder, as a signed distance field.
// The host supplies iTime (seconds), rotateX/Y/Z, sphereSDF, boxSDF and cylinderSDF.

mat2 Rot(float a) {
    float s = sin(a), c = cos(a);
    return mat2(c, -s, s, c);
}

// capped cylinder, along z
float sdCappedCylinder(vec3 p, float h, float r) {
    vec2 d = abs(vec2(length(p.xy), p.z)) - vec2(r, h);
    return min(max(d.x, d.y), 0.) + length(max(d, 0.));
}

// The distance from p, in world space, to the surface: negative inside.
float f(vec3 p) {
    p.xz = Rot(iTime * .5) * p.xz;
    return sdCappedCylinder(p, 4., .5);
}
