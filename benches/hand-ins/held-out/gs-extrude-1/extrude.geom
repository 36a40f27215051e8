#version 330 core
// Raises a pyramid on every triangle, and gives each of its sides its own normal.

layout(triangles) in;
layout(triangle_strip, max_vertices = 6) out;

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

void side(vec3 s, vec3 e, vec3 apex) {
    vec3 n = cross(e - s, apex - s);
    n = normalize(n);
    emit(s, n);
    emit(e, n);
    emit(apex, n);
    EndPrimitive();
}

void main() {
    vec3 a = gl_in[0].gl_Position.xyz;
    vec3 b = gl_in[1].gl_Position.xyz;
    vec3 c = gl_in[2].gl_Position.xyz;
    vec3 faceNormal = normalize(cross(b - a, c - a));

    vec3 centre = (a + b + c) / 2.0;
    vec3 apex = centre + 0.5 * faceNormal;

    side(a, b, apex);
    side(a, c, apex);
    side(b, c, apex);
}
