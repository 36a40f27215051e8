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

float blinn(vec3 n, vec3 l, vec3 v, float e) {
    vec3 h = normalize(l + v);
    return pow(max(dot(n, h), 0.0), e);
}

void main() {
    vec3 n = normalize(normalInWorld);
    vec3 l = gubo.lightDir;
    vec3 v = normalize(gubo.eyePos);

    vec4 spec = texture(specularMap, uv);
    vec3 baked = texture(bakedMap, uv).rgb;

    // diffuse
    vec3 color = baked * max(dot(n, l), 0.0);
    // specular
    color += spec.rgb * blinn(n, l, v, 200.0 * spec.a);

    outColor = vec4(color, 1.0);
}
