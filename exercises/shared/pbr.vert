#version 330 core
// Takes the vertex and its tangent frame to world space.

uniform mat4 u_Model;
uniform mat3 u_ModelInvTr;
uniform mat4 u_ViewProj;

in vec3 vs_Pos;
in vec3 vs_Nor;
in vec3 vs_Tan;
in vec3 vs_Bit;
in vec2 vs_UV;

out vec3 fs_Pos;
out vec3 fs_Nor;
out vec3 fs_Tan;
out vec3 fs_Bit;
out vec2 fs_UV;

void main() {
    fs_Pos = (u_Model * vec4(vs_Pos, 1.0)).xyz;
    fs_Nor = normalize(u_ModelInvTr * vs_Nor);
    fs_Tan = normalize(mat3(u_Model) * vs_Tan);
    fs_Bit = normalize(mat3(u_Model) * vs_Bit);
    fs_UV = vs_UV;
    gl_Position = u_ViewProj * vec4(fs_Pos, 1.0);
}
