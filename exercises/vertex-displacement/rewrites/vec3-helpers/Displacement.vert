#version 330 core
// Moves each vertex along its normal, by a height map.

uniform mat4 u_model;
uniform mat4 u_view_projection;

uniform sampler2D u_texture_1;
uniform float u_height_scaling;

in vec4 in_position;
in vec4 in_normal;
in vec4 in_tangent;
in vec2 in_uv;

out vec4 v_position;
out vec4 v_normal;
out vec4 v_tangent;
out vec2 v_uv;

float elevation(vec2 uv) {
    return u_height_scaling * texture(u_texture_1, uv).r;
}

vec3 turn(vec3 direction) {
    return mat3(u_model) * direction;
}

vec3 place(vec3 point) {
    return turn(point) + u_model[3].xyz;
}

void main() {
    vec3 raised = in_position.xyz + elevation(in_uv) * in_normal.xyz;

    v_uv = in_uv;
    v_normal = vec4(turn(in_normal.xyz), 0.0);
    v_tangent = vec4(turn(in_tangent.xyz), 0.0);
    v_position = vec4(place(raised), 1.0);
    gl_Position = u_view_projection * v_position;
}
