#version 330 core
// Blinn-Phong under a point light whose light thins out with the square of the distance.

uniform vec3 u_cam_pos;
uniform vec3 u_light_pos;
uniform vec3 u_light_intensity;

in vec4 v_position;
in vec4 v_normal;

out vec4 out_color;

// TODO: choose an ambient term, kd, ks and an exponent.

void main() {
    // TODO: find the light that arrives, and the shares of it that are scattered and mirrored.
    vec3 color = 0.5 + 0.5 * v_normal.xyz;
    out_color = vec4(color, 1.0);
}
