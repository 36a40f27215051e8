#version 330 core
// Averages the four texels itself, and branches on the threshold.

in vec2 uv;
uniform sampler2D scene;
uniform float threshold;
out vec4 bright;

void main() {
    ivec2 corner = 2 * ivec2(gl_FragCoord.xy);
    vec3 c = vec3(0.0);
    for (int y = 0; y < 2; y++) {
        for (int x = 0; x < 2; x++) {
            c += 0.25 * texelFetch(scene, corner + ivec2(x, y), 0).rgb;
        }
    }
    float L = 0.2126 * c.r + 0.7152 * c.g + 0.0722 * c.b;
    if (L > threshold) {
        bright = vec4(c * (L - threshold) / L, 1.0);
    } else {
        bright = vec4(0.0, 0.0, 0.0, 1.0);
    }
}
