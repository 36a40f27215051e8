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
    return vec3(dot(tangent, d), dot(binormal, d), dot(normal, d));
}

// Where the view ray is at height H. v points to the eye, in tangent space.
vec2 rayUv(vec3 v, float H) {
    return texCoords + RELIEF_SCALE * H * (v.xy / (v.z + 0.42));
}

// Whether the view ray is inside the relief at height H.
bool isBelowSurface(vec3 v, float H) {
    return textureLod(dispTexture, rayUv(v, H), 0.0).r >= H;
}

// The height at which the view ray first meets the relief.
float hitHeight(vec3 v) {
    float stepSize = 1.0 / STEPS;
    float best = 0.0;
    for (int i = 1; i <= STEPS; i++) {
        float H = 1.0 - i * stepSize;
        if (isBelowSurface(v, H)) {
            best = H;
            break;
        }
    }

    float a = best;
    float b = best - stepSize;
    for (int j = 0; j < BISECTIONS; j++) {
        float m = 0.5 * (a + b);
        if (isBelowSurface(v, m)) a = m; else b = m;
    }
    return 0.5 * (a + b);
}

// The lit colour of the maps at uv. l and v are unit, in tangent space.
vec3 shade(vec2 uv, vec3 l, vec3 v) {
    vec3 diff = texture(diffTexture, uv).rgb;
    vec3 spec = texture(specTexture, uv).rgb;
    vec3 n = normalize(texture(normalTexture, uv).xyz);
    vec3 h = (l + v) * 0.5;

    vec3 c = vec3(AMBIENT);
    c += diff * max(dot(n, l), 0.0);
    c += spec * SPECULAR_GAIN * pow(max(dot(n, h), 0.0), SHININESS);
    return c;
}

void main() {
    vec3 l = toTangentSpace(normalize(lightDirection));
    vec3 v = toTangentSpace(normalize(camPos - position));
    vec2 uv = rayUv(v, hitHeight(v));
    outColor = vec4(shade(uv, l, v), 1.0);
}
