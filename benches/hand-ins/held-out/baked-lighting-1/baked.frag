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

float blinn(vec3 n, vec3 l, vec3 v, float power) {
    return pow(max(dot(n, normalize(l + v)), 0.0), power);
}

void main() {
    vec4 baked = texture(bakedMap, uv);
    vec4 spec = texture(specularMap, uv);

    vec3 n = normalize(normalInWorld);
    vec3 l = normalize(gubo.lightDir - positionInWorld);
    vec3 v = normalize(gubo.eyePos - positionInWorld);

    // phong highlight
    float shine = blinn(n, l, v, MAX_SHININESS * spec.a);
    vec3 color = baked.rgb + spec.rgb * shine;
    outColor = vec4(color, 1.0);
}
