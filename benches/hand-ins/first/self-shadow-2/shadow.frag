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

// The share of the light that arrives from the unit, model-space direction l.
float ground(vec2 uv) {
    return 0.15 * texture(displTexture, uv).r;
}

float lightReaching(vec3 l) {
    vec3 L = vec3(l.x, l.z, l.y); // (u, v, height)
    vec3 p = vec3(texCoords, height);
    bool blocked = false;
    for (int i = 1; i <= 50; i++) {
        p += 0.005 * L;
        blocked = p.z < ground(p.xy);
    }
    return blocked ? 0.1 : 1.0;
}

void main() {
    vec3 diff = texture(diffTexture, texCoords).rgb;
    vec3 spec = texture(specTexture, texCoords).rgb;

    // from derivative-normals
    vec3 n = normalize(cross(dFdx(position), dFdy(position)));
    vec3 l = normalize(lightDirection);
    vec3 v = normalize(camPos - position);
    vec3 h = normalize(l + v);
    vec3 sun = diff * max(dot(n, l), 0.0);
    sun += spec * pow(max(dot(n, h), 0.0), SHININESS);

    outColor = vec4(lightReaching(l) * (AMBIENT + sun), 1.0);
}
