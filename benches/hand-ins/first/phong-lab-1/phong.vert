#version 120
// Places the vertex, and hands on its position and normal in camera space.

uniform mat4 P;  // from camera space to clip space
uniform mat4 MV; // from model space to camera space

attribute vec4 aPos; // model space, w = 1
attribute vec3 aNor; // model space, unit

varying vec3 p;
varying vec3 normal;

void main() {
    p = (MV * aPos).xyz;
    normal = (MV * vec4(aNor, 1.0)).xyz;
    gl_Position = P * MV * aPos;
}
