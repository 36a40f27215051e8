#version 330 core
// Records each pixel's lit colour, its normal in view space and how much it mirrors.

in vec3 worldPosition;
in vec3 worldNormal;

uniform mat4 viewFromWorld;
uniform vec3 materialColor;
uniform vec3 tint;
uniform float mirroring;

layout(location = 0) out vec4 outColor;
layout(location = 1) out vec4 outNormal;

void main() {
    vec3 n = normalize(worldNormal);
    float light = 0.45 + 0.6 * max(dot(n, normalize(vec3(0.4, 0.6, 0.7))), 0.0);
    outColor = vec4(tint * materialColor * light, 1.0);
    outNormal = vec4(mat3(viewFromWorld) * n, mirroring);
}
