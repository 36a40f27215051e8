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

float opU( float d1, float d2 ) { return (d1<d2) ? d1 : d2; }

// The field at p, in world space: zero on the surface and negative inside.
float f(vec3 p) {
    vec3 q = rotateY(iTime / 2.0) * p;
    float res = 1e10;
    res = opU( res, cylinderSDF( deform(q), LENGTH, RADIUS ) );
    res = opU( res, cylinderSDF( vec3(q.z,q.y,-q.x), LENGTH, RADIUS ) );
    return res;
}
