#version 330 core
// A perfect mirror, which shows a distant world that is kept in a cube map.

uniform vec3 u_cam_pos;
uniform samplerCube u_texture_cubemap;

in vec4 v_position;
in vec4 v_normal;

out vec4 out_color;

void main() {
    vec4 to_eye = normalize(vec4(u_cam_pos, 1.0) - v_position);
    vec4 along = dot(to_eye, v_normal) * v_normal;
    vec4 across = to_eye - along;

    out_color.rgb = texture(u_texture_cubemap, (along - across).xyz).rgb;
    out_color.a = 1.0;
}
