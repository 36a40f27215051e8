#version 330 core
// Keeps the light that is too bright for the screen. This pass has half the size of the scene.

in vec2 uv;

uniform sampler2D scene;
uniform float threshold;

out vec4 bright;

const vec3 LUMA = vec3(0.2126, 0.7152, 0.0722);

void main() {
    vec3 color = texture(scene, uv).rgb;
    float luminance = dot(color, LUMA);
    float share = max(luminance - threshold, 0.0) / max(luminance, 0.0001);
    bright = vec4(share * color, 1.0);
}
