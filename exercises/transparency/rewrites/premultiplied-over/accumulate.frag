#version 330 core
// Premultiplies first, and takes the powers apart.

in vec4 glass;
in float viewDepth;
uniform float depthScale;
layout(location = 0) out vec4 accumulated;
layout(location = 1) out float coverage;

vec4 premultiply(vec4 c) {
    c.rgb *= c.a;
    return c;
}

void main() {
    vec4 layer = premultiply(glass);
    float w = pow(depthScale, 4.0) / pow(abs(viewDepth), 4.0);
    w = clamp(w, 1e-1, 1e2);
    accumulated = layer * w;
    coverage = layer.a;
}
