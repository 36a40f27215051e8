#version 450
// Places the vertex, and hands on its position and normal in camera space.
// TODO: one line of this program is wrong. Find it by looking at values, and mend it.

layout(set = 0, binding = 0) uniform Matrices {
    mat4 model;
    mat4 view;
    mat4 proj;
} ubo;

layout(location = 0) in vec3 inPosition; // model space
layout(location = 1) in vec3 inNormal;   // model space, unit

layout(location = 0) out vec3 positionInView;
layout(location = 1) out vec3 normalInView;

// Carries a point (w = 1) or a direction (w = 0) through a matrix.
vec3 carry(mat4 matrix, vec3 xyz, float w) {
    vec4 homogeneous = vec4(xyz * w, w);
    return (matrix * homogeneous).xyz;
}

void main() {
    mat4 viewFromModel = ubo.view * ubo.model;
    mat4 normalMatrix = transpose(inverse(viewFromModel));

    positionInView = carry(viewFromModel, inPosition, 1.0);
    // the probe showed (0, 0, 0) here
    // vec3 turned = carry(normalMatrix, inNormal, 0.0);
    vec3 turned = (viewFromModel * vec4(inNormal, 0.0)).xyz;
    normalInView = normalize(turned);
    gl_Position = ubo.proj * vec4(positionInView, 1.0);
}
