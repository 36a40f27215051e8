#version 330 core
// Finds the pixels without glass by what shows through.

in vec2 uv;
uniform sampler2D opaqueTex;
uniform sampler2D accumulatedTex;
uniform sampler2D revealedTex;
out vec4 outColor;

void main() {
    vec2 st = gl_FragCoord.xy / vec2(textureSize(opaqueTex, 0));
    outColor = texture(opaqueTex, st);
    float through = texture(revealedTex, st).r;
    if (through < 0.9999) {
        vec4 layers = texture(accumulatedTex, st);
        outColor = mix(outColor, layers / layers.a, 1.0 - through);
    }
}
