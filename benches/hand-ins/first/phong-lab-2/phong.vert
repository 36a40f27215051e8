#version 120
// Places the vertex, and hands on its position and normal in camera space.

uniform mat4 P;  // from camera space to clip space
uniform mat4 MV; // from model space to camera space

attribute vec4 aPos; // model space, w = 1
attribute vec3 aNor; // model space, unit

varying vec3 vPos; // camera space
varying vec3 vNor; // camera space

void main() {
    vec4 posCam = MV * aPos;
    vPos = posCam.xyz;
    vNor = vec3(MV * vec4(aNor, 0.0));
    gl_Position = P * posCam;
}
