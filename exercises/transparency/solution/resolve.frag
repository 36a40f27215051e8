#version 330 core
// Lays the mean colour of the glass over the opaque scene.

in vec2 uv;

uniform sampler2D opaqueTex;
uniform sampler2D accumulatedTex;
uniform sampler2D revealedTex; // red: the share of the opaque scene that shows through

out vec4 outColor;

void main() {
    vec3 opaque = texture(opaqueTex, uv).rgb;
    vec4 sum = texture(accumulatedTex, uv);
    vec3 mean = sum.rgb / max(sum.a, 0.00001);
    float revealed = texture(revealedTex, uv).r;
    outColor = vec4(mix(mean, opaque, revealed), 1.0);
}
