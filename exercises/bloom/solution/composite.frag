#version 330 core
// Adds the blurred light to the scene, and maps the sum to the screen.

in vec2 uv;

uniform sampler2D scene;
uniform sampler2D bloom;
uniform float strength;
uniform float exposure;

out vec4 outColor;

void main() {
    vec3 light = texture(scene, uv).rgb + strength * texture(bloom, uv).rgb;
    vec3 mapped = 1.0 - exp(-exposure * light);
    outColor = vec4(pow(mapped, vec3(1.0 / 2.2)), 1.0);
}
