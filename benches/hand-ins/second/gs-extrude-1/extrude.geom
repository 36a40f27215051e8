#version 330 core
// Raises a pyramid on every triangle, and gives each of its sides its own normal.

layout(triangles) in;
layout(triangle_strip, max_vertices = 9) out;

uniform mat4 worldViewProjMatrix;

// Both in model space. The fragment stage lights them.
out vec3 gsposition;
out vec3 gsnormal;

const float MAGNITUDE = 0.4;

void GenerateVertex(vec3 p, vec3 n)
{
    gl_Position = worldViewProjMatrix * vec4(p, 1.0);
    gsposition = gl_Position.xyz;
    gsnormal = n;
    EmitVertex();
}

void GenerateFace(vec3 p0, vec3 p1, vec3 p2)
{
    vec3 n = normalize(cross(p1 - p0, p2 - p0));
    GenerateVertex(p0, n);
    GenerateVertex(p1, n);
    GenerateVertex(p2, n);
    EndPrimitive();
}

void main()
{
    vec3 v0 = gl_in[0].gl_Position.xyz;
    vec3 v1 = gl_in[1].gl_Position.xyz;
    vec3 v2 = gl_in[2].gl_Position.xyz;
    vec3 up = cross(v1 - v0, v2 - v0);
    vec3 tip = (v0 + v1 + v2) / 3.0 + up * MAGNITUDE;

    GenerateFace(v0, v1, tip);
    GenerateFace(v1, v2, tip);
    GenerateFace(v0, v2, tip);
}
