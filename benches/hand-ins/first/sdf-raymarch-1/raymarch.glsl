// Sphere tracing: how far a ray travels before it meets the surface of a field.
// The host supplies float f(vec3 p), which is zero on the surface and negative inside.

const float MISS = 200.0;
#define MAX_STEPS 32
#define TOLERANCE 0.1

// The distance from origin along the unit direction to the first hit, or MISS or more for none.
float raymarch(vec3 origin, vec3 direction) {
    float t = 0.0;
    for (int i = 0; i < MAX_STEPS; i++) {
        float d = f(origin + t * direction);
        if (d < TOLERANCE) {
            return t;
        }
        t += d;
        if (t >= MISS) break;
    }
    return MISS;
}
