#version 330 core
// Clamps before the power, and scales all weights alike, which cancels in the mean.

in vec4 glass;
in float viewDepth;
uniform float depthScale;
layout(location = 0) out vec4 accumulated;
layout(location = 1) out float coverage;

void main() {
    float ratio = clamp(depthScale / viewDepth, pow(0.1, 0.25), pow(100.0, 0.25));
    float w = ratio * ratio * ratio * ratio / 100.0;
    accumulated = vec4(w * glass.a * glass.rgb, w * glass.a);
    coverage = glass.w;
}
