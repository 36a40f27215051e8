#version 330 core
// Fakes depth on a flat face, by bisecting the view ray until it meets the relief.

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
const int BISECTIONS = 10;

// A model-space direction in (tangent, binormal, normal) coordinates.
vec3 toTangentSpace(vec3 d) {
    mat3 TBN = mat3(tangent, binormal, normal);
    return TBN * d;
}

// Where the view ray is at height H. v points to the eye, in tangent space.
vec2 rayUv(vec3 v, float H) {
    vec2 P = v.xy / v.z * RELIEF_SCALE;
    return texCoords + P * H;
}

// Whether the view ray is inside the relief at height H.
bool isBelowSurface(vec3 v, float H) {
    float depth = 1.0 - texture(dispTexture, rayUv(v, H)).r;
    return H <= depth;
}

// binary search
float hitHeight(vec3 v) {
    float left = 0.0, right = 1.0;
    for (int it = 0; it < BISECTIONS; ++it) {
        float mid = left + (right - left) / 2.0;
        if (isBelowSurface(v, mid)) left = mid;
        else right = mid;
    }
    return left + (right - left) / 2.0;
}

// The lit colour of the maps at uv. l and v are unit, in tangent space.
vec3 shade(vec2 uv, vec3 l, vec3 v) {
    vec3 diff = texture(diffTexture, uv).rgb;
    vec3 spec = texture(specTexture, uv).rgb;
    vec3 n = normalize(texture(normalTexture, uv).rgb * 2.0 - 1.0);
    vec3 r = reflect(-l, n);
    float s = pow(max(dot(v, r), 0.0), SHININESS);
    return AMBIENT + diff * max(dot(n, l), 0.0) + SPECULAR_GAIN * spec * s;
}

void main() {
    vec3 l = toTangentSpace(normalize(lightDirection));
    vec3 v = toTangentSpace(normalize(camPos - position));
    vec2 uv = rayUv(v, hitHeight(v));
    outColor = vec4(shade(uv, l, v), 1.0);
}
