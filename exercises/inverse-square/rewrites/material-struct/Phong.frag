#version 330 core
// Blinn-Phong under a point light whose light thins out with the square of the distance.

uniform vec3 u_cam_pos;
uniform vec3 u_light_pos;
uniform vec3 u_light_intensity;

in vec4 v_position;
in vec4 v_normal;

out vec4 out_color;

struct Material {
    vec3 ambient;
    float matt;
    float gloss;
    float exponent;
};

const Material CLAY = Material(vec3(0.22, 0.14, 0.1), 0.55, 0.25, 16.0);

vec3 arriving(vec3 point) {
    float r = distance(u_light_pos, point);
    return u_light_intensity / (r * r);
}

float reflectance(Material m, vec3 normal, vec3 wi, vec3 wo) {
    float cosIncident = dot(normal, wi);
    if (cosIncident <= 0.0) {
        return 0.0;
    }
    float cosHalf = max(dot(normal, normalize(wi + wo)), 0.0);
    return m.matt * cosIncident + m.gloss * pow(cosHalf, m.exponent);
}

void main() {
    vec3 point = v_position.xyz;
    vec3 wi = normalize(u_light_pos - point);
    vec3 wo = normalize(u_cam_pos - point);
    float share = reflectance(CLAY, normalize(v_normal.xyz), wi, wo);
    out_color = vec4(CLAY.ambient + share * arriving(point), 1.0);
}
