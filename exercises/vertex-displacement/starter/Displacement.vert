#version 330 core
// Moves each vertex along its normal, by a height map.

uniform mat4 u_model;
uniform mat4 u_view_projection;

uniform sampler2D u_texture_2;
uniform float u_normal_scaling;
uniform float u_height_scaling;

in vec4 in_position;
in vec4 in_normal;
in vec4 in_tangent;
in vec2 in_uv;

out vec4 v_position;
out vec4 v_normal;
out vec4 v_tangent;
out vec2 v_uv;

void main() {
    v_normal = normalize(u_model * in_normal);
    v_tangent = normalize(u_model * in_tangent);
    v_uv = in_uv;

    // TODO: read the height, and move the vertex along its normal.
    vec4 moved = u_model * in_position;
    v_position = moved;
    gl_Position = u_view_projection * moved;
}
