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

const float bias = 0.001;
const float searchSize = 0.002;
const float lampSize = 0.002;

float depthAt(vec2 p) {
    return unpack(texture2D(uShadowMap, p));
}

void main() {
    vec3 lit = shading();
    vec3 p = 0.5 * vPositionFromLight.xyz / vPositionFromLight.w + 0.5;

    float total = 0.0;
    float hits = 0.0;
    for (int y = -2; y <= 2; y++) {
        for (int x = -2; x <= 2; x++) {
            float d = depthAt(p.xy + vec2(float(x), float(y)) / 2.0 * searchSize);
            if (d + bias < p.z) {
                total += d;
                hits += 1.0;
            }
        }
    }

    float visibility = 1.0;
    if (hits > 0.0) {
        float blocker = total / hits;
        float radius = lampSize * (p.z - blocker) / blocker;
        float open = 0.0;
        for (int y = -3; y <= 3; y++) {
            for (int x = -3; x <= 3; x++) {
                float d = depthAt(p.xy + vec2(float(x), float(y)) / 3.0 * radius);
                open += d + bias < p.z ? 0.0 : 1.0;
            }
        }
        visibility = open / 49.0;
    }
    gl_FragColor = vec4(lit * visibility, 1.0);
}
