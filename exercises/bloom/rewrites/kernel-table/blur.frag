#version 330 core
// Half a kernel, with the density's factor, normalised before it is used.

in vec2 uv;
uniform sampler2D source;
uniform vec2 direction;
uniform float sigma;
out vec4 blurred;

const int RADIUS = 12;
const float PI = 3.14159265;

void main() {
    float kernel[RADIUS + 1];
    float area = 0.0;
    for (int i = 0; i <= RADIUS; i++) {
        kernel[i] = exp(-float(i * i) / (2.0 * pow(sigma, 2.0))) / (sqrt(2.0 * PI) * sigma);
        area += i == 0 ? kernel[i] : 2.0 * kernel[i];
    }
    for (int i = 0; i <= RADIUS; i++) {
        kernel[i] /= area;
    }

    vec2 size = vec2(textureSize(source, 0));
    vec3 color = kernel[0] * texture(source, uv).rgb;
    for (int i = 1; i <= RADIUS; i++) {
        color += kernel[i] * texture(source, uv + direction * float(i) / size).rgb;
        color += kernel[i] * texture(source, uv - direction * float(i) / size).rgb;
    }
    blurred = vec4(color, 1.0);
}
