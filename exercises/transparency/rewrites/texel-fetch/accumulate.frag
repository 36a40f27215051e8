#version 330 core
// Squares twice, and writes colour and alpha apart.

in vec4 glass;
in float viewDepth;
uniform float depthScale;
layout(location = 0) out vec4 accumulated;
layout(location = 1) out float coverage;

void main() {
    float q = depthScale / viewDepth;
    q *= q;
    float w = min(max(q * q, 0.1), 100.0);
    accumulated.rgb = glass.rgb * glass.a * w;
    accumulated.a = glass.a * w;
    coverage = glass.a;
}
