#version 330 core

uniform vec3 lightDirection;
uniform vec3 inColor;

in vec3 normal;

out vec4 outColor;

void main() {
    float cosine = dot(normal, lightDirection) / length(normal);
    outColor = vec4(mix(vec3(0.0), inColor, (cosine + 1.0) / 2.0), 1.0);
}
