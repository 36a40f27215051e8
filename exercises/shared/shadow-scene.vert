#version 100
// Places the vertex as the camera sees it, and also hands on where the light sees it.

attribute vec3 aVertexPosition;
attribute vec3 aNormalPosition;
attribute vec2 aTextureCoord;

uniform mat4 uModelMatrix;
uniform mat4 uViewMatrix;
uniform mat4 uProjectionMatrix;
uniform mat4 uLightMVP;

varying vec2 vTextureCoord;
varying vec3 vFragPos;
varying vec3 vNormal;
varying vec4 vPositionFromLight;

void main() {
    vec4 position = vec4(aVertexPosition, 1.0);
    vFragPos = (uModelMatrix * position).xyz;
    vNormal = (uModelMatrix * vec4(aNormalPosition, 0.0)).xyz;
    vTextureCoord = aTextureCoord;
    vPositionFromLight = uLightMVP * position;
    gl_Position = uProjectionMatrix * uViewMatrix * vec4(vFragPos, 1.0);
}
