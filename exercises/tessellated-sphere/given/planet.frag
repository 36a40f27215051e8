#version 410 core
// Paints a planet or its moon, and darkens each triangle toward its middle so that the mesh shows.

uniform bool is_moon;
uniform vec3 sun_in_view;

in vec3 sphere_fs_in;
in vec3 normal_fs_in;
in vec4 view_pos_fs_in;

out vec4 color;

void main() {
    vec3 s = normalize(sphere_fs_in);
    float land = sin(3.0 * s.x + 2.0 * sin(4.0 * s.y)) + sin(4.0 * s.z + 1.5 * sin(3.0 * s.x) + 1.0) + 0.4 * sin(7.0 * s.y + 3.0 * s.z);
    vec3 ground = mix(vec3(0.08, 0.3, 0.75), vec3(0.35, 0.65, 0.25), smoothstep(0.3, 0.5, land));
    vec3 surface = is_moon ? vec3(0.75, 0.73, 0.7) : mix(ground, vec3(0.95), smoothstep(0.86, 0.92, abs(s.y)));
    // A flat triangle dips inside the sphere that its corners lie on.
    surface *= clamp(1.0 - 25.0 * (1.0 - length(sphere_fs_in)), 0.2, 1.5);

    vec3 l = normalize(sun_in_view - view_pos_fs_in.xyz);
    vec3 h = normalize(l - normalize(view_pos_fs_in.xyz));
    float glint = pow(max(dot(normalize(normal_fs_in), h), 0.0), 40.0);
    color = vec4(surface * (0.2 + max(dot(normal_fs_in, l), 0.0)) + 0.25 * glint, 1.0);
}
