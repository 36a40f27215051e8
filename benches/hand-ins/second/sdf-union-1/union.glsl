// Two waving cylinders, crossed and joined into one spinning solid.
// The host supplies iTime (seconds), rotateX/Y/Z, cylinderSDF, unionSDF, intersectSDF and differenceSDF.

const float PI = 3.14159265;
const float LENGTH = 4.0;
const float RADIUS = 0.5;
const float WAVE_NUMBER = 1.5;

// A point in a cylinder's own space, shifted by the wave that runs along its z axis.
vec3 deform(vec3 point) {
    point.y += sin(iTime - WAVE_NUMBER * point.z);
    return point;
}

// polynomial smooth min
float smin(float a, float b, float k) {
    float h = clamp(.5 + .5*(b-a)/k, 0., 1.);
    return mix(b, a, h) - k*h*(1.-h);
}

// The field at p, in world space: zero on the surface and negative inside.
float f(vec3 p) {
    vec3 p1 = rotateY(iTime / 2.0) * p;
    p1 = deform(p1);
    float d1 = cylinderSDF(p1, LENGTH, RADIUS);

    mat3 quarter = rotateY(90.);
    vec3 p2 = quarter * p1;
    p2 = deform(p2);
    float d2 = cylinderSDF(p2, LENGTH, RADIUS);

    float d = smin(d1, d2, .5);
    return d;
}
