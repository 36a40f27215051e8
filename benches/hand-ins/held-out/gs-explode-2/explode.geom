#version 330 core
// Moves every triangle outward along its own normal.

layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;

uniform mat4 worldViewProjMatrix;

// Both in model space. The fragment stage lights them.
out vec3 gsposition;
out vec3 gsnormal;

#define PT(i) gl_in[i].gl_Position.xyz

const float magnitude = 0.25;

vec3 GetNormal()
{
    vec3 e1 = PT(0) - PT(1);
    vec3 e2 = PT(2) - PT(1);
    return normalize(cross(e1, e2));
}

void main()
{
    vec3 dir = GetNormal();
    for (int i = 0; i < gl_in.length(); ++i)
    {
        vec4 moved = vec4(PT(i) + dir * magnitude, 1.0);
        gl_Position = worldViewProjMatrix * moved;
        gsposition = gl_Position.xyz;
        gsnormal = dir;
        EmitVertex();
    }
    EndPrimitive();
}
