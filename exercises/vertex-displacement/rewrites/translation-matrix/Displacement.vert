#version 330 core
// Moves each vertex along its normal, by a height map.

uniform mat4 u_model;
uniform mat4 u_view_projection;

uniform sampler2D u_texture_2;
uniform float u_height_scaling;

in vec4 in_position;
in vec4 in_normal;
in vec4 in_tangent;
in vec2 in_uv;

out vec4 v_position;
out vec4 v_normal;
out vec4 v_tangent;
out vec2 v_uv;

#define HEIGHT(uv) texture(u_texture_2, uv).r

void main() {
    mat4 lift = mat4(1.0);
    lift[3].xyz = in_normal.xyz * (HEIGHT(in_uv) * u_height_scaling);
    mat4 toWorld = u_model * lift;

    gl_Position = u_view_projection * toWorld * in_position;
    v_position = toWorld * in_position;
    v_normal = normalize(toWorld * in_normal);
    v_tangent = normalize(toWorld * in_tangent);
    v_uv = in_uv;
}
