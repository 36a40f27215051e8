#version 330 core
// The weight holds the alpha, and comes from a function with branches.

in vec4 glass;
in float viewDepth;
uniform float depthScale;
layout(location = 0) out vec4 accumulated;
layout(location = 1) out float coverage;

float nearness(float z) {
    float w = pow(z / depthScale, -4.0);
    if (w > 100.0) return 100.0;
    if (w < 0.1) return 0.1;
    return w;
}

void main() {
    float alpha = glass.a;
    float importance = alpha * nearness(viewDepth);
    coverage = alpha;
    accumulated = vec4(glass.rgb, 1.0) * importance;
}
