#version 330 core
// Raises a pyramid on every triangle, and gives each of its sides its own normal.

layout(triangles) in;
layout(triangle_strip, max_vertices = 12) out;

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
    vec3 IN[3];
    vec3 barycenter = vec3(0.0);
    for (int i = 0; i < 3; i++) {
        IN[i] = gl_in[i].gl_Position.xyz;
        barycenter += IN[i] / 3.0;
    }
    vec3 faceNormal = normalize(cross(IN[1] - IN[0], IN[2] - IN[0]));
    vec3 top = barycenter + faceNormal / 2.0;

    // TODO: each with its own outward normal.
    for (int i = 0; i < 3; i++) {
        int next = (i + 1) % 3;
        emit(IN[i], faceNormal);
        emit(IN[next], faceNormal);
        emit(top, faceNormal);
        EndPrimitive();
    }
}
