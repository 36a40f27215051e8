#version 330 core

uniform vec3 lightDirection;
uniform vec3 inColor;

in vec3 normal;

out vec4 outColor;

void main() {
    vec3 n = normalize(normal);
    float brightness = 0.5 + 0.5 * dot(n, lightDirection);
    outColor = vec4(inColor * brightness, 1.0);
}
