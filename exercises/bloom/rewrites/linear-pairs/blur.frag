#version 330 core
// 13 reads for 25 taps: the filter mixes each pair of neighbours.

in vec2 uv;
uniform sampler2D source;
uniform vec2 direction;
uniform float sigma;
out vec4 blurred;

const int RADIUS = 12;

float gauss(float d) {
    float t = d / sigma;
    return exp(-0.5 * t * t);
}

void main() {
    vec2 texel = 1.0 / vec2(textureSize(source, 0));
    vec3 result = texture(source, uv).rgb;
    float weights = 1.0;
    for (int i = 1; i < RADIUS; i += 2) {
        float inner = gauss(float(i));
        float outer = gauss(float(i + 1));
        float both = inner + outer;
        vec2 offset = direction * texel * (float(i) + outer / both);
        result += both * (texture(source, uv + offset).rgb + texture(source, uv - offset).rgb);
        weights += 2.0 * both;
    }
    blurred = vec4(result / weights, 1.0);
}
