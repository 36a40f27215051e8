#version 330 core
// Turns every triangle into three that meet above its centre.

layout(triangles) in;
layout(triangle_strip, max_vertices = 5) out;

uniform mat4 worldViewProjMatrix;

// Both in model space. The fragment stage lights them.
out vec3 gsposition;
out vec3 gsnormal;

void main() {
    vec4 A = gl_in[0].gl_Position;
    vec4 B = gl_in[1].gl_Position;
    vec4 C = gl_in[2].gl_Position;
    vec3 N = normalize(cross((B - A).xyz, (C - A).xyz));

    vec4 center = (A + B + C) / 3.0;
    vec4 peak = center + vec4(0.5 * N, 1.0);

    vec4 strip[5] = vec4[](A, B, peak, C, A);
    for (int i = 0; i < 5; i++) {
        gl_Position = worldViewProjMatrix * strip[i];
        gsposition = strip[i].xyz;
        gsnormal = N;
        EmitVertex();
    }
    EndPrimitive();
}
