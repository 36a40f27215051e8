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
    return transpose(TBN) * d;
}

// Where the view ray is at height H. v points to the eye, in tangent space.
vec2 rayUv(vec3 v, float H) {
    vec2 shift = 0.1 * H * v.xy;
    return texCoords + shift;
}

// A height at which the view ray crosses the relief.
float hitHeight(vec3 v) {
    vec2 range = vec2(0.0, 1.0); // x is the lower end, y the upper
    int k = 0;
    while (k < 10) {
        float H = 0.5 * (range.x + range.y);
        float ground = texture(dispTexture, rayUv(v, H)).x;
        range = (H <= ground) ? vec2(range.x, H) : vec2(H, range.y);
        k++;
    }
    return 0.5 * (range.x + range.y);
}

// The lit colour of the maps at uv. l and v are unit, in tangent space.
vec3 shade(vec2 uv, vec3 l, vec3 v) {
    vec3 diff = texture(diffTexture, uv).rgb;
    vec3 spec = texture(specTexture, uv).rgb;
    // TODO: bring your lighting from parallax-mapping.
    vec3 n = normalize(texture(normalTexture, uv).xyz);
    vec3 h = normalize(l + v);
    vec3 colour = vec3(0.1);
    colour += diff * max(dot(n, l), 0.0);
    colour += 1.25 * spec * pow(max(dot(n, h), 0.0), 128.0);
    return colour;
}

void main() {
    vec3 l = toTangentSpace(normalize(lightDirection));
    vec3 v = toTangentSpace(normalize(camPos - position));
    vec2 uv = rayUv(v, hitHeight(v));
    outColor = vec4(shade(uv, l, v), 1.0);
}
