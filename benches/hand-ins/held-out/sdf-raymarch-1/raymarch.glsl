// Sphere tracing: how far a ray travels before it meets the surface of a field.
// The host supplies float f(vec3 p), which is zero on the surface and negative inside.

const float MISS = 200.0;

const int MAX_STEPS = 256;
const float TOLERANCE = 0.0001;

// The distance from origin along the unit direction to the first hit, or MISS or more for none.
float raymarch(vec3 origin, vec3 direction) {
    float t = 0.0;
    vec3 p = origin;
    for (int i = 0; i < MAX_STEPS; i++) {
        float d = f(p);
        if (d < TOLERANCE) {
            return t;
        }
        p += 0.5 * d * direction;
        t += d;
        if (t >= MISS) {
            break;
        }
    }
    return MISS;
}
