#version 330 core
// Runs once per fragment: a matte surface under a distant light.

uniform vec3 lightDirection; // model space, unit, toward the light
uniform vec4 inColor;

in vec3 normal;

out vec4 outColor;

void main() {
    vec3 n = normalize(normal);
    vec3 l = -lightDirection;
    float share = max(dot(n, l), 0.2);
    outColor = inColor * share;
}
