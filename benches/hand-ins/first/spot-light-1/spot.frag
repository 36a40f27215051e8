#version 450
// A textured surface with a Phong highlight, under a spot light.

layout(set = 0, binding = 1) uniform sampler2D diffuseMap;
layout(set = 0, binding = 3) uniform sampler2D specularMap;

layout(set = 0, binding = 2) uniform Lighting {
    vec3 lightDir; // the cone's axis: unit, pointing back toward the light
    vec3 lightPos;
    vec3 lightColor;
    vec4 lightParams; // cos inner, cos outer, decay exponent, reference distance
    vec3 eyePos;
} gubo;

layout(location = 0) in vec3 positionInWorld;
layout(location = 1) in vec3 normalInWorld;
layout(location = 2) in vec2 uv;

layout(location = 0) out vec4 outColor;

const float MAX_SHININESS = 200.0;

// The light that arrives from the unit direction l, after travelling the distance d.
vec3 spotLight(vec3 l, float d) {
    float cosInner = gubo.lightParams.y;
    float cosOuter = gubo.lightParams.x;
    float b = gubo.lightParams.z;
    float g = gubo.lightParams.w;

    float cone = clamp((dot(l, gubo.lightDir) - cosOuter) / (cosInner - cosOuter), 0.0, 1.0);
    return gubo.lightColor * (g / pow(d, b)) * cone;
}

void main() {
    vec3 diffuse = texture(diffuseMap, uv).rgb;
    vec4 spec = texture(specularMap, uv);

    float d = distance(gubo.lightPos, positionInWorld);
    vec3 n = normalize(normalInWorld);
    vec3 l = normalize(gubo.lightPos - positionInWorld);
    vec3 v = normalize(gubo.eyePos - positionInWorld);
    vec3 r = 2.0 * dot(n, l) * n - l;

    vec3 matte = diffuse * max(dot(n, l), 0.0);
    vec3 gloss = spec.rgb * pow(max(dot(v, r), 0.0), MAX_SHININESS * spec.a);
    vec3 color = spotLight(l, d) * matte + gloss;
    outColor = vec4(color, 1.0);
}
