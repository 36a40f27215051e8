#version 330 core
// Blinn-Phong on a surface whose normal is tilted by the slopes of a height map.

uniform vec3 u_cam_pos;
uniform vec3 u_light_pos;
uniform vec3 u_light_intensity;

uniform sampler2D u_texture_2;
uniform float u_normal_scaling;
uniform float u_height_scaling;

in vec4 v_position;
in vec4 v_normal;
in vec4 v_tangent;
in vec2 v_uv;

out vec4 out_color;

#define AMBIENT vec3(0.16, 0.11, 0.05)
#define KD 1.0
#define KS 0.3
#define EXPONENT 24.0

void main() {
    vec2 ahead = vec2(textureOffset(u_texture_2, v_uv, ivec2(1, 0)).r,
                      textureOffset(u_texture_2, v_uv, ivec2(0, 1)).r);
    vec2 rise = (ahead - texture(u_texture_2, v_uv).r) * u_height_scaling * u_normal_scaling;
    vec3 bumped = normalize(v_normal.xyz - rise.x * v_tangent.xyz - rise.y * cross(v_normal.xyz, v_tangent.xyz));

    float r = distance(u_light_pos, v_position.xyz);
    vec3 lamp = (u_light_pos - v_position.xyz) / r;
    vec3 halfway = normalize(lamp + normalize(u_cam_pos - v_position.xyz));
    vec3 arriving = u_light_intensity / (r * r);

    out_color = vec4(AMBIENT, 1.0);
    out_color.rgb += KD * arriving * max(0.0, dot(bumped, lamp));
    out_color.rgb += KS * arriving * pow(max(0.0, dot(bumped, halfway)), EXPONENT);
}
