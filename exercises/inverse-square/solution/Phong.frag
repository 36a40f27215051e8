#version 330 core
// Blinn-Phong under a point light whose light thins out with the square of the distance.

uniform vec3 u_cam_pos;
uniform vec3 u_light_pos;
uniform vec3 u_light_intensity;

in vec4 v_position;
in vec4 v_normal;

out vec4 out_color;

const vec3 AMBIENT = vec3(0.05, 0.08, 0.14);
const float DIFFUSE = 0.7;
const float SPECULAR = 0.6;
const float SHININESS = 64.0;

void main() {
    vec3 n = normalize(v_normal.xyz);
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
