#version 330 core
// Cel shading: bands of diffuse light, and a bright rim.
struct Light {
    vec3 position;
    vec3 color;
};

uniform Light light;
uniform vec3 viewPos;
uniform vec3 baseColor;
uniform int bands;
uniform float rimWidth;

in vec3 worldPos;
in vec3 worldNormal;
out vec4 fragColor;

void main() {
    vec3 n = normalize(worldNormal);
    vec3 l = normalize(light.position - worldPos);
    vec3 v = normalize(viewPos - worldPos);
    float diffuse = max(dot(n, l), 0.0);
    float banded = ceil(diffuse * float(bands)) / float(bands);
    float rim = smoothstep(1.0 - rimWidth, 1.0, 1.0 - max(dot(n, v), 0.0));
    fragColor = vec4(baseColor * (0.15 + 0.85 * banded * light.color) + 0.5 * rim, 1.0);
}
