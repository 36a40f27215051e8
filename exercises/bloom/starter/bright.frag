#version 330 core
// Keeps the light that is too bright for the screen. This pass has half the size of the scene.

in vec2 uv;

uniform sampler2D scene;
uniform float threshold;

out vec4 bright;

const vec3 LUMA = vec3(0.2126, 0.7152, 0.0722);

void main() {
    vec3 color = texture(scene, uv).rgb;
    // TODO: keep the share of the colour by which its luminance is over the threshold.
    bright = vec4(0.0, 0.0, 0.0, 1.0);
}
