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

const int SAMPLES = 32;
const float BIAS = 0.005;
// Both are shares of the map's side.
const float SEARCH_RADIUS = 0.018;
const float LIGHT_SIZE = 0.007;

// Vogel's spiral, which covers the unit disc evenly. Each pixel turns it by Jimenez's gradient noise, so no bands form.
vec2 inDisc(int index) {
    float turn = fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));
    float angle = 6.2831853 * turn + 2.3999632 * float(index); // each a golden angle further
    return sqrt((float(index) + 0.5) / float(SAMPLES)) * vec2(cos(angle), sin(angle));
}

float depthAt(vec2 uv) {
    return unpack(texture2D(uShadowMap, uv));
}

// The mean depth of what lies nearer to the light than this point, or -1 if nothing does.
float meanBlocker(vec3 inMap) {
    float sum = 0.0;
    float count = 0.0;
    for (int i = 0; i < SAMPLES; i++) {
        float depth = depthAt(inMap.xy + SEARCH_RADIUS * inDisc(i));
        if (depth + BIAS < inMap.z) {
            sum += depth;
            count += 1.0;
        }
    }
    return count > 0.0 ? sum / count : -1.0;
}

float litShare(vec3 inMap, float radius) {
    float lit = 0.0;
    for (int k = 0; k < SAMPLES; k++) {
        lit += depthAt(inMap.xy + radius * inDisc(k)) + BIAS < inMap.z ? 0.0 : 1.0;
    }
    return lit / float(SAMPLES);
}

void main() {
    vec3 inMap = 0.5 * vPositionFromLight.xyz / vPositionFromLight.w + 0.5;
    float blocker = meanBlocker(inMap);
    float visibility = 1.0;
    if (blocker > 0.0) {
        float gap = inMap.z - blocker;
        float penumbra = LIGHT_SIZE * gap / blocker;
        visibility = litShare(inMap, penumbra);
    }
    gl_FragColor = vec4(shading() * visibility, 1.0);
}
