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

const float EPS = 0.012;
const float R_SEARCH = 0.002;
const float LIGHT_W = 0.03;

vec2 jitter(vec2 cell) {
    vec3 q = fract(vec3(gl_FragCoord.xy, cell.x + 9.0 * cell.y + 1.0) * vec3(0.1371, 0.2713, 0.3917));
    q += dot(q, q.zxy + 23.71);
    return fract(vec2(q.x + q.y, q.y + q.z) * q.zx);
}

// One point in each of n by n polar cells of equal area.
float stratumDepth(vec2 centre, float radius, int ring, int sector, float n) {
    vec2 cell = vec2(float(ring), float(sector));
    vec2 u = (cell + jitter(cell + n)) / n;
    float phi = 6.2831853 * u.y;
    return unpack(texture2D(uShadowMap, centre + radius * sqrt(u.x) * vec2(cos(phi), sin(phi))));
}

bool findBlocker(vec3 s, out float mean) {
    float total = 0.0;
    float hits = 0.0;
    for (int a = 0; a < 6; a++) {
        for (int b = 0; b < 6; b++) {
            float d = stratumDepth(s.xy, R_SEARCH, a, b, 6.0);
            if (d + EPS < s.z) {
                total += d;
                hits += 1.0;
            }
        }
    }
    mean = hits > 0.0 ? total / hits : s.z;
    return hits > 0.0;
}

float pcf(vec3 s, float radius) {
    float lit = 64.0;
    for (int a = 0; a < 8; a++) {
        for (int b = 0; b < 8; b++) {
            if (stratumDepth(s.xy, radius, a, b, 8.0) + EPS < s.z) lit -= 1.0;
        }
    }
    return lit / 64.0;
}

void main() {
    vec3 s = 0.5 * vPositionFromLight.xyz / vPositionFromLight.w + vec3(0.5);
    float blocker = 1.0;
    bool any_blocker = findBlocker(s, blocker);
    float share = pcf(s, LIGHT_W * (s.z - blocker) / max(blocker, 0.0001));
    gl_FragColor = vec4(shading() * (any_blocker ? share : 1.0), 1.0);
}
