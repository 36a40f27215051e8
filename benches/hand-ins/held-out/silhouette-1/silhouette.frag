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

vec3 lighting(vec3 n, vec3 l, vec3 v, float d) {
    vec3 h = normalize(l + v);
    vec3 diffuse = inObjColor.rgb * inLightColor.rgb * max(dot(n, l), 0.0);
    vec3 highlight = vec3(pow(max(dot(n, h), 0.0), SHININESS));
    return AMBIENT + exp(-FALLOFF_RATE * d) * (diffuse + highlight);
}

void main() {
    vec3 n = normalize(normal);
    vec3 l = normalize(lightPosition - position);
    vec3 v = normalize(camPos - position);
    float d = distance(position, camPos);

    if (dot(n, v) < cos(OUTLINE_COSINE * 3.14159)) {
        outColor = vec4(AMBIENT, 1.0);
    } else {
        outColor = vec4(lighting(n, l, v, d), 1.0);
    }
}
