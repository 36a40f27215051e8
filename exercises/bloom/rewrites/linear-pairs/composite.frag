#version 330 core
// A function for each curve.

in vec2 uv;
uniform sampler2D scene;
uniform sampler2D bloom;
uniform float strength;
uniform float exposure;
out vec4 outColor;

vec3 toneMap(vec3 hdr) {
    return 1.0 - exp(-hdr * exposure);
}

vec3 encode(vec3 linear) {
    const float GAMMA = 2.2;
    return pow(clamp(linear, 0.0, 1.0), vec3(1.0 / GAMMA));
}

void main() {
    vec3 base = texture(scene, uv).rgb;
    vec3 halo = texture(bloom, uv).rgb;
    outColor = vec4(encode(toneMap(base + halo * strength)), 1.0);
}
