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

#define SAMPLES 100
#define BIAS 0.03
#define SEARCH_RADIUS 0.03
#define LAMP 0.03

float pixelAngle() {
    return 6.2831853 * fract(sin(mod(dot(gl_FragCoord.xy, vec2(17.317, 41.923)), 3.1415927)) * 9173.37);
}

// The radius grows linearly, so the points crowd the centre.
vec2 spiral(int i, float start) {
    float t = (float(i) + 1.0) / float(SAMPLES);
    float a = start + 6.2831853 * fract(13.0 * t);
    return t * vec2(cos(a), sin(a));
}

// The blockers' summed depth, and their number.
vec2 gather(vec3 p, float radius, float start) {
    vec2 total = vec2(0.0);
    for (int i = 0; i < SAMPLES; ++i) {
        float depth = unpack(texture2D(uShadowMap, p.xy + radius * spiral(i, start)));
        if (depth + BIAS < p.z) total += vec2(depth, 1.0);
    }
    return total;
}

void main() {
    vec3 p = vPositionFromLight.xyz / vPositionFromLight.w * 0.5 + 0.5;
    float start = pixelAngle();
    vec2 found = gather(p, SEARCH_RADIUS, start);
    float blocker = found.y > 0.0 ? found.x / found.y : p.z;
    float radius = LAMP * (p.z - blocker) / max(blocker, 1e-5);
    float hidden = gather(p, radius, start).y / float(SAMPLES);
    float visibility = found.y > 0.0 ? 1.0 - hidden : 1.0;
    gl_FragColor = vec4(shading() * visibility, 1.0);
}
