#version 330 core
// Moves every triangle outward along its own normal.

layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;

uniform mat4 worldViewProjMatrix;

// Both in model space. The fragment stage lights them.
out vec3 gsposition;
out vec3 gsnormal;

// EmitVertex leaves every output undefined, so each vertex sets all three.
void emit(vec3 modelPosition, vec3 modelNormal) {
    gsposition = modelPosition;
    gsnormal = modelNormal;
    gl_Position = worldViewProjMatrix * vec4(modelPosition, 1.0);
    EmitVertex();
}

#define P(i) gl_in[i].gl_Position.xyz

void main() {
    // flat shading normal
    vec3 edge1 = P(1) - P(0);
    vec3 edge2 = P(2) - P(0);
    vec3 N = cross(edge1, edge2);
    N /= length(N);

    // TODO: how far to move the corners.
    vec3 offset = vec3(0.0);

    for (int k = 0; k < 3; ++k)
        emit(P(k) + offset, N);
    EndPrimitive();
}
