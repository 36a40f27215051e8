#version 120
// Places the vertex, and hands on its normal as the camera sees it.

uniform mat4 P;  // from camera space to clip space
uniform mat4 MV; // from model space to camera space

attribute vec4 aPos; // model space, w = 1
attribute vec3 aNor; // model space, unit

varying vec3 camNormal;

void main() {
    camNormal = (MV * vec4(aNor, 0.0)).xyz;
    gl_Position = P * MV * aPos;
}
