#version 330 core
// The scene at night, in linear light. Its lamps are far brighter than 1.

in vec3 worldPosition;
in vec3 worldNormal;

uniform vec3 materialColor;
uniform vec3 glow;

out vec4 radiance;

vec3 lamp(vec3 place, vec3 intensity, vec3 n) {
    vec3 toLamp = place - worldPosition;
    return intensity * max(dot(n, normalize(toLamp)), 0.0) / (0.3 + dot(toLamp, toLamp));
}

void main() {
    vec3 n = normalize(worldNormal);
    vec3 light = vec3(0.03, 0.04, 0.08) * (1.2 + n.y)
        + lamp(vec3(-1.3, 1.5, 1.2), vec3(2.6, 1.3, 0.4), n)
        + lamp(vec3(1.5, 0.9, 0.9), vec3(0.2, 0.9, 1.7), n);
    radiance = vec4(materialColor * light + glow, 1.0);
}
