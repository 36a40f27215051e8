#version 330 core
// A Gaussian blur along one direction. It runs twice: across, and then upward.

in vec2 uv;

uniform sampler2D source;
uniform vec2 direction; // (1, 0) or (0, 1)
uniform float sigma;    // in texels of the source

out vec4 blurred;

const int RADIUS = 12;

void main() {
    // TODO: take the weighted mean of the texels up to RADIUS away on both sides.
    blurred = vec4(texture(source, uv).rgb, 1.0);
}
