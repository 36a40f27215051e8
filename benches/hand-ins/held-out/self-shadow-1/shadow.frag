#version 330 core
// Lets a terrain shadow itself, by marching through its height map toward the light.

in vec3 position;  // model space, already lifted
in vec3 normal;    // the flat grid's frame: it knows nothing of the hills
in vec3 tangent;
in vec3 binormal;
in vec2 texCoords;
in float height;   // how far this point was lifted

uniform vec3 lightDirection;  // model space, toward the light, not unit
uniform vec3 camPos;          // model space
uniform sampler2D diffTexture;
uniform sampler2D specTexture;
uniform sampler2D displTexture;  // height in the red channel

out vec4 outColor;

const float AMBIENT = 0.1;
const float SHININESS = 128.0;
const float HEIGHT_SCALE = 0.15;
const int STEPS = 50;
const float STEP_LENGTH = 0.005;
const float LIGHT_IN_SHADOW = 0.1;

float groundAt(vec2 st) {
    return HEIGHT_SCALE * texture(displTexture, st).x;
}

// The share of the light that arrives from the unit, model-space direction l.
float lightReaching(vec3 l) {
    mat3 TBN = mat3(tangent, binormal, normal);
    vec3 stride = STEP_LENGTH * (TBN * l);
    vec3 walker = vec3(texCoords, height);

    bool blocked = false;
    int left = STEPS;
    while (left > 0 && !blocked) {
        walker += stride;
        blocked = walker.z < groundAt(walker.xy);
        left--;
    }
    return blocked ? LIGHT_IN_SHADOW : 1.0;
}

void main() {
    vec3 diff = texture(diffTexture, texCoords).rgb;
    vec3 spec = texture(specTexture, texCoords).rgb;

    vec3 N = normalize(cross(dFdx(position), dFdy(position)));
    vec3 sun = normalize(lightDirection);
    vec3 H = normalize(sun + normalize(camPos - position));

    vec3 direct = diff * max(dot(N, sun), 0.0) + spec * pow(max(dot(N, H), 0.0), SHININESS);
    outColor = vec4(AMBIENT + direct * lightReaching(sun), 1.0);
}
