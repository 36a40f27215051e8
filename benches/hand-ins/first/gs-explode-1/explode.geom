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

void main() {
    vec3 a = gl_in[0].gl_Position.xyz;
    vec3 b = gl_in[1].gl_Position.xyz;
    vec3 c = gl_in[2].gl_Position.xyz;

    vec3 N = cross(b - a, c - a);
    vec3 faceNormal = normalize(N);
    vec3 offset = 0.5 * N;

    emit(a + offset, faceNormal);
    emit(b + offset, faceNormal);
    emit(c + offset, faceNormal);
    EndPrimitive();
}
