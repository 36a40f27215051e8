#version 330 core
// Whole texels, and a branch where there is no glass.

in vec2 uv;
uniform sampler2D opaqueTex;
uniform sampler2D accumulatedTex;
uniform sampler2D revealedTex;
out vec4 outColor;

void main() {
    ivec2 p = ivec2(gl_FragCoord.xy);
    vec3 back = texelFetch(opaqueTex, p, 0).rgb;
    vec4 acc = texelFetch(accumulatedTex, p, 0);
    float r = texelFetch(revealedTex, p, 0).x;
    if (acc.a == 0.0) {
        outColor = vec4(back, 1.0);
        return;
    }
    outColor = vec4((1.0 - r) * acc.rgb / acc.a + r * back, 1.0);
}
