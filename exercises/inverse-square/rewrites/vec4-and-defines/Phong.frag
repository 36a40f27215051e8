#version 330 core
// Blinn-Phong under a point light whose light thins out with the square of the distance.

uniform vec3 u_cam_pos;
uniform vec3 u_light_pos;
uniform vec3 u_light_intensity;
uniform vec4 u_color;

in vec4 v_position;
in vec4 v_normal;

out vec4 out_color;

#define AMBIENT vec4(0.05, 0.08, 0.16, 0.0)
#define KD 1.1
#define KS 0.9
#define SHININESS 200.0

void main() {
    // The difference of two points has w = 0, so it is safe to measure.
    vec4 L = vec4(u_light_pos, 1.0) - v_position;
    vec4 V = vec4(u_cam_pos, 1.0) - v_position;
    vec4 E = vec4(u_light_intensity, 0.0) / dot(L, L);
    vec4 N = normalize(v_normal);
    L = normalize(L);
    vec4 H = normalize(L + normalize(V));

    out_color = AMBIENT;
    out_color += KD * u_color * E * clamp(dot(N, L), 0.0, 1.0);
    out_color += KS * E * pow(clamp(dot(N, H), 0.0, 1.0), SHININESS);
    out_color.a = 1.0;
}
