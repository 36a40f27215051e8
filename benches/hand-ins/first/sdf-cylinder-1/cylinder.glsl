// A spinning cylinder, as a signed distance field.
// The host supplies iTime (seconds), rotateX/Y/Z, sphereSDF, boxSDF and cylinderSDF.

// The distance from p, in world space, to the surface: negative inside.
float f(vec3 p) {
    float a = iTime / 2.0;
    vec3 q = vec3(p.x * cos(a) + p.z * sin(a), p.y, p.z * cos(a) - p.x * sin(a));

    float len = 4.0;
    float radius = 0.5;
    return cylinderSDF(q, len / 2.0, radius);
}
