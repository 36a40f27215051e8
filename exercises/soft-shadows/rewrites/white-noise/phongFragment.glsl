#version 100
// Percentage-closer soft shadows: the farther a shadow falls, the softer its edge.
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

const int N = 20;
const float bias = 0.008;
const float search = 0.016;
const float w = 0.016;

float noise(vec3 v) {
    vec3 f = fract(v * vec3(0.7131, 0.5377, 0.3119));
    f += dot(f, f.yzx + 37.19);
    return fract((f.x + f.z) * f.y);
}

vec2 randomInDisc(int k) {
    float r = sqrt(noise(vec3(gl_FragCoord.xy, float(2 * k + 1))));
    float a = 6.2831853 * noise(vec3(gl_FragCoord.yx + 71.0, float(2 * k + 2)));
    return vec2(r * cos(a), r * sin(a));
}

void main() {
    vec3 ndc = vPositionFromLight.xyz / vPositionFromLight.w;
    vec2 uv = ndc.xy * 0.5 + 0.5;
    float z = ndc.z * 0.5 + 0.5;

    float blocker = 0.0;
    float n = 0.0;
    for (int k = 0; k < N; k++) {
        float d = unpack(texture2D(uShadowMap, uv + search * randomInDisc(k)));
        if (z - d > bias) {
            n += 1.0;
            blocker += (d - blocker) / n;
        }
    }

    float radius = 0.0;
    if (n > 0.0) radius = w * (z / max(blocker, 0.0001) - 1.0);

    float visibility = 0.0;
    for (int k = N; k < 2 * N; k++) {
        float d = unpack(texture2D(uShadowMap, uv + radius * randomInDisc(k)));
        visibility += z - d > bias ? 0.0 : 1.0;
    }
    visibility /= float(N);
    if (n == 0.0) visibility = 1.0;

    gl_FragColor = vec4(shading() * visibility, 1.0);
}
