#version 120
// Places the vertex, and hands on its position and normal in camera space.

uniform mat4 P;  // from camera space to clip space
uniform mat4 MV; // from model space to camera space

attribute vec4 aPos; // model space, w = 1
attribute vec3 aNor; // model space, unit

varying vec3 fragPos;
varying vec3 fragNor;
varying vec3 fragLight;

uniform vec3 lightPos;

void main() {
    vec4 eyeSpace = MV * aPos;
    fragPos = eyeSpace.xyz;
    fragNor = mat3(MV) * aNor;
    fragLight = (MV * vec4(lightPos, 1.0)).xyz;
    gl_Position = P * eyeSpace;
}
