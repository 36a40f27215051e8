// A spinning cylinder with a wave running along it.
// The host supplies iTime (seconds), rotateX/Y/Z and cylinderSDF.

const float LENGTH = 4.0;
const float RADIUS = 0.5;

// The field at p, in world space: zero on the surface and negative inside.
float f(vec3 p) {
    vec3 q = rotateY(iTime / 2.0) * p;
    float wave = sin(iTime - 1.5 * p.z);
    vec3 q2 = vec3(q.x, q.y + wave, q.z);
    return cylinderSDF(q2, LENGTH, RADIUS);
}
