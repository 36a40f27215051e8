// Sphere tracing: how far a ray travels before it meets the surface of a field.
// The host supplies float f(vec3 p), which is zero on the surface and negative inside.

const float MISS = 200.0;

#define ITER 32
#define EPS 0.1

// The distance from origin along the unit direction to the first hit, or MISS or more for none.
float raymarch(vec3 ro, vec3 rd)
{
    float depth = 0.;
    int n = 0;
    while (n++ < ITER && depth < MISS)
    {
        float dist = f(ro + rd*depth);
        if (dist < EPS) return depth;
        depth += dist;
    }
    return MISS;
}
