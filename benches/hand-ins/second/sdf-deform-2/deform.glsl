// A spinning cylinder with a wave running along it.
// The host supplies iTime (seconds), rotateX/Y/Z and cylinderSDF.

const float LENGTH = 4.0;
const float RADIUS = 0.5;

vec3 opBend( in vec3 p )
{
    // TODO animate
    float dy = sin( -p.z );
    return vec3( p.x, p.y+dy, p.z );
}

// The field at p, in world space: zero on the surface and negative inside.
float f(vec3 p) {
    vec3 q = rotateY(iTime / 2.0) * p;
    return cylinderSDF(opBend(q), LENGTH, RADIUS);
}
