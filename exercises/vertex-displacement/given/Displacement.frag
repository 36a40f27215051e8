#version 330 core
// Lights each triangle by the way that it really faces, and tints it by the height map.

uniform vec3 u_light_pos;
uniform vec3 u_light_intensity;
uniform sampler2D u_texture_1;

in vec4 v_position;
in vec2 v_uv;

out vec4 out_color;

void main() {
    vec3 facing = normalize(cross(dFdx(v_position.xyz), dFdy(v_position.xyz)));
    vec3 ray = u_light_pos - v_position.xyz;
    vec3 lit = u_light_intensity * max(dot(facing, ray), 0.0) / pow(length(ray), 3.0);
    vec3 sand = mix(vec3(0.55, 0.2, 0.12), vec3(1.0, 0.85, 0.6), texture(u_texture_1, v_uv).r);
    out_color = vec4(sand * (vec3(0.16, 0.19, 0.3) + lit), 1.0);
}
