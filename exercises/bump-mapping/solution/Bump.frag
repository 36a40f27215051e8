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

const vec3 AMBIENT = vec3(0.05, 0.08, 0.14);
const float DIFFUSE = 0.7;
const float SPECULAR = 0.6;
const float SHININESS = 64.0;

float height(vec2 uv) {
    return texture(u_texture_2, uv).r;
}

// How much the height rises over one texel along u, and along v.
vec2 slopes() {
    vec2 texel = 1.0 / u_texture_2_size;
    float here = height(v_uv);
    vec2 rises = vec2(height(v_uv + vec2(texel.x, 0.0)), height(v_uv + vec2(0.0, texel.y))) - here;
    return rises * u_height_scaling * u_normal_scaling;
}

void main() {
    vec3 normal = normalize(v_normal.xyz);
    vec3 tangent = normalize(v_tangent.xyz);
    vec3 binormal = cross(normal, tangent);
    vec3 tilted = vec3(-slopes(), 1.0);
    vec3 n = normalize(mat3(tangent, binormal, normal) * tilted);

    vec3 toLight = u_light_pos - v_position.xyz;
    vec3 irradiance = u_light_intensity / dot(toLight, toLight);
    vec3 l = normalize(toLight);
    vec3 v = normalize(u_cam_pos - v_position.xyz);
    vec3 h = normalize(l + v);

    float cosine = max(dot(n, l), 0.0);
    float alignment = max(dot(n, h), 0.0);
    float highlight = pow(alignment, SHININESS);
    vec3 color = AMBIENT + irradiance * (DIFFUSE * cosine + SPECULAR * highlight);
    out_color = vec4(color, 1.0);
}
