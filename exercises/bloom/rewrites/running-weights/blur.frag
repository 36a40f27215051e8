#version 330 core
// Each weight follows from the last by a product, and their sum rides in alpha.

in vec2 uv;
uniform sampler2D source;
uniform vec2 direction;
uniform float sigma;
out vec4 blurred;

const int RADIUS = 12;

vec4 tap(vec2 pixel) {
    vec2 size = vec2(textureSize(source, 0));
    return vec4(texture(source, clamp(pixel / size, 0.0, 1.0)).rgb, 1.0);
}

void main() {
    float ratio = exp(-0.5 / (sigma * sigma));
    float growth = ratio * ratio;
    float w = 1.0;
    vec4 sum = tap(gl_FragCoord.xy);
    int n = 0;
    while (n < RADIUS) {
        n++;
        w *= ratio;
        ratio *= growth;
        sum += w * (tap(gl_FragCoord.xy + float(n) * direction) + tap(gl_FragCoord.xy - float(n) * direction));
    }
    blurred = sum / sum.a;
}
