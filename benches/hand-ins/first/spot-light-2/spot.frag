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
    vec4 P = gubo.lightParams;
    float cone = smoothstep(P.y, P.x, dot(l, gubo.lightDir));
    return gubo.lightColor * cone;
}

void main() {
    vec3 toLamp = gubo.lightPos - positionInWorld;
    vec3 l = normalize(toLamp);
    vec3 n = normalize(normalInWorld);

    vec3 light = spotLight(l, length(toLamp));
    vec3 color = light * texture(diffuseMap, uv).rgb * max(dot(n, l), 0.0);
    outColor = vec4(color, 1.0);
}
