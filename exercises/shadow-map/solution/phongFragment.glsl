#version 100
// The second pass: a surface is lit only where it is the nearest to the light.
precision highp float;

uniform sampler2D uSampler;
uniform sampler2D uShadowMap;
uniform vec3 uKs;
uniform vec3 uLightPos;
uniform vec3 uCameraPos;
uniform vec3 uLightIntensity;

varying vec2 vTextureCoord;
varying vec3 vFragPos;
varying vec3 vNormal;
varying vec4 vPositionFromLight;

// The depth, from 0 to 1, that a texel of the shadow map holds.
float unpack(vec4 digits) {
    return dot(digits, 1.0 / vec4(1.0, 256.0, 65536.0, 16777216.0));
}

// The colour in full light.
vec3 shading() {
    vec3 albedo = pow(texture2D(uSampler, vTextureCoord).rgb, vec3(2.2));
    vec3 n = normalize(vNormal);
    vec3 l = normalize(uLightPos);
    vec3 h = normalize(l + normalize(uCameraPos - vFragPos));
    vec3 toLight = uLightPos - vFragPos;
    vec3 reflected = albedo * max(dot(n, l), 0.0) + uKs * pow(max(dot(n, h), 0.0), 32.0);
    return pow(0.05 * albedo + uLightIntensity / dot(toLight, toLight) * reflected, vec3(1.0 / 2.2));
}

const float BIAS = 0.004;

void main() {
    vec3 inMap = 0.5 * vPositionFromLight.xyz / vPositionFromLight.w + 0.5;
    float nearest = unpack(texture2D(uShadowMap, inMap.xy));
    float visibility = nearest + BIAS < inMap.z ? 0.0 : 1.0;
    gl_FragColor = vec4(shading() * visibility, 1.0);
}
