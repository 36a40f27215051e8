#version 330 core
// Adds the blurred light to the scene, and maps the sum to the screen.

in vec2 uv;

uniform sampler2D scene;
uniform sampler2D bloom;
uniform float strength;
uniform float exposure;

out vec4 outColor;

void main() {
    // TODO: add the bloom, compress the sum into the range from 0 to 1, and encode it.
    outColor = vec4(texture(scene, uv).rgb, 1.0);
}
