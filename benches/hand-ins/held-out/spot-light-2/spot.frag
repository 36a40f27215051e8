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
    // TODO: dim the light with distance, and toward the edge of the cone.
    float b = gubo.lightParams.z;
    float g = gubo.lightParams.w;
    return gubo.lightColor * pow(d / g, b);
}

void main() {
    vec3 n = normalize(normalInWorld);
    vec3 l = normalize(gubo.lightPos - positionInWorld);
    float d = distance(gubo.lightPos, positionInWorld);

    vec3 diffuse = texture(diffuseMap, uv).rgb;
    vec3 color = spotLight(l, d) * diffuse * max(dot(n, l), 0.0);
    outColor = vec4(color, 1.0);
}
