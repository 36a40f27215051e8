// Sphere tracing: how far a ray travels before it meets the surface of a field.
// The host supplies float f(vec3 p), which is zero on the surface and negative inside.

const float MISS = 200.0;
const int MAX_MARCHING_STEPS = 32;
const float MIN_DIST = 0.0;
const float EPSILON = 0.05;

/**
 * Return the shortest distance from the eye to the scene surface along
 * the marching direction, or end if there is none.
 */
float shortestDistanceToSurface(vec3 eye, vec3 marchingDirection, float start, float end) {
    float depth = start;
    for (int i = 0; i < MAX_MARCHING_STEPS; i++) {
        float dist = f(eye + depth * marchingDirection);
        if (dist < EPSILON) {
            return depth;
        }
        depth += dist;
        if (depth >= end) {
            return end;
        }
    }
    return end;
}

float raymarch(vec3 origin, vec3 direction) {
    return shortestDistanceToSurface(origin, direction, MIN_DIST, MISS);
}
