#version 120
// Places the vertex, and hands on its position and normal in camera space.

uniform mat4 P;  // from camera space to clip space
uniform mat4 MV; // from model space to camera space

attribute vec4 aPos; // model space, w = 1
attribute vec3 aNor; // model space, unit

varying vec3 vertPos;
varying vec3 normalInterp;

void main() {
    vec4 vertPos4 = MV * aPos;
    vertPos = vec3(vertPos4) / vertPos4.w;
    normalInterp = vec3(MV * vec4(aNor, 1.0));
    gl_Position = P * vertPos4;
}
