#version 330 core
// What stands among the glass.

in vec3 worldPosition;
in vec3 worldNormal;

uniform vec3 materialColor;
uniform vec3 tint;

out vec4 outColor;

void main() {
    float light = 0.5 + 0.5 * max(dot(normalize(worldNormal), normalize(vec3(0.4, 0.7, 0.6))), 0.0);
    outColor = vec4(tint * materialColor * light, 1.0);
}
