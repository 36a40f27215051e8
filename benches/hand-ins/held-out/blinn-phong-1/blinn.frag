#version 330 core
// Blinn-Phong lighting from one point light, worked out per fragment.

uniform vec3 lightPosition; // model space
uniform vec3 camPos;        // model space
uniform vec4 inObjColor;
uniform vec4 inLightColor;

in vec3 position; // model space
in vec3 normal;   // model space, interpolated

out vec4 outColor;

const vec3 AMBIENT = vec3(0.1);
const float SHININESS = 64.0;

#define SAT(x) clamp(x, 0.0, 1.0)

vec3 dirTo(vec3 target) {
    return normalize(target - position);
}

void main() {
    vec3 N = normalize(normal);
    vec3 toLamp = dirTo(lightPosition);
    vec3 toEye = dirTo(camPos);
    vec3 halfway = (toLamp + toEye) * 0.5;

    vec3 result = AMBIENT;
    result += (inObjColor * inLightColor).rgb * SAT(dot(N, toLamp));
    result += vec3(pow(SAT(dot(N, halfway)), SHININESS));
    outColor = vec4(result, 1.0);
}
