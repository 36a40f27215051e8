#version 330 core
// Guards the quotient by adding to its divisor.

in vec2 uv;
uniform sampler2D opaqueTex;
uniform sampler2D accumulatedTex;
uniform sampler2D revealedTex;
out vec4 outColor;

void main() {
    vec4 total = texture(accumulatedTex, uv);
    float hidden = 1.0 - texture(revealedTex, uv).r;
    vec3 color = texture(opaqueTex, uv).rgb;
    color += hidden * (total.rgb / (total.a + 0.0001) - color);
    outColor = vec4(color, 1.0);
}
