#version 330 core
// Raises a pyramid on every triangle, and gives each of its sides its own normal.

layout(triangles) in;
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

// One side of the pyramid, on the base edge from s to e.
void side(vec3 s, vec3 e, vec3 apex, vec3 N) {
    vec3 n = normalize(cross(e - s, apex - s));
    emit(s, n);
    emit(e, n);
    emit(apex, N);
    EndPrimitive();
}

void main() {
    vec3 a = gl_in[0].gl_Position.xyz;
    vec3 b = gl_in[1].gl_Position.xyz;
    vec3 c = gl_in[2].gl_Position.xyz;
    vec3 N = normalize(cross(b - a, c - a));

    vec3 apex = (a + b + c + 0.5 * N) / 3.0;

    side(a, b, apex, N);
    side(b, c, apex, N);
    side(a, c, apex, N);
}
