#version 330 core

uniform vec3 lightDirection;
uniform vec3 inColor;

in vec3 normal;

out vec4 outColor;

void main() {
    // TODO: work the brightness out from the normal and the light.
    float brightness = 1.0;
    outColor = vec4(inColor * brightness, 1.0);
}
