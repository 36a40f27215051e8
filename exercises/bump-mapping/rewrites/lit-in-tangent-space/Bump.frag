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

const float K_AMBIENT = 0.04;
const float K_DIFFUSE = 0.65;
const float K_SPECULAR = 1.1;
const float SHININESS = 150.0;

float height(vec2 uv) {
    return u_height_scaling * texture(u_texture_2, uv).x;
}

void main() {
    vec3 z = normalize(vec3(v_normal));
    vec3 x = normalize(vec3(v_tangent));
    mat3 world_to_surface = transpose(mat3(x, cross(z, x), z));

    vec3 texel = vec3(1.0 / u_texture_2_size, 0.0);
    vec2 fall = height(v_uv) - vec2(height(v_uv + texel.xz), height(v_uv + texel.zy));
    vec3 normal_ts = normalize(vec3(u_normal_scaling * fall, 1.0));

    vec3 to_light = u_light_pos - vec3(v_position);
    vec3 light_ts = normalize(world_to_surface * to_light);
    vec3 eye_ts = normalize(world_to_surface * (u_cam_pos - vec3(v_position)));

    float matt = clamp(dot(normal_ts, light_ts), 0.0, 1.0);
    float gloss = pow(clamp(dot(normal_ts, normalize(light_ts + eye_ts)), 0.0, 1.0), SHININESS);
    float share = (K_DIFFUSE * matt + K_SPECULAR * gloss) / dot(to_light, to_light);
    out_color = vec4(K_AMBIENT + share * u_light_intensity, 1.0);
}
