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

#define N 20
#define BIAS 0.005
#define SEARCH 0.012
#define LIGHT_W 0.01

vec2 poisson[N];

void fillTable() {
    poisson[0] = vec2(-0.3523, -0.6983);
    poisson[1] = vec2(0.3019, -0.8551);
    poisson[2] = vec2(0.0718, -0.2686);
    poisson[3] = vec2(-0.8840, 0.0149);
    poisson[4] = vec2(-0.1510, 0.6537);
    poisson[5] = vec2(-0.7524, -0.5535);
    poisson[6] = vec2(0.2549, 0.8954);
    poisson[7] = vec2(0.7169, -0.4208);
    poisson[8] = vec2(-0.3717, 0.1711);
    poisson[9] = vec2(0.5888, 0.3980);
    poisson[10] = vec2(-0.8787, 0.4030);
    poisson[11] = vec2(0.0310, 0.2352);
    poisson[12] = vec2(-0.4955, -0.3052);
    poisson[13] = vec2(0.9130, -0.1055);
    poisson[14] = vec2(0.5003, -0.0439);
    poisson[15] = vec2(0.9418, 0.2993);
    poisson[16] = vec2(0.0002, -0.6442);
    poisson[17] = vec2(-0.5372, 0.7954);
    poisson[18] = vec2(0.6320, 0.7749);
    poisson[19] = vec2(0.3504, -0.4908);
}

// -1 when nothing blocks
float findBlocker(vec2 uv, float z) {
    float sum = 0.0;
    int count = 0;
    for (int i = 0; i < N; i++) {
        float d = unpack(texture2D(uShadowMap, uv + poisson[i] * SEARCH));
        if (d + BIAS < z) {
            sum += d;
            count++;
        }
    }
    if (count == 0) return -1.0;
    return sum / float(count);
}

float pcf(vec2 uv, float z, float radius) {
    int lit = 0;
    for (int i = 0; i < N; i++) {
        float d = unpack(texture2D(uShadowMap, uv + poisson[i] * radius));
        if (d + BIAS >= z) lit++;
    }
    return float(lit) / float(N);
}

void main() {
    vec3 color = shading();
    fillTable();
    vec3 coord = vPositionFromLight.xyz / vPositionFromLight.w * 0.5 + 0.5;
    float blocker = findBlocker(coord.xy, coord.z);
    float visibility = 1.0;
    if (blocker > 0.0) {
        visibility = pcf(coord.xy, coord.z, LIGHT_W * (coord.z - blocker) / blocker);
    }
    gl_FragColor = vec4(color * visibility, 1.0);
}
