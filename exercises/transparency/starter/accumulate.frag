#version 330 core
// Runs for each layer of glass that covers a pixel, in no particular order. Blending combines the outputs.

in vec4 glass;      // its colour, not yet multiplied by its alpha
in float viewDepth; // how far it is ahead of the camera

uniform float depthScale;

layout(location = 0) out vec4 accumulated; // target = output + target; starts at 0
layout(location = 1) out float coverage;   // target = (1 - output) * target; starts at 1

void main() {
    // TODO: write the weighted, premultiplied colour with its weighted alpha, and the coverage.
    accumulated = vec4(0.0);
    coverage = 0.0;
}
