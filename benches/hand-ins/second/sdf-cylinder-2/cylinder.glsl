// A spinning cylinder, as a signed distance field.
// The host supplies iTime (seconds), rotateX/Y/Z, sphereSDF, boxSDF and cylinderSDF.

#define CYL_LEN 4.0
#define CYL_RAD 0.5

float sceneSDF(vec3 samplePoint) {
    return cylinderSDF(samplePoint, CYL_LEN, CYL_RAD);
}

// The distance from p, in world space, to the surface: negative inside.
float f(vec3 p) {
    // TODO: turn p about the y axis as time passes
    return sceneSDF(p);
}
