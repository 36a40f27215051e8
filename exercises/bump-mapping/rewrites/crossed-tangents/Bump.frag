#version 330 core
// Blinn-Phong on a surface whose normal is tilted by the slopes of a height map.

uniform vec3 u_cam_pos;
uniform vec3 u_light_pos;
uniform vec3 u_light_intensity;
uniform vec4 u_color;

uniform sampler2D u_texture_2;
uniform vec2 u_texture_2_size;
uniform float u_normal_scaling;
uniform float u_height_scaling;

in vec4 v_position;
in vec4 v_normal;
in vec4 v_tangent;
in vec2 v_uv;

out vec4 out_color;

float height(vec2 uv) {
    return texture(u_texture_2, uv).r;
}

float slope(vec2 axis) {
    return u_normal_scaling * u_height_scaling * (height(v_uv + axis / u_texture_2_size) - height(v_uv));
}

// The normal is at right angles to the two tangents of the raised surface.
vec3 bumpedNormal() {
    vec3 up = normalize(v_normal.xyz);
    vec3 tangent = normalize(v_tangent.xyz);
    vec3 alongU = tangent + slope(vec2(1.0, 0.0)) * up;
    vec3 alongV = cross(up, tangent) + slope(vec2(0.0, 1.0)) * up;
    return normalize(cross(alongU, alongV));
}

vec3 lamplight(vec3 point, vec3 normal, float kd, float ks, float exponent) {
    vec3 offset = u_light_pos - point;
    vec3 wi = normalize(offset);
    float cosine = dot(normal, wi);
    if (cosine <= 0.0) {
        return vec3(0.0);
    }
    vec3 wh = normalize(wi + normalize(u_cam_pos - point));
    return u_light_intensity * (kd * cosine + ks * pow(max(dot(normal, wh), 0.0), exponent)) / dot(offset, offset);
}

void main() {
    const vec3 sky = vec3(0.1, 0.15, 0.25);
    out_color = u_color * vec4(sky + lamplight(v_position.xyz, bumpedNormal(), 0.5, 0.7, 40.0), 1.0);
}
