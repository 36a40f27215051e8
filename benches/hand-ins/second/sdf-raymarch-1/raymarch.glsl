// Sphere tracing: how far a ray travels before it meets the surface of a field.
// The host supplies float f(vec3 p), which is zero on the surface and negative inside.

#define MAX_STEPS 300
#define MAX_DIST 100.
#define SURF_DIST .001

float GetDist(vec3 p) {
    return f(p) * .5;
}

float raymarch(vec3 ro, vec3 rd) {
    float dO = 0.;

    for(int i=0; i<MAX_STEPS; i++) {
        vec3 p = ro + rd*dO;
        float dS = GetDist(p);
        dO += dS;
        if(dO>MAX_DIST || dS<SURF_DIST) break;
    }

    return dO;
}
