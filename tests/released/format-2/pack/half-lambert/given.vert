#version 330 core

uniform mat4 worldViewProjMatrix;

in vec4 sPos;
in vec3 sNormal;

out vec3 normal;

void main() {
    normal = sNormal;
    gl_Position = worldViewProjMatrix * sPos;
}
