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

void main() {
    mat3 frame = mat3(tangent, binormal, normal);
    vec3 eye = normalize(camPos - position);
    vec3 eyeT = eye * frame;

    // uv travelled from the floor to the top
    vec2 span = eyeT.xy * RELIEF_SCALE;

    // binary search: keep the middle and halve the jump
    float t = 0.5;
    float jump = 0.25;
    for (int it = 0; it < BISECTIONS; ++it) {
        float ground = texture(dispTexture, texCoords + t * span).x;
        t += (t <= ground) ? jump : -jump;
        jump *= 0.25;
    }
    vec2 st = texCoords + t * span;

    // lighting, in model space
    vec3 N = normalize(frame * (texture(normalTexture, st).xyz * 2.0 - 1.0));
    vec3 L = normalize(lightDirection);
    float d = max(dot(N, L), 0.0);
    float s = pow(max(dot(reflect(-L, N), eye), 0.0), SHININESS);

    vec3 rgb = vec3(AMBIENT) + d * texture(diffTexture, st).xyz;
    rgb += s * texture(specTexture, st).xyz;
    outColor = vec4(rgb, 1.0);
}
