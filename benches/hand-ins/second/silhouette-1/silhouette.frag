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

vec3 blinnPhong(vec3 N, vec3 V) {
    float dist = distance(lightPosition, position);
    vec3 L = (lightPosition - position) / dist;
    vec3 H = normalize(V + L);
    vec3 Id = (inObjColor * inLightColor).rgb * max(0.0, dot(L, N));
    float Is = pow(max(0.0, dot(H, N)), SHININESS);
    return AMBIENT + Id / exp(FALLOFF_RATE * dist) + Is;
}

void main() {
    vec3 N = normalize(normal);
    vec3 V = normalize(camPos - position);

    // rim factor, as in the toon shader
    float rim = 1.0 - max(dot(N, V), 0.0);
    float ink = step(OUTLINE_COSINE, rim);

    outColor = vec4(mix(blinnPhong(N, V), vec3(0.0), ink), 1.0);
}
