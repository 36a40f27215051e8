#version 330 core
// A perfect mirror, which shows a distant world that is kept in a cube map.

uniform vec3 u_cam_pos;
uniform samplerCube u_texture_cubemap;

in vec4 v_position;
in vec4 v_normal;

out vec4 out_color;

// Turns round the part of a vector that lies along `axis`, which need not be unit.
mat3 householder(vec3 axis) {
    return mat3(1.0) - 2.0 * outerProduct(axis, axis) / dot(axis, axis);
}

vec3 surroundings(vec3 direction) {
    return texture(u_texture_cubemap, direction).rgb;
}

void main() {
    vec3 ray = normalize(vec3(v_position) - u_cam_pos);
    out_color = vec4(surroundings(householder(vec3(v_normal)) * ray), 1.0);
}
