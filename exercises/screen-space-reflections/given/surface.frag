#version 330 core
// Records each pixel's lit colour, its normal in view space and how much it mirrors.

in vec3 worldPosition;
in vec3 worldNormal;

uniform mat4 viewFromWorld;
uniform vec3 materialColor;
uniform vec3 tint;
uniform float mirroring;
uniform float tiling; // how much darker every other tile is

layout(location = 0) out vec4 outColor;
layout(location = 1) out vec4 outNormal;

const vec3 TO_SUN = normalize(vec3(0.4, 0.6, 0.7));
const vec3 SUN = vec3(0.62, 0.55, 0.42);
const vec3 SKY = vec3(0.5, 0.53, 0.62);

void main() {
    vec3 n = normalize(worldNormal);
    vec3 light = SKY + SUN * max(dot(n, TO_SUN), 0.0);
    vec2 wave = sin(5.0 * vec2(worldPosition.x, worldPosition.y + worldPosition.z));
    float tile = 1.0 - tiling * smoothstep(-0.1, 0.1, wave.x * wave.y);
    outColor = vec4(tint * materialColor * tile * light, 1.0);
    outNormal = vec4(mat3(viewFromWorld) * n, mirroring);
}
