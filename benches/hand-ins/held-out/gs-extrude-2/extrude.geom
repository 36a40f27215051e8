#version 330 core
// Raises a pyramid on every triangle, and gives each of its sides its own normal.

layout(triangles) in;
// TODO: make room for all the vertices that you emit.
layout(triangle_strip, max_vertices = 9) out;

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
    vec3 p[3];
    vec3 top = vec3(0);
    for (int i = 0; i < 3; i++) {
        p[i] = gl_in[i].gl_Position.xyz;
        top += p[i] / 3.;
    }
    vec3 faceNormal = normalize(cross(p[1] - p[0], p[2] - p[0]));
    top += .5 * faceNormal;

    // TODO: find the apex, and emit the pyramid's three sides in place of this triangle,
    // each with its own outward normal.
    for (int i = 0; i < 3; i++) {
        emit(p[i], faceNormal);
        emit(p[(i + 1) % 3], faceNormal);
        emit(top, faceNormal);
        EndPrimitive();
    }
}
