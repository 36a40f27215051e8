#version 330 core
// Blinn-Phong lighting from a point light whose diffuse term fades with distance.

uniform vec3 lightPosition; // model space
uniform vec3 camPos;        // model space
uniform vec4 inObjColor;
uniform vec4 inLightColor;

in vec3 position; // model space
in vec3 normal;   // model space, interpolated

out vec4 outColor;

const vec3 AMBIENT = vec3(0.1);
const float SHININESS = 64.0;
const float FALLOFF_RATE = 0.15; // per unit of distance

#define saturate(x) clamp(x, 0.0, 1.0)

void main() {
    vec3 L = lightPosition - position;
    L = normalize(L);
    float atten = exp(-FALLOFF_RATE * length(L));

    float NdotL = saturate(dot(normalize(normal), L));
    vec3 albedo = inObjColor.rgb;

    // TODO: v, h
    outColor.rgb = AMBIENT + albedo * inLightColor.rgb * (NdotL * atten);
    outColor.a = 1.0;
}
