#version 330 core
// The exponential of a sum, as a product.

in vec2 uv;
uniform sampler2D scene;
uniform sampler2D bloom;
uniform float strength;
uniform float exposure;
out vec4 outColor;

void main() {
    vec3 dark = exp(-exposure * texture(scene, uv).rgb) * exp(-exposure * strength * texture(bloom, uv).rgb);
    outColor = vec4(pow(max(1.0 - dark, 0.0), vec3(1.0 / 2.2)), 1.0);
}
