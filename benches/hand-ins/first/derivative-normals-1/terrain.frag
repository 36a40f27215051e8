#version 330 core
// Lights a displaced terrain with normals recovered from screen-space derivatives.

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

out vec4 outColor;

const float AMBIENT = 0.1;
const float SHININESS = 128.0;

// The unit normal of the triangle under this pixel, on the viewer's side.
vec3 faceNormal() {
    vec3 dpdx = dFdx(position);
    vec3 dpdy = dFdy(position);
    return normalize(cross(dpdx, dpdy));
}

void main() {
    vec3 diff = texture(diffTexture, texCoords).rgb;
    vec3 spec = texture(specTexture, texCoords).rgb;
    vec3 n = faceNormal();

    vec3 l = normalize(lightDirection - position);
    vec3 v = normalize(camPos - position);
    vec3 h = normalize(l + v);

    vec3 colour = AMBIENT
                + diff * max(dot(n, l), 0.0)
                + spec * pow(max(dot(n, h), 0.0), SHININESS);
    outColor = vec4(colour, 1.0);
}
