#version 450
// Places the vertex, and hands on its world-space position and normal and its UV.

layout(set = 0, binding = 0) uniform Matrices {
    mat4 mvpMat; // from model space to clip space
    mat4 mMat;   // from model space to world space
    mat4 nMat;   // the inverse transpose of mMat
} ubo;

layout(location = 0) in vec3 inPosition;
layout(location = 1) in vec3 inNormal;
layout(location = 2) in vec2 inUV;

layout(location = 0) out vec3 positionInWorld;
layout(location = 1) out vec3 normalInWorld;
layout(location = 2) out vec2 uv;

void main() {
    vec4 world = ubo.mMat * vec4(inPosition, 1.0);
    positionInWorld = world.xyz;
    normalInWorld = mat3(ubo.nMat) * inNormal;
    uv = inUV;
    gl_Position = ubo.mvpMat * vec4(inPosition, 1.0);
}
