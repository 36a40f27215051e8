#version 330 core
// Turns every triangle into three that meet above its centre.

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

void build_triangle(vec3 p, vec3 q, vec3 top, vec3 n) {
    emit(p, n);               // 1:bottom-left
    emit(q, n);               // 2:bottom-right
    emit(top, normalize(top));
    EndPrimitive();
}

void main() {
    vec3 a = gl_in[0].gl_Position.xyz;
    vec3 b = gl_in[1].gl_Position.xyz;
    vec3 c = gl_in[2].gl_Position.xyz;
    vec3 faceNormal = normalize(cross(b - a, c - a));

    vec3 mid = mix(mix(a, b, 0.5), c, 0.5);
    vec3 top = mid + 0.5 * faceNormal;

    build_triangle(a, b, top, faceNormal);
    build_triangle(b, c, top, faceNormal);
    build_triangle(c, a, top, faceNormal);
}
