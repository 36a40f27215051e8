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
    float cutOff = gubo.lightParams.x;
    float outerCutOff = gubo.lightParams.y;

    // spotlight (soft edges)
    float theta = dot(l, gubo.lightDir);
    float epsilon = cutOff - outerCutOff;
    float intensity = clamp((theta - outerCutOff) / epsilon, 0.0, 1.0);

    // TODO: attenuation
    return gubo.lightColor * intensity;
}

void main() {
    vec3 norm = normalize(normalInWorld);
    vec3 toLight = gubo.lightPos - positionInWorld;
    vec3 lightDir = normalize(toLight);

    float diff = max(dot(norm, lightDir), 0.0);
    vec3 diffuse = diff * texture(diffuseMap, uv).rgb;

    outColor = vec4(spotLight(lightDir, length(toLight)) * diffuse, 1.0);
}
