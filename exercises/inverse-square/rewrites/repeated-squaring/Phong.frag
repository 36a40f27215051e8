#version 330 core
// Blinn-Phong under a point light whose light thins out with the square of the distance.

uniform vec3 u_cam_pos;
uniform vec3 u_light_pos;
uniform vec3 u_light_intensity;

in vec4 v_position;
in vec4 v_normal;

out vec4 out_color;

const float FILL = 0.03;
const vec2 KD_KS = vec2(0.7, 1.3);
const int SQUARINGS = 7; // an exponent of 128

void main() {
    vec3 lamp = u_light_pos - vec3(v_position);
    float invDist = inversesqrt(dot(lamp, lamp));
    lamp *= invDist;
    vec3 halfway = normalize(lamp + normalize(u_cam_pos - vec3(v_position)));

    // x is the matt lobe, and y the highlight.
    vec2 lobes = max(vec3(v_normal) * mat2x3(lamp, halfway), 0.0);
    for (int i = 0; i < SQUARINGS; ++i) {
        lobes.y *= lobes.y;
    }
    out_color = vec4(FILL + dot(KD_KS, lobes) * invDist * invDist * u_light_intensity, 1.0);
}
