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

#define C_IN  gubo.lightParams.x
#define C_OUT gubo.lightParams.y
#define BETA  gubo.lightParams.z
#define G     gubo.lightParams.w

// The light that arrives from the unit direction l, after travelling the distance d.
vec3 spotLight(vec3 l, float d) {
    float decay = pow(G / d, BETA);
    float dimming = smoothstep(C_OUT, C_IN, dot(l, gubo.lightDir));
    return gubo.lightColor * decay * dimming;
}

vec3 BRDF(vec3 L, vec3 N, vec3 V, vec3 Md, vec3 Ms, float gamma) {
    vec3 lambert = Md * clamp(dot(L, N), 0.0, 1.0);
    vec3 R = reflect(L, N);
    vec3 phong = Ms * pow(clamp(dot(V, R), 0.0, 1.0), gamma);
    return lambert + phong;
}

void main() {
    vec3 Norm = normalize(normalInWorld);
    vec3 EyeDir = normalize(gubo.eyePos - positionInWorld);
    vec3 lx = gubo.lightPos - positionInWorld;
    vec3 LightDir = normalize(lx);

    vec3 DiffColor = texture(diffuseMap, uv).rgb;
    vec4 SpecColor = texture(specularMap, uv);

    vec3 f = BRDF(LightDir, Norm, EyeDir, DiffColor, SpecColor.rgb, MAX_SHININESS * SpecColor.a);
    outColor = vec4(f * spotLight(LightDir, length(lx)), 1.0);
}
