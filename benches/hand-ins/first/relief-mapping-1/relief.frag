#version 330 core
// Fakes depth on a flat face, by tracing the view ray to its first hit on the relief.

in vec3 position;  // model space, on the flat face
in vec3 normal;    // model space, like the next two
in vec3 tangent;   // along +u
in vec3 binormal;  // along +v
in vec2 texCoords;

uniform vec3 lightDirection;  // model space, toward the light, not unit
uniform vec3 camPos;          // model space
uniform sampler2D diffTexture;
uniform sampler2D specTexture;
uniform sampler2D dispTexture;    // height in the red channel; 1 is the top
uniform sampler2D normalTexture;  // tangent-space normals, stored in 0..1

out vec4 outColor;

const float AMBIENT = 0.1;
const float SPECULAR_GAIN = 1.25;
const float SHININESS = 128.0;
const float RELIEF_SCALE = 0.1;
const int STEPS = 50;
const int BISECTIONS = 10;

// A model-space direction in (tangent, binormal, normal) coordinates.
vec3 toTangentSpace(vec3 d) {
    return vec3(dot(d, tangent), dot(d, binormal), dot(d, normal));
}

// Where the view ray is at height H. v points to the eye, in tangent space.
vec2 rayUv(vec3 v, float H) {
    return texCoords - RELIEF_SCALE * H * v.xy / v.z;
}

// Whether the view ray is inside the relief at height H.
bool isBelowSurface(vec3 v, float H) {
    float mapHeight = texture(dispTexture, rayUv(v, H)).r;
    return H <= mapHeight;
}

// The height at which the view ray first meets the relief.
float hitHeight(vec3 v) {
    // 1. Walk
    float dH = 1 / STEPS;
    float H = 1.0;
    for (int i = 0; i < STEPS; i++) {
        H -= dH;
        if (isBelowSurface(v, H)) break;
    }

    // 2. Bisect
    float lo = H, hi = H + dH;
    for (int i = 0; i < BISECTIONS; i++) {
        float mid = 0.5 * (lo + hi);
        if (isBelowSurface(v, mid)) lo = mid;
        else hi = mid;
    }
    return 0.5 * (lo + hi);
}

// The lit colour of the maps at uv. l and v are unit, in tangent space.
vec3 shade(vec2 uv, vec3 l, vec3 v) {
    vec3 diff = texture(diffTexture, uv).rgb;
    vec3 spec = texture(diffTexture, uv).rgb;
    vec3 n = normalize(2.0 * texture(normalTexture, uv).rgb - 1.0);
    vec3 h = normalize(l + v);
    return AMBIENT * diff
         + diff * max(dot(n, l), 0.0)
         + SPECULAR_GAIN * spec * pow(max(dot(n, h), 0.0), SHININESS);
}

void main() {
    vec3 l = toTangentSpace(normalize(lightDirection));
    vec3 v = toTangentSpace(normalize(camPos - position));
    vec2 uv = rayUv(v, hitHeight(v));
    outColor = vec4(shade(uv, l, v), 1.0);
}
