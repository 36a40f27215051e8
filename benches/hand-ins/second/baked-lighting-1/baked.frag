#version 450
// Diffuse light read from a texture, with a live Blinn highlight on top.

layout(set = 0, binding = 1) uniform sampler2D bakedMap;
layout(set = 0, binding = 3) uniform sampler2D specularMap;

layout(set = 0, binding = 2) uniform Lighting {
    vec3 lightDir; // unit, toward the light
    vec3 lightColor;
    vec3 eyePos;
} gubo;

layout(location = 0) in vec3 positionInWorld;
layout(location = 1) in vec3 normalInWorld;
layout(location = 2) in vec2 uv;

layout(location = 0) out vec4 outColor;

const float MAX_SHININESS = 200.0;

void main() {
    vec2 st = vec2(uv.x, 1.0 - uv.y);
    vec3 lightmap = texture(bakedMap, st).rgb;
    vec4 gloss = texture(specularMap, st);

    vec3 N = normalize(normalInWorld);
    vec3 L = gubo.lightDir;
    vec3 V = normalize(gubo.eyePos - positionInWorld);
    vec3 H = normalize(L + V);

    float NoL = clamp(dot(N, L), 0.0, 1.0);
    float NoH = clamp(dot(N, H), 0.0, 1.0);

    vec3 Fd = lightmap * NoL;
    vec3 Fr = gloss.rgb * pow(NoH, gloss.a * MAX_SHININESS);

    outColor = vec4(Fd + Fr * gubo.lightColor, 1.0);
}
