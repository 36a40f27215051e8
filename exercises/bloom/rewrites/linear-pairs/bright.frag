#version 330 core
// The share as one minus a quotient.

in vec2 uv;
uniform sampler2D scene;
uniform float threshold;
out vec4 bright;

const vec3 LUMA = vec3(0.2126, 0.7152, 0.0722);

void main() {
    vec3 color = texture(scene, uv).rgb;
    float keep = clamp(1.0 - threshold / (dot(LUMA, color) + 1e-5), 0.0, 1.0);
    bright = vec4(color * keep, 1.0);
}
