#version 330 core
// Fakes depth on a flat face, by shifting its maps along the view ray.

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

// A model-space direction in (tangent, binormal, normal) coordinates.
vec3 toTangentSpace(vec3 d) {
    return d * mat3(tangent, binormal, normal);
}

// Where the view ray is at height H. v points to the eye, in tangent space.
vec2 rayUv(vec3 v, float H) {
    // TODO: follow the ray up from the face.
    return texCoords;
}

// A guess at the height at which the view ray meets the relief.
float guessHeight() {
    // TODO: read it from the height map.
    return 0.0;
}

// The lit colour of the maps at uv. l and v are unit, in tangent space.
vec3 shade(vec2 uv, vec3 l, vec3 v) {
    vec3 diff = texture(diffTexture, uv).rgb;
    vec3 spec = texture(specTexture, uv).rgb;
    vec3 n = normalize(texture(normalTexture, uv).xyz * 2.0 - vec3(1.0));
    vec3 h = normalize(l + v);

    vec3 diffuse = diff * max(dot(n, l), 0.0);
    vec3 highlight = spec * pow(SPECULAR_GAIN * max(dot(n, h), 0.0), SHININESS);
    return vec3(AMBIENT) + diffuse + highlight;
}

void main() {
    vec3 l = toTangentSpace(normalize(lightDirection));
    vec3 v = toTangentSpace(normalize(camPos - position));
    vec2 uv = rayUv(v, guessHeight());
    outColor = vec4(shade(uv, l, v), 1.0);
}
