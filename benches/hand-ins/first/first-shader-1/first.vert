#version 330 core
// Runs once per vertex: says where it lands on screen, and passes its normal on.

uniform mat4 worldViewProjMatrix; // from model space to clip space

in vec4 sPos;    // model space, w = 1
in vec3 sNormal; // model space, unit

out vec3 normal;

void main() {
    gl_Position = worldViewProjMatrix * sPos;

    // pass on the normal, in the space that the light is in.
    normal = (worldViewProjMatrix * vec4(sNormal, 0.0)).xyz;
}
