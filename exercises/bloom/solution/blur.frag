#version 330 core
// A Gaussian blur along one direction. It runs twice: across, and then upward.

in vec2 uv;

uniform sampler2D source;
uniform vec2 direction; // (1, 0) or (0, 1)
uniform float sigma;    // in texels of the source

out vec4 blurred;

const int RADIUS = 12;

void main() {
    vec2 stride = direction / vec2(textureSize(source, 0));
    vec3 sum = vec3(0.0);
    float total = 0.0;
    for (int i = -RADIUS; i <= RADIUS; i++) {
        float x = float(i);
        float weight = exp(-x * x / (2.0 * sigma * sigma));
        sum += weight * texture(source, uv + x * stride).rgb;
        total += weight;
    }
    blurred = vec4(sum / total, 1.0);
}
