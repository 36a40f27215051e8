#version 330 core
// Takes the part under the threshold away.

in vec2 uv;
uniform sampler2D scene;
uniform float threshold;
out vec4 bright;

float luma(vec3 c) {
    return dot(c, vec3(0.2126, 0.7152, 0.0722));
}

void main() {
    vec3 color = texture(scene, uv).rgb;
    bright = vec4(color - color * threshold / max(luma(color), threshold), 1.0);
}
