#version 330 core
// A perfect mirror, which shows a distant world that is kept in a cube map.

uniform vec3 u_cam_pos;
uniform samplerCube u_texture_cubemap;

in vec4 v_position;
in vec4 v_normal;

out vec4 out_color;

void main() {
    vec3 n = normalize(v_normal.xyz);
    vec3 v = normalize(u_cam_pos - v_position.xyz);
    vec3 mirrored = 2.0 * dot(n, v) * n - v;
    vec3 color = texture(u_texture_cubemap, mirrored).rgb;
    out_color = vec4(color, 1.0);
}
