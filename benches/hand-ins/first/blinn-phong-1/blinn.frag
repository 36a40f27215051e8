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

void main() {
    vec3 n = normalize(normal);
    vec3 l = normalize(lightPosition - position);
    vec3 v = normalize(camPos - position);
    vec3 h = (l + v) / 2.0; // halfway

    vec3 diffuse = inObjColor.rgb * inLightColor.rgb * max(dot(n, l), 0.0);
    float highlight = pow(max(dot(n, h), 0.0), SHININESS);

    outColor = vec4(AMBIENT + diffuse + highlight, 1.0);
}
