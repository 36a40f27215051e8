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
    vec3 l = normalize(lightPosition - position);
    vec3 v = normalize(camPos - position);
    vec3 h = normalize(l + v);
    float d = distance(position, camPos);

    vec3 lit = AMBIENT;
    lit += exp(-FALLOFF_RATE * d) * inObjColor.rgb * inLightColor.rgb * max(dot(n, l), 0.0);
    lit += pow(max(dot(n, h), 0.0), SHININESS);

    if (dot(n, v) < OUTLINE_COSINE) {
        outColor = vec4(AMBIENT, 1.0);
    } else {
        outColor = vec4(lit, 1.0);
    }
}
