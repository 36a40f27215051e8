#version 330 core
// A lit surface with a black outline where it turns away from the eye.

uniform vec3 lightPosition; // model space
uniform vec3 camPos;        // model space
uniform vec4 inObjColor;
uniform vec4 inLightColor;

in vec3 position; // model space
in vec3 normal;   // model space, interpolated

out vec4 outColor;

const vec3 AMBIENT = vec3(0.1);
const float SHININESS = 64.0;
const float FALLOFF_RATE = 0.15; // per unit of distance
const float OUTLINE_COSINE = 0.4;

void main() {
    vec3 n = normalize(normal);
    vec3 v = normalize(camPos - position);

    // TODO: light the surface as in light-falloff.
    vec3 lit = inObjColor.rgb;

    // 0 on the outline, 1 elsewhere
    float keep = step(OUTLINE_COSINE, dot(n, v));
    outColor = vec4(keep * lit, 1.0);
}
