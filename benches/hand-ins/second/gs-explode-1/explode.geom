#version 330 core
// Moves every triangle outward along its own normal.

layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;

uniform mat4 worldViewProjMatrix;

// Both in model space. The fragment stage lights them.
out vec3 gsposition;
out vec3 gsnormal;

vec3 GetNormal()
{
    vec3 a = vec3(gl_in[0].gl_Position) - vec3(gl_in[1].gl_Position);
    vec3 b = vec3(gl_in[2].gl_Position) - vec3(gl_in[1].gl_Position);
    return normalize(cross(a, b));
}

vec4 explode(vec4 position, vec3 normal)
{
    float magnitude = 0.5;
    return position + vec4(normal * magnitude, 0.0);
}

void main() {
    vec3 normal = GetNormal();

    for (int i = 0; i < gl_in.length(); i++) {
        vec4 moved = explode(gl_in[i].gl_Position, normal);
        gl_Position = worldViewProjMatrix * moved;
        gsposition = moved.xyz;
        gsnormal = normal;
        EmitVertex();
    }
    EndPrimitive();
}
