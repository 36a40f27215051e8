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
    return d * mat3(tangent, binormal, normal);
}

// ray point is (u, v, height); the step is halved each time round
vec2 ray_intersect(sampler2D reliefmap, vec2 dp, vec2 ds) {
    vec3 dir = vec3(ds, 1.0);
    vec3 p = vec3(dp, 0.0) + 0.5 * dir;
    float size = 0.25;
    for (int i = 0; i < BISECTIONS; i++) {
        float t = texture(reliefmap, p.xy).x;
        p += (p.z <= t ? size : -size) * dir;
        size *= 0.5;
    }
    return p.xy;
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
    vec2 uv = ray_intersect(dispTexture, texCoords, RELIEF_SCALE * v.xy / v.z);
    outColor = vec4(shade(uv, l, v), 1.0);
}
