// A spinning cylinder with a wave running along it.
// The host supplies iTime (seconds), rotateX/Y/Z and cylinderSDF.

const float LENGTH = 4.0;
const float RADIUS = 0.5;

// y = A sin(kx - wt)
float wave(float x, float t) {
    const float amplitude = 1.0;
    const float k = 1.5;
    const float omega = 1.0;
    return amplitude * sin(k * x - omega * t);
}

// The field at p, in world space: zero on the surface and negative inside.
float f(vec3 p) {
    vec3 q = rotateY(iTime / 2.0) * p;
    vec3 bent = q + vec3(0.0, wave(q.z, iTime), 0.0);
    return 0.6 * cylinderSDF(bent, LENGTH, RADIUS);
}
