// A spinning cylinder with a wave running along it.
// The host supplies iTime (seconds), rotateX/Y/Z and cylinderSDF.

const float LENGTH = 4.0;
const float RADIUS = 0.5;

#define FREQ 1.5

vec3 wobble(float along) {
    float phase = iTime + FREQ * along;
    float lift = RADIUS * sin(phase);
    return vec3(0., lift, 0.);
}

// The field at p, in world space: zero on the surface and negative inside.
float f(vec3 p) {
    vec3 q = rotateY(iTime / 2.0) * p;
    // TODO: shift the sample point up and down by a wave that travels along the cylinder.
    q += wobble(p.z);
    return 0.5 * cylinderSDF(q, LENGTH, RADIUS);
}
