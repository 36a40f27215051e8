#version 330 core
// Turns every triangle into three that meet above its centre.

layout(triangles) in;
// TODO: make room for all the vertices that you emit.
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
    vec3 faceNormal = normalize(cross(b - a, c - a));

    vec3 centre = (a + b + c) / 3.0;
    vec3 apex = centre + 0.5 * faceNormal;

    // TODO: find the apex, and emit the three triangles that meet there in place of this one.
    emit(a, faceNormal);
    emit(b, faceNormal);
    emit(apex, faceNormal);
    EndPrimitive();
}
