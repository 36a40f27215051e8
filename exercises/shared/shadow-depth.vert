#version 100
// Places the vertex as the light sees it.

attribute vec3 aVertexPosition;
attribute vec3 aNormalPosition;
attribute vec2 aTextureCoord;

uniform mat4 uLightMVP;

varying vec3 vNormal;
varying vec2 vTextureCoord;

void main() {
    vNormal = aNormalPosition;
    vTextureCoord = aTextureCoord;
    gl_Position = uLightMVP * vec4(aVertexPosition, 1.0);
}
