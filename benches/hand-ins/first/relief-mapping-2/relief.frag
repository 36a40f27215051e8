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
    vec2 slope = v.xy / v.z;
    return texCoords + 0.1 * H * slope;
}

// Whether the view ray is inside the relief at height H.
bool isBelowSurface(vec3 v, float H) {
    return texture(dispTexture, rayUv(v, H)).x >= H;
}

// The height at which the view ray first meets the relief.
float hitHeight(vec3 v) {
    // TODO: step down from 1 to the first point below the surface, then bisect that step.
    for (int i = STEPS; i > 0; --i) {
        float H = float(i) / float(STEPS);
        if (isBelowSurface(v, H)) {
            return H;
        }
    }
    return 0.0;
}

// The lit colour of the maps at uv. l and v are unit, in tangent space.
vec3 shade(vec2 uv, vec3 l, vec3 v) {
    vec3 diff = texture(diffTexture, uv).rgb;
    // TODO: bring your lighting from parallax-mapping.
    return diff;
}

void main() {
    vec3 l = toTangentSpace(normalize(lightDirection));
    vec3 v = toTangentSpace(normalize(camPos - position));
    vec2 uv = rayUv(v, hitHeight(v));
    outColor = vec4(shade(uv, l, v), 1.0);
}
