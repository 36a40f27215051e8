#version 330 core
// Whole texels, with the index clamped at the borders.

in vec2 uv;
uniform sampler2D source;
uniform vec2 direction;
uniform float sigma;
out vec4 blurred;

const int RADIUS = 12;

void main() {
    ivec2 last = textureSize(source, 0) - 1;
    ivec2 here = ivec2(gl_FragCoord.xy);
    vec3 acc = vec3(0.0);
    float norm = 0.0;
    for (int k = -RADIUS; k <= RADIUS; ++k) {
        ivec2 at = clamp(here + k * ivec2(direction), ivec2(0), last);
        float g = exp(-float(k * k) / (2.0 * sigma * sigma));
        acc += texelFetch(source, at, 0).rgb * g;
        norm += g;
    }
    blurred = vec4(acc / norm, 1.0);
}
