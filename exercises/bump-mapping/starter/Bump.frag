#version 330 core
// Blinn-Phong on a surface whose normal is tilted by the slopes of a height map.

uniform vec3 u_cam_pos;
uniform vec3 u_light_pos;
uniform vec3 u_light_intensity;

uniform sampler2D u_texture_2;
uniform vec2 u_texture_2_size;
uniform float u_normal_scaling;
uniform float u_height_scaling;

in vec4 v_position;
in vec4 v_normal;
in vec4 v_tangent;
in vec2 v_uv;

out vec4 out_color;

float height(vec2 uv) {
    // TODO: read the height map.
    return 0.0;
}

void main() {
    // TODO: tilt the normal by the slopes of the height, and light the surface with that normal.
    vec3 color = 0.5 + 0.5 * v_normal.xyz;
    out_color = vec4(color, 1.0);
}
