#version 330 core
// Channel by channel.

in vec2 uv;
uniform sampler2D scene;
uniform sampler2D bloom;
uniform float strength;
uniform float exposure;
out vec4 outColor;

void main() {
    vec4 hdr = texture(scene, uv) + strength * texture(bloom, uv);
    outColor = vec4(1.0);
    for (int c = 0; c < 3; c++) {
        outColor[c] = pow(1.0 - 1.0 / exp(exposure * hdr[c]), 1.0 / 2.2);
    }
}
