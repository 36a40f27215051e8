#version 330 core
// Runs once per vertex: says where it lands on screen, and passes its normal on.

uniform mat4 worldViewProjMatrix; // from model space to clip space

in vec4 sPos;    // model space, w = 1
in vec3 sNormal; // model space, unit

out vec3 normal;

void main()
{
    normal = sNormal;
    gl_Position = worldViewProjMatrix * vec4(sPos.xyz, 1.0);
}
