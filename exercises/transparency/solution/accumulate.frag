#version 330 core
// Runs for each layer of glass that covers a pixel, in no particular order. Blending combines the outputs.

in vec4 glass;      // its colour, not yet multiplied by its alpha
in float viewDepth; // how far it is ahead of the camera

uniform float depthScale;

layout(location = 0) out vec4 accumulated; // target = output + target; starts at 0
layout(location = 1) out float coverage;   // target = (1 - output) * target; starts at 1

void main() {
    float weight = clamp(pow(depthScale / viewDepth, 4.0), 0.1, 100.0);
    accumulated = weight * vec4(glass.a * glass.rgb, glass.a);
    coverage = glass.a;
}
