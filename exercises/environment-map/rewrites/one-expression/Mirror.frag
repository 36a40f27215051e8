#version 330 core
// A perfect mirror, which shows a distant world that is kept in a cube map.

uniform vec3 u_cam_pos;
uniform samplerCube u_texture_cubemap;

in vec4 v_position;
in vec4 v_normal;

out vec4 out_color;

void main() {
    out_color = texture(u_texture_cubemap, reflect(v_position.xyz - u_cam_pos, normalize(v_normal.xyz)));
}
