#version 330 core
// Lays the mean colour of the glass over the opaque scene.

in vec2 uv;

uniform sampler2D opaqueTex;
uniform sampler2D accumulatedTex;
uniform sampler2D revealedTex; // red: the share of the opaque scene that shows through

out vec4 outColor;

void main() {
    vec3 opaque = texture(opaqueTex, uv).rgb;
    // TODO: find the weighted mean of the layers' colours, and cover the scene with it.
    outColor = vec4(opaque, 1.0);
}
