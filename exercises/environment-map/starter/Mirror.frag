#version 330 core
// A perfect mirror, which shows a distant world that is kept in a cube map.

uniform vec3 u_cam_pos;
uniform samplerCube u_texture_cubemap;

in vec4 v_position;
in vec4 v_normal;

out vec4 out_color;

void main() {
    // TODO: mirror the direction to the eye about the normal, and look that way in the cube map.
    vec3 color = 0.5 + 0.5 * v_normal.xyz;
    out_color = vec4(color, 1.0);
}
