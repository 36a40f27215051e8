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

const int COUNT = 48;
const float searchRadius = 0.03;
const float lampSize = 0.002;

float halton(int index, int base) {
    int rest = index;
    float scale = 1.0;
    float value = 0.0;
    for (int digit = 0; digit < 6; digit++) {
        int next = rest / base;
        scale /= float(base);
        value += scale * float(rest - next * base);
        rest = next;
    }
    return value;
}

float slopeBias() {
    float c = clamp(dot(normalize(vNormal), normalize(uLightPos)), 0.05, 1.0);
    return clamp(0.004 + 0.012 * sqrt(max(1.0 - c * c, 0.0)) / c, 0.004, 0.03);
}

void main() {
    vec3 coord = 0.5 * (vPositionFromLight.xyz / vPositionFromLight.w + 1.0);
    float bias = slopeBias();

    vec2 disc[COUNT];
    for (int i = 0; i < COUNT; i++) {
        float angle = radians(360.0) * halton(i + 1, 3);
        disc[i] = sqrt(halton(i + 1, 2)) * vec2(cos(angle), sin(angle));
    }

    float depthSum = 0.0;
    float blockers = 0.0;
    for (int i = 0; i < COUNT; i++) {
        float depth = unpack(texture2D(uShadowMap, coord.xy + disc[i] * searchRadius));
        float blocks = float(depth + bias < coord.z);
        depthSum += blocks * depth;
        blockers += blocks;
    }
    float mean = max(depthSum / max(blockers, 1.0), 0.0001);
    float penumbra = blockers < 0.5 ? 0.0 : lampSize * (coord.z - mean) / mean;

    float seen = 0.0;
    for (int i = 0; i < COUNT; i++) {
        float depth = unpack(texture2D(uShadowMap, coord.xy + disc[i] * penumbra));
        seen += step(coord.z, depth + bias);
    }
    float visibility = blockers < 0.5 ? 1.0 : seen / float(COUNT);
    gl_FragColor = vec4(shading() * visibility, 1.0);
}
